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
import { modeOf, type Scope } from "./scope.ts";
import { hasShapes, type Drawable, type Element } from "./shapes.ts";
import { LayerStep, NormalStep, ShapesStep } from "./steps.ts";

/** What the rewriting of one render group must remember. */
export interface Host {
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

/** The hardware's screen is exact on premultiplied colours. */
function needsShader(mode: string, pixiMode: string): boolean {
  return isShaderMode(mode) && !(mode === "screen" && pixiMode === "screen");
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
  const belongTogether = (a: Element, b: Element): boolean =>
    a.texture.source.alphaMode === b.texture.source.alphaMode && (!byObject || a.renderable === b.renderable);
  let start = batch.start;
  for (const element of batch.elements as Element[]) {
    const mode = elementMode(element, scope);
    let last = stretches.at(-1);
    if (last?.mode !== mode || !belongTogether(last.elements[0], element)) {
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
    const last = this.output.at(-1);
    if (last instanceof ShapesStep) last.items.push({ drawable, mode });
    else this.output.push(new ShapesStep([{ drawable, mode }]));
  }

  #addView(view: Container & Instruction & { texture?: Texture }): void {
    const mode = modeOf(view, this.#scope);
    const source = view.texture?.source;
    const pixiMode = source ? getAdjustedBlendModeBlend(view.groupBlendMode, source) : view.groupBlendMode;
    const plain = new NormalStep(view, () => view, "groupBlendMode");
    if (!needsShader(mode, pixiMode)) {
      this.output.push(mode !== view.groupBlendMode && isShaderMode(view.groupBlendMode) ? plain : view);
    } else if (this.#host.watch(() => !view.destroyed && hasShapes(view))) {
      this.#addShapes(view, mode);
    } else {
      this.output.push(new LayerStep({ mode, cutOut: true, instructions: [plain] }));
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
        this.output.push(new LayerStep({ mode, cutOut: true, instructions: [plain] }));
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
    const inside = rewrite(range.slice(1, -1), scope, this.#host);
    const closing = new NormalStep(range.at(-1)!, lastFilter, "blendMode");
    const cutOut = !opening.filterEffect;
    this.output.push(new LayerStep({ mode, cutOut, instructions: [opening, ...inside, closing] }));
    return range.length;
  }
}

/** Instructions that involve none of our modes come back as they are. */
export function rewrite(instructions: readonly Instruction[], scope: Scope, host: Host): Instruction[] {
  const rewriter = new Rewriter(scope, host);
  for (let at = 0; at < instructions.length;) at += rewriter.add(instructions, at);
  return rewriter.output;
}
