// The instructions that the plugin adds to Pixi's own. Like those, they belong to no one renderer.
import type { Instruction } from "pixi.js";
import type { Blended, Layer, Painter } from "./painter.ts";

export abstract class Step implements Instruction {
  readonly renderPipeId = "blendMode";
  readonly canBundle = false;
  abstract run(painter: Painter): void;
}

/** Consecutive shapes, in any of our modes. */
export class ShapesStep extends Step {
  readonly items: Blended[];

  constructor(items: Blended[]) {
    super();
    this.items = items;
  }

  run(painter: Painter): void {
    painter.drawShapes(this.items);
  }
}

export class LayerStep extends Step {
  readonly #layer: Layer;

  constructor(layer: Layer) {
    super();
    this.#layer = layer;
  }

  run(painter: Painter): void {
    painter.drawLayer(this.#layer);
  }
}

/** Runs one of Pixi's instructions while the field that holds its mode says "normal". */
export class NormalStep<Field extends string> extends Step {
  readonly #instruction: Instruction;
  readonly #owner: () => Record<Field, string> | undefined;
  readonly #field: Field;

  constructor(instruction: Instruction, owner: () => Record<Field, string> | undefined, field: Field) {
    super();
    this.#instruction = instruction;
    this.#owner = owner;
    this.#field = field;
  }

  run(painter: Painter): void {
    const owner = this.#owner();
    if (!owner) return painter.execute(this.#instruction);
    const mode = owner[this.#field];
    owner[this.#field] = "normal";
    try {
      painter.execute(this.#instruction);
    } finally {
      owner[this.#field] = mode;
    }
  }
}
