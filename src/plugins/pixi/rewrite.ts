// Takes the instructions that Pixi built for a render group, and replaces those whose mode it would draw wrongly.
import {
  Container,
  getAdjustedBlendModeBlend,
  RenderGroup,
  type Batch,
  type Filter,
  type FilterEffect,
  type Instruction,
  type Texture,
} from "pixi.js";
import { isShaderMode } from "./modes.ts";
import type { Blended, Layer, Painter } from "./painter.ts";
import { modeOf, type Scope } from "./scope.ts";
import { hasShapes, type Drawable, type Element } from "./shapes.ts";

/** An instruction of ours. */
export interface Step extends Instruction {
  run(): void;
  /** What a step of shapes draws, which the next shapes may join. */
  readonly items?: Blended[];
}

export interface Host {
  readonly painter: Painter;
  execute(instruction: Instruction): void;
  /** Gives a value whose change Pixi does not rebuild for, and has the group rebuilt when it changes. */
  watch<Value>(read: () => Value): Value;
  /** Says what a render group inside this one inherits. */
  inherit(group: RenderGroup, mode: string): void;
}

interface Effect extends Instruction {
  readonly container?: Container;
  readonly maskedContainer?: Container;
  readonly filterEffect?: FilterEffect;
}

/** By pipe, the actions that open a range of instructions and those that close it. */
const ranges: Record<string, { opens: string[]; closes: string[] } | undefined> = {
  filter: { opens: ["pushFilter"], closes: ["popFilter"] },
  alphaMask: { opens: ["pushMaskBegin"], closes: ["popMaskEnd"] },
  stencilMask: { opens: ["pushMaskBegin", "popMaskBegin"], closes: ["pushMaskEnd", "popMaskEnd"] },
};

const opensRange = ({ renderPipeId, action = "" }: Instruction): boolean =>
  ranges[renderPipeId]?.opens.includes(action) ?? false;

function rangeAt(instructions: readonly Instruction[], start: number): Instruction[] {
  const { renderPipeId } = instructions[start];
  let end = start + 1;
  for (let depth = 1; depth > 0 && end < instructions.length; end++) {
    const instruction = instructions[end];
    if (instruction.renderPipeId !== renderPipeId) continue;
    if (opensRange(instruction)) depth++;
    else if (ranges[renderPipeId]!.closes.includes(instruction.action ?? "")) depth--;
  }
  return instructions.slice(start, end);
}

const step = (run: () => void, items?: Blended[]): Step => ({
  renderPipeId: "blendMode",
  canBundle: false,
  run,
  items,
});

/** The hardware's screen is exact on premultiplied colours. */
function needsShader(mode: string, pixiMode: string): boolean {
  return isShaderMode(mode) && !(mode === "screen" && pixiMode === "screen");
}

function withNormal<Key extends string>(object: Record<Key, string> | undefined, key: Key, draw: () => void): void {
  if (!object) return draw();
  const mode = object[key];
  object[key] = "normal";
  try {
    draw();
  } finally {
    object[key] = mode;
  }
}

function elementMode({ renderable, blendMode }: Element, scope: Scope): string {
  // An element can have a mode of its own, as a slot of a Spine skeleton does.
  return renderable?.groupBlendMode === blendMode ? modeOf(renderable, scope) : blendMode;
}

/** Neighbours in a batch with the same mode. */
interface Stretch {
  readonly mode: string;
  readonly elements: Element[];
  readonly start: number;
  size: number;
}

function stretchesOf(batch: Batch, scope: Scope, byObject: boolean): Stretch[] {
  const stretches: Stretch[] = [];
  let start = batch.start;
  for (const element of batch.elements as Element[]) {
    const mode = elementMode(element, scope);
    let last = stretches.at(-1);
    if (last?.mode !== mode || (byObject && last.elements[0].renderable !== element.renderable)) {
      stretches.push((last = { mode, elements: [], start, size: 0 }));
    }
    last.elements.push(element);
    last.size += element.indexSize;
    start += element.indexSize;
  }
  return stretches;
}

class Rewriter {
  readonly output: Instruction[] = [];
  readonly #scope: Scope;
  readonly #host: Host;

  constructor(scope: Scope, host: Host) {
    this.#scope = scope;
    this.#host = host;
  }

  /** Gives the number of instructions that it took. */
  add(instructions: readonly Instruction[], at: number): number {
    const instruction = instructions[at];
    if (opensRange(instruction)) return this.#addRange(instructions, at);
    if (instruction instanceof Container) this.#addView(instruction);
    else if (instruction.renderPipeId === "batch") this.#addBatch(instruction as Batch);
    else this.output.push(instruction);

    if (instruction instanceof RenderGroup) {
      this.#host.inherit(instruction, instruction.isCachedAsTexture ? "normal" : modeOf(instruction.root, this.#scope));
    }
    return 1;
  }

  #addShapes(drawable: Drawable, mode: string): void {
    let items = (this.output.at(-1) as Step | undefined)?.items;
    if (!items) {
      const fresh: Blended[] = (items = []);
      this.output.push(step(() => this.#host.painter.drawShapes(fresh), fresh));
    }
    items.push({ drawable, mode });
  }

  #addLayer(layer: Layer): void {
    this.output.push(step(() => this.#host.painter.drawLayer(layer)));
  }

  #addView(view: Container & Instruction & { texture?: Texture }): void {
    const mode = modeOf(view, this.#scope);
    const source = view.texture?.source;
    const pixiMode = source ? getAdjustedBlendModeBlend(view.groupBlendMode, source) : view.groupBlendMode;
    const draw = (): void => withNormal(view, "groupBlendMode", () => this.#host.execute(view));
    if (!needsShader(mode, pixiMode)) {
      this.output.push(mode !== view.groupBlendMode && isShaderMode(view.groupBlendMode) ? step(draw) : view);
    } else if (this.#host.watch(() => !view.destroyed && hasShapes(view))) {
      this.#addShapes(view, mode);
    } else {
      this.#addLayer({ mode, cutOut: true, draw });
    }
  }

  #addBatch(batch: Batch): void {
    if (![this.#scope.mode, batch.blendMode.replace("-npm", "")].some(isShaderMode)) {
      // A batch that follows one of our steps must bind its shader and geometry again.
      if (this.output.at(-1)?.renderPipeId !== "batch") batch.action = "startBatch";
      this.output.push(batch);
      return;
    }
    const hasOwnShader = batch.batcher.name !== "default";
    for (const { mode, elements, start, size } of stretchesOf(batch, this.#scope, hasOwnShader)) {
      const [{ blendMode: given, texture }] = elements;
      const part = (blendMode: string): Batch =>
        Object.assign(Object.create(batch) as Batch, { action: "startBatch", start, size, blendMode });
      const plain = part(getAdjustedBlendModeBlend("normal", texture.source));
      if (!needsShader(mode, batch.blendMode)) {
        this.output.push(mode !== given && isShaderMode(given) ? plain : part(batch.blendMode));
      } else if (hasOwnShader) {
        this.#addLayer({ mode, cutOut: true, draw: () => this.#host.execute(plain) });
      } else {
        for (const element of elements) this.#addShapes(element, mode);
      }
    }
  }

  /** A filter or an alpha mask gives one picture, and it is the picture that blends. A stencil has no colour. */
  #addRange(instructions: readonly Instruction[], at: number): number {
    const opening: Effect = instructions[at];
    if (opening.renderPipeId === "stencilMask") {
      const range = rangeAt(instructions, at);
      for (const instruction of range) this.output.push(instruction);
      return range.length;
    }
    const root = opening.container ?? opening.maskedContainer;
    const lastFilter = (): Filter | undefined => opening.filterEffect?.filters?.findLast(({ enabled }) => enabled);
    const filterMode = this.#host.watch(() => lastFilter()?.blendMode ?? "normal");
    const mode = root && filterMode === "normal" ? modeOf(root, this.#scope) : filterMode;
    if (!root || !isShaderMode(mode)) {
      this.output.push(opening);
      return 1;
    }

    const range = rangeAt(instructions, at);
    const scope = { root, mode: "normal", pixiMode: root.groupBlendMode };
    const steps = [opening, ...rewrite(range.slice(1, -1), scope, this.#host)];
    this.#addLayer({
      mode,
      cutOut: !opening.filterEffect,
      draw: () => steps.forEach((instruction) => this.#host.execute(instruction)),
      finish: () => withNormal(lastFilter(), "blendMode", () => this.#host.execute(range.at(-1)!)),
    });
    return range.length;
  }
}

/** Instructions that involve none of our modes come back as they are. */
export function rewrite(instructions: readonly Instruction[], scope: Scope, host: Host): Instruction[] {
  const rewriter = new Rewriter(scope, host);
  for (let at = 0; at < instructions.length;) at += rewriter.add(instructions, at);
  return rewriter.output;
}
