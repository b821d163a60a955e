// Takes the instructions that Pixi built for a render group, and replaces those whose mode it would draw wrongly.
import {
  Container,
  Filter,
  getAdjustedBlendModeBlend,
  RenderGroup,
  type Batch,
  type FilterEffect,
  type Instruction,
  type Texture,
} from "pixi.js";
import { ANY_TARGET, pixiModeFor } from "./hardware.ts";
import { modeOf, type Scope } from "./scope.ts";
import { hasShapes, hasStrokes, type Drawable, type Element } from "./shapes.ts";
import { inMode, LayerStep, PixiStep, ShapesStep, type DrawAs } from "./steps.ts";
import { modeFieldOf } from "./versions.ts";

/** What the rewriting of one render group must remember. */
export interface Host {
  /** Whether the plugin draws a mode on this renderer. */
  readonly takes: (mode: string) => boolean;
  /** Warns of a mode that Pixi would draw as "normal" on a filter or a render group. */
  check(mode: string): void;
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

/** Pixi's own modes are exact only for premultiplied colours. The `texture` of graphics is a method. */
const isPremultiplied = (texture?: Texture): boolean => texture?.source?.alphaMode !== "no-premultiply-alpha";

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
      const mode = instruction.isCachedAsTexture ? "normal" : modeOf(instruction.root, this.#scope);
      this.#host.check(mode);
      this.#host.inherit(instruction, mode);
    }
    return 1;
  }

  /** Pixi goes on drawing a mode for which it already has the right factors, as it has for `screen`. */
  #isOurs(mode: string, pixiMode: string): boolean {
    return this.#host.takes(mode) && pixiModeFor(mode, ANY_TARGET) !== pixiMode;
  }

  #addShapes(drawables: readonly Drawable[], mode: string, drawAs: DrawAs | undefined): void {
    let step = this.output.at(-1);
    if (!(step instanceof ShapesStep)) this.output.push((step = new ShapesStep()));
    (step as ShapesStep).add(drawables, mode, drawAs);
  }

  /** For an object that only Pixi can draw. */
  #addPicture(mode: string, drawAs: DrawAs, plainMode: string, canDrawDirectly: boolean): void {
    const layer = { mode, cutOut: true, instructions: [new PixiStep(drawAs, plainMode)] };
    this.output.push(new LayerStep(layer, () => (canDrawDirectly ? drawAs : undefined)));
  }

  #addView(view: Container & Instruction & { texture?: Texture }): void {
    const field = modeFieldOf(view);
    const { texture, [field]: given } = view;
    const mode = modeOf(view, this.#scope);
    const pixiMode = texture?.source ? getAdjustedBlendModeBlend(given, texture.source) : given;
    const drawAs = inMode(view, () => view, field);
    if (!this.#isOurs(mode, pixiMode)) {
      const isIsolated = mode !== given && this.#host.takes(given) && !this.#host.takes(mode);
      this.output.push(isIsolated ? new PixiStep(drawAs, "normal") : view);
      return;
    }
    const canDrawDirectly = this.#host.watch(
      () => !view.destroyed && isPremultiplied(view.texture) && !hasStrokes(view),
    );
    if (this.#host.watch(() => !view.destroyed && hasShapes(view))) {
      this.#addShapes([view], mode, canDrawDirectly ? drawAs : undefined);
    } else {
      this.#addPicture(mode, drawAs, "normal", canDrawDirectly);
    }
  }

  #addBatch(batch: Batch): void {
    const { takes } = this.#host;
    if (![this.#scope.mode, batch.blendMode.replace("-npm", "")].some(takes)) {
      // A batch that follows one of our steps must bind its shader and geometry again.
      if (this.output.at(-1)?.renderPipeId !== "batch") batch.action = "startBatch";
      this.output.push(batch);
      return;
    }
    const hasOwnShader = batch.batcher.name !== "default";
    for (const { mode, elements, start, size } of stretchesOf(batch, this.#scope, hasOwnShader)) {
      const [{ blendMode: given, texture }] = elements;
      const part = Object.assign(Object.create(batch) as Batch, { action: "startBatch", start, size });
      const plainMode = getAdjustedBlendModeBlend("normal", texture.source);
      const drawAs = inMode(part, () => part, "blendMode");
      if (!this.#isOurs(mode, batch.blendMode)) {
        if (mode !== given && takes(given) && !takes(mode)) part.blendMode = plainMode;
        this.output.push(part);
      } else if (hasOwnShader) {
        this.#addPicture(mode, drawAs, plainMode, isPremultiplied(texture));
      } else {
        const objects = [...new Set(elements.map(({ renderable }) => renderable))];
        this.#addShapes(elements, mode, isPremultiplied(texture) && !objects.some(hasStrokes) ? drawAs : undefined);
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
    if (!root || !this.#host.takes(mode)) {
      this.#host.check(filterMode);
      this.output.push(opening);
      return 1;
    }

    const range = rangeAt(instructions, at);
    const scope = { root, mode: "normal", pixiMode: root.groupBlendMode };
    const inside = rewrite(range.slice(1, -1), scope, this.#host);
    const closeAs = inMode(range.at(-1)!, lastFilter, "blendMode");
    const instructionsBefore = [opening, ...inside];
    const layer = {
      mode,
      cutOut: !opening.filterEffect,
      instructions: [...instructionsBefore, new PixiStep(closeAs, "normal")],
    };
    const drawAs: DrawAs = (painter, pixiMode) => {
      for (const instruction of instructionsBefore) painter.execute(instruction);
      closeAs(painter, pixiMode);
    };
    // A filter with an `apply` of its own may ignore its mode, or use it for every one of its passes.
    this.output.push(new LayerStep(layer, () => (lastFilter()?.apply === Filter.prototype.apply ? drawAs : undefined)));
    return range.length;
  }
}

/** Instructions that involve none of our modes come back as they are. */
export function rewrite(instructions: readonly Instruction[], scope: Scope, host: Host): Instruction[] {
  const rewriter = new Rewriter(scope, host);
  for (let at = 0; at < instructions.length;) at += rewriter.add(instructions, at);
  return rewriter.output;
}
