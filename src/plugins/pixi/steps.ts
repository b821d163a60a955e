// The instructions that the plugin adds to Pixi's own. Like those, they belong to no one renderer or target, so each
// finds out as it runs whether Pixi's own drawing is exact there.
import type { Instruction } from "pixi.js";
import { hardwareFactors, pixiModeFor, type Target } from "./hardware.ts";
import type { Blended, Layer, Painter } from "./painter.ts";
import type { Drawable } from "./shapes.ts";

/** Has Pixi draw something in one of its own modes. */
export type DrawAs = (painter: Painter, pixiMode: string) => void;

/** Runs one of Pixi's instructions while the field that holds its mode says another. */
export function inMode<Field extends string>(
  instruction: Instruction,
  ownerOf: () => Record<Field, string> | undefined,
  field: Field,
): DrawAs {
  return (painter, pixiMode) => {
    const owner = ownerOf();
    if (!owner) return painter.execute(instruction);
    const mode = owner[field];
    owner[field] = pixiMode;
    try {
      painter.execute(instruction);
    } finally {
      owner[field] = mode;
    }
  };
}

export abstract class Step implements Instruction {
  readonly renderPipeId = "blendMode";
  readonly canBundle = false;
  abstract run(painter: Painter): void;
  /** Whether it may end the pass that draws to such a target. */
  abstract interrupts(target: Target): boolean;
}

export class PixiStep extends Step {
  readonly #drawAs: DrawAs;
  readonly #pixiMode: string;

  constructor(drawAs: DrawAs, pixiMode: string) {
    super();
    this.#drawAs = drawAs;
    this.#pixiMode = pixiMode;
  }

  run(painter: Painter): void {
    this.#drawAs(painter, this.#pixiMode);
  }

  interrupts(): boolean {
    return false;
  }
}

/** Consecutive shapes, in any of our modes. Pixi draws them only if it can draw all, so that the rest share copies. */
export class ShapesStep extends Step {
  readonly #items: Blended[] = [];
  readonly #parts: { readonly mode: string; readonly drawAs: DrawAs | undefined }[] = [];

  /** `drawAs` is missing where none of Pixi's modes would draw these shapes exactly. */
  add(drawables: readonly Drawable[], mode: string, drawAs: DrawAs | undefined): void {
    for (const drawable of drawables) this.#items.push({ drawable, mode });
    this.#parts.push({ mode, drawAs });
  }

  run(painter: Painter): void {
    const surface = painter.surface();
    if (this.#parts.every(({ mode, drawAs }) => drawAs && pixiModeFor(mode, surface))) {
      for (const { mode, drawAs } of this.#parts) drawAs!(painter, pixiModeFor(mode, surface)!);
    } else {
      painter.drawShapes(this.#items, surface);
    }
  }

  interrupts(target: Target): boolean {
    return this.#parts.some(({ mode, drawAs }) => !drawAs || !hardwareFactors(mode, target));
  }
}

export class LayerStep extends Step {
  readonly #layer: Layer;
  readonly #direct: () => DrawAs | undefined;

  /** `direct` gives a way to draw the same thing straight to the target, if there is one. */
  constructor(layer: Layer, direct: () => DrawAs | undefined) {
    super();
    this.#layer = layer;
    this.#direct = direct;
  }

  run(painter: Painter): void {
    const surface = painter.surface();
    const [drawAs, pixiMode] = [this.#direct(), pixiModeFor(this.#layer.mode, surface)];
    if (drawAs && pixiMode) drawAs(painter, pixiMode);
    else painter.drawLayer(this.#layer, surface);
  }

  interrupts(target: Target): boolean {
    const { mode, instructions } = this.#layer;
    const inside = instructions.some((step) => step instanceof Step && step.interrupts(target));
    return inside || !this.#direct() || !pixiModeFor(mode, target);
  }
}
