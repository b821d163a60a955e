// What a pass's shaders read. A resource comes from a bind group or by name, whichever was set last. A group that holds
// all that its shaders need goes to WebGPU whole, and any other is taken apart into single resources.

import { failField } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";
import type { Capabilities } from "../../device/device.ts";
import { isDynamic } from "../../device/webgpu/layouts.ts";
import type { GpuSampler, GpuView } from "../../device/webgpu/resources.ts";
import type { DrawVariant } from "../../draw/pipeline.ts";
import type { BatchRecorder } from "../../draw/recorder.ts";
import type { Binding } from "../../reflect/reflection.ts";
import type { GroupInfo, KnownLayout } from "./layouts.ts";
import type { Pipeline } from "./pipeline.ts";
import { bufferUpTo, samplerOf, viewOf } from "./resources.ts";

export interface BoundGroup {
  readonly handle: GPUBindGroup;
  readonly offsets: readonly number[] | undefined;
  /** Absent for a foreign group. */
  readonly info: GroupInfo | undefined;
  /** The bindings that have been set by name since the group was bound. */
  readonly replaced: readonly number[] | undefined;
}

/** The key of the sampler that goes with a texture. No shader's name has a space. */
const samplerKey = (texture: string): string => `${texture} sampler`;

/** A group of another layout was bound for another pipeline. One of an unknown layout is left for WebGPU to judge. */
function suits(bound: BoundGroup | undefined, declared: KnownLayout | undefined): bound is BoundGroup {
  if (!bound || !declared || declared.entries.length === 0) return false;
  const layout = bound.info?.layout;
  return !layout || layout === declared || layout.key === declared.key;
}

export class PassInputs {
  /** Whether anything has been set since `apply`. */
  isChanged = true;
  readonly #recorder: BatchRecorder;
  readonly #capabilities: Capabilities;
  readonly #named = new Map<string, GpuView | GpuSampler>();
  #groups: (BoundGroup | undefined)[] = [];

  constructor(recorder: BatchRecorder, capabilities: Capabilities) {
    this.#recorder = recorder;
    this.#capabilities = capabilities;
  }

  get hasGroups(): boolean {
    return this.#groups.length > 0;
  }

  setGroup(index: number, group: BoundGroup | undefined): void {
    this.#groups[index] = group;
    this.isChanged = true;
  }

  unbindGroups(): void {
    this.#groups = [];
    this.isChanged = true;
  }

  setTexture(
    name: string,
    view: GPUTextureView | GPUTexture,
    sampler: GPUSampler | undefined,
    bindings: readonly Binding[],
  ): void {
    this.#named.set(name, viewOf(view, this.#capabilities));
    if (sampler) this.#named.set(samplerKey(name), samplerOf(sampler));
    else this.#named.delete(samplerKey(name));
    for (const binding of bindings)
      if (binding.name === name || (sampler && binding.samplerOf === name)) this.replace(binding);
    this.isChanged = true;
  }

  setSampler(name: string, sampler: GPUSampler, bindings: readonly Binding[]): void {
    this.#named.set(name, samplerOf(sampler));
    for (const binding of bindings) if (binding.name === name) this.replace(binding);
    this.isChanged = true;
  }

  /** What is set by name takes the place of what a bound group has there, until a group is bound again. */
  replace({ group, binding }: Pick<Binding, "group" | "binding">): void {
    const bound = this.#groups[group];
    if (bound && !bound.replaced?.includes(binding))
      this.setGroup(group, { ...bound, replaced: [...(bound.replaced ?? []), binding] });
  }

  /** Whether a bound group supplies one of a pipeline's bindings. */
  isBound({ layouts }: Pipeline, { group, binding }: Binding): boolean {
    const bound = this.#groups[group];
    return suits(bound, layouts[group]) && !bound.replaced?.includes(binding);
  }

  /** For one of WebGPU's own pipelines. */
  applyAsGiven(): void {
    this.#recorder.bindNative(this.#groups.slice());
    this.isChanged = false;
  }

  /** Gives the recorder all that a variant reads, apart from what the drawing layer supplies. */
  apply(pipeline: Pipeline, { bindings }: DrawVariant, suppliesBitmap: boolean): void {
    const { layouts } = pipeline;
    const whole = this.hasGroups ? new Array<BoundGroup | undefined>(layouts.length) : undefined;
    for (let index = 0; whole && index < layouts.length; index++) {
      const bound = this.#groups[index];
      whole[index] = suits(bound, layouts[index]) && !bound.replaced ? bound : undefined;
    }
    const last = bindings.at(-1);
    if (whole?.[last?.group ?? -1] && last!.added) whole[last!.group] = undefined;

    for (let position = 0; position < bindings.length; position++) {
      const binding = bindings[position];
      if (whole?.[binding.group]) continue;
      if (binding.added) {
        if (binding.role === "texture" && !(suppliesBitmap && binding.name === "bitmap"))
          this.#bindByName(position, binding);
      } else if (this.#isInGroup(pipeline, binding)) this.#bindFromGroup(position, binding, layouts[binding.group]);
      else if (binding.kind === "uniform-buffer") this.#recorder.bind(position, pipeline.wrapped.blockFor(binding));
      else this.#bindByName(position, binding);
    }
    this.#recorder.bindNative(whole);
    this.isChanged = false;
  }

  /** The blocks that splitting adds are in no group of the caller's, whatever their numbers. */
  #isInGroup(pipeline: Pipeline, binding: Binding): boolean {
    return this.isBound(pipeline, binding) && pipeline.wrapped.whole.bindings.some(({ name }) => name === binding.name);
  }

  #bindFromGroup(position: number, { group, binding, kind }: Binding, layout: KnownLayout): void {
    const { info, offsets } = this.#groups[group]!;
    const resource =
      info?.entries.find((entry) => entry.binding === binding)?.resource ??
      failField(
        "pass",
        "",
        `Group ${group} must hold more than was bound, so make that bind group with the wrapped device.`,
      );
    if (kind === "sampler") return this.#recorder.bind(position, samplerOf(resource as GPUSampler));
    if (kind.endsWith("texture")) {
      const view = viewOf(resource as GPUTextureView, this.#capabilities);
      const { texture } = layout.entries.find((entry) => entry.binding === binding)!;
      const isFilterable = view.isFilterable && texture?.sampleType !== "unfilterable-float";
      return this.#recorder.bind(
        position,
        isFilterable === view.isFilterable ? view : ({ ...view, isFilterable } as GpuView),
      );
    }
    const range = ("buffer" in resource ? resource : { buffer: resource }) as GPUBufferBinding;
    const dynamicAt = layout.entries.filter(isDynamic).findIndex((entry) => entry.binding === binding);
    const offset = (range.offset ?? 0) + (offsets?.[dynamicAt] ?? 0);
    const end = kind === "storage-buffer" && range.size !== undefined ? offset + range.size : Infinity;
    this.#recorder.bind(position, bufferUpTo(range.buffer, end), offset);
  }

  #bindByName(position: number, { name, kind, group, samplerOf }: Binding): void {
    const resource = (samplerOf ? this.#named.get(samplerKey(samplerOf)) : undefined) ?? this.#named.get(name);
    if (resource || kind === "sampler") return this.#recorder.bind(position, resource);
    const call = kind.endsWith("texture") ? "setTexture, or " : "";
    const suggestion = didYouMean(name, this.#named.keys(), 2).replace("Did you mean", "Was it set as");
    const remedy = `Call ${call}setBindGroup(${group}) with a group of the pipeline's layout.`;
    failField("pass", name, `The shader reads this ${kind}, but nothing is bound to it. ${remedy}${suggestion}`);
  }
}
