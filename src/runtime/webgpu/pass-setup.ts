import type { Binding, State, UniformValue } from "../../index.ts";
import { failField } from "../../internal.ts";
import type { RenderPipeline } from "./api.ts";
import { initialSetup, samplerKey, type Setup } from "./commands.ts";
import { groupInfo } from "./layouts.ts";
import { Pipeline } from "./pipeline.ts";
import { Selection, TRANSPARENT_BLACK, type Color } from "./selection.ts";
import { snapshot } from "./snapshot.ts";

/** A spread is slower, and this runs for nearly every draw. */
function copyOf(setup: Setup): Setup {
  const {
    selection,
    plainPipeline,
    groups,
    vertexBuffers,
    viewport,
    scissor,
    stencilReference,
    blendConstant,
    named,
    constants,
  } = setup;
  return {
    selection,
    plainPipeline,
    groups,
    vertexBuffers,
    viewport,
    scissor,
    stencilReference,
    blendConstant,
    named,
    constants,
  };
}

function withItem<T>(list: readonly T[], index: number, item: T): T[] {
  const copy = list.slice();
  copy[index] = item;
  return copy;
}

/** The setters of a render pass. They change the setup in place until a draw takes it, and then a copy. */
export class PassSetup {
  #setup: Setup = initialSetup;
  #taken = true;
  #passBlendConstant = TRANSPARENT_BLACK;

  protected takeSetup(): Readonly<Setup> {
    this.#taken = true;
    return this.#setup;
  }

  #change(): Setup {
    if (this.#taken) this.#setup = copyOf(this.#setup);
    this.#taken = false;
    return this.#setup;
  }

  protected selection(call: string): Selection {
    const message = `${call} needs a pipeline that was made from a program. Call setPipeline first.`;
    return this.#setup.selection ?? failField("pass", "", message);
  }

  protected unbind(): void {
    Object.assign(this.#change(), { selection: undefined, plainPipeline: undefined, groups: [], vertexBuffers: [] });
  }

  setPipeline(pipeline: RenderPipeline | GPURenderPipeline): void {
    const setup = this.#change();
    const lowered = pipeline instanceof Pipeline;
    setup.selection = lowered ? pipeline.initial : undefined;
    setup.plainPipeline = lowered ? undefined : (pipeline as GPURenderPipeline);
    setup.blendConstant = (lowered && pipeline.blendConstant) || this.#passBlendConstant;
  }

  setState(changes: Partial<State>): void {
    const { pipeline, state } = this.selection("setState");
    const selection = new Selection(pipeline, { ...state, ...snapshot(changes) });
    // A bad state is refused here, where the caller gave it.
    selection.shading();
    const setup = this.#change();
    setup.selection = selection;
    if ("blendConstant" in changes) setup.blendConstant = selection.state.blendConstant!;
  }

  setBindGroup(
    index: number,
    handle: GPUBindGroup | null | undefined,
    offsets?: Iterable<number>,
    start?: number,
    length?: number,
  ): undefined {
    const info = handle ? groupInfo(handle) : undefined;
    const given = start === undefined ? offsets : (offsets as Uint32Array).subarray(start, start + length!);
    const bound = handle ? { handle, offsets: info?.layout?.zeroOffsets ?? (given && [...given]), info } : undefined;
    const setup = this.#change();
    setup.groups = withItem(setup.groups, index, bound);
  }

  setVertexBuffer(slot: number, buffer: GPUBuffer | null | undefined, offset = 0, size?: number): undefined {
    const setup = this.#change();
    setup.vertexBuffers = withItem(setup.vertexBuffers, slot, buffer ? { buffer, offset, size } : undefined);
  }

  setViewport(x: number, y: number, width: number, height: number, near = 0, far = 1): undefined {
    this.#change().viewport = [x, y, width, height, near, far];
  }

  setScissorRect(x: number, y: number, width: number, height: number): undefined {
    this.#change().scissor = [Math.trunc(x), Math.trunc(y), Math.trunc(width), Math.trunc(height)];
  }

  setStencilReference(reference: number): undefined {
    this.#change().stencilReference = reference;
  }

  setBlendConstant(color: GPUColor): undefined {
    const channels = "r" in color ? [color.r, color.g, color.b, color.a] : [...color];
    this.#passBlendConstant = this.#change().blendConstant = channels as readonly number[] as Color;
  }

  setUniform(name: string, value: UniformValue): void {
    this.#replace(this.selection("setUniform").pipeline.data.set(name, value));
  }

  setTexture(name: string, view: GPUTextureView | GPUTexture, sampler?: GPUSampler): void {
    const setup = this.#change();
    const named = new Map(setup.named).set(name, view);
    if (sampler) named.set(samplerKey(name), sampler);
    else named.delete(samplerKey(name));
    setup.named = named;
    for (const binding of setup.selection?.pipeline.data.bindings ?? []) {
      if (binding.name === name || (sampler && binding.samplerOf === name)) this.#replace(binding);
    }
  }

  setSampler(name: string, sampler: GPUSampler): void {
    const setup = this.#change();
    setup.named = new Map(setup.named).set(name, sampler);
    this.#replace(setup.selection?.pipeline.data.bindings.find((binding) => binding.name === name));
  }

  setConstantAttribute(name: string, value: number | ArrayLike<number>): void {
    const numbers = typeof value === "number" ? [value] : Array.from(value);
    if (numbers.length < 1 || numbers.length > 4 || numbers.some((each) => typeof each !== "number")) {
      failField("pass", name, "A constant attribute is one to four numbers.");
    }
    const setup = this.#change();
    setup.constants = new Map(setup.constants).set(name, numbers);
  }

  /** What is set by name takes the place of what a bound group has there, until a group is bound again. */
  #replace(binding: Binding | undefined): void {
    const bound = binding && this.#setup.groups[binding.group];
    if (!bound || bound.replaced?.includes(binding)) return;
    const setup = this.#change();
    setup.groups = withItem(setup.groups, binding.group, { ...bound, replaced: [...(bound.replaced ?? []), binding] });
  }
}
