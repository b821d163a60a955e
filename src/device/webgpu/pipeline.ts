// A pipeline is compiled for one list of bind group layouts. Those depend on what is bound: depth and some floats cannot
// be filtered, and an adapter's caller may bring whole groups. So it is compiled when that is known.

import { failField } from "../../base/error.ts";
import type { Binding } from "../../reflect/reflection.ts";
import type { Bindings, Pipeline, PipelineDescriptor } from "../device.ts";
import {
  defaultEntries,
  GroupFinder,
  isDynamic,
  type GroupLayout,
  type GroupMaker,
  type OwnLayout,
} from "./layouts.ts";
import type { GpuSampler, GpuView } from "./resources.ts";

/** The `native` part of a pipeline's descriptor: the layouts of the groups that its caller may bind whole. */
export type CallersLayouts = readonly GroupLayout[];

/** The `native` part of a draw's bindings. Where a group is given, the draw's own resources in it are not used. */
export type CallersGroups = readonly (
  { readonly handle: GPUBindGroup; readonly offsets?: readonly number[] } | undefined
)[];

export interface Compiled {
  readonly handle: GPURenderPipeline;
  /** For each group. One that the caller binds whole has none. */
  readonly finders: readonly (GroupFinder | undefined)[];
}

export interface GpuPipeline extends Pipeline {
  /** The vertex buffer slots that it reads. A pipeline that WebGPU made does not tell. */
  readonly slots: readonly number[] | undefined;
  compiledFor(bindings: Bindings): Compiled;
}

export interface PipelineMaker extends GroupMaker {
  onCompile?: () => void;
  layoutOf(entries: readonly GPUBindGroupLayoutEntry[]): OwnLayout;
  moduleOf(code: string): GPUShaderModule;
}

export class LoweredPipeline implements GpuPipeline {
  readonly descriptor: PipelineDescriptor;
  readonly slots: readonly number[];
  readonly #maker: PipelineMaker;
  readonly #bindings: readonly Binding[];
  readonly #declared: CallersLayouts;
  readonly #groupCount: number;
  /** The positions of the textures that the shaders may filter. */
  readonly #filtered: readonly number[];
  readonly #byCase = new Map<number, Compiled>();
  readonly #byLayouts = new Map<string, GPURenderPipeline>();
  #lastCase = -1;
  #last: Compiled | undefined;
  #compiling: Promise<void> | undefined;

  constructor(maker: PipelineMaker, descriptor: PipelineDescriptor) {
    const { bindings } = descriptor.variant;
    this.descriptor = descriptor;
    this.slots = descriptor.buffers.flatMap((layout, slot) => (layout ? [slot] : []));
    this.#maker = maker;
    this.#bindings = bindings;
    this.#declared = (descriptor.native as CallersLayouts | undefined) ?? [];
    this.#groupCount = Math.max(0, ...bindings.map(({ group }) => group + 1));
    this.#filtered = bindings.flatMap(({ layout }, position) =>
      layout.texture?.sampleType === "float" ? [position] : [],
    );
  }

  compiledFor(bindings: Bindings): Compiled {
    const groups = bindings.native as CallersGroups | undefined;
    let key = 0;
    for (let i = 0; i < this.#filtered.length; i++) {
      key = 2 * key + Number((bindings.resources[this.#filtered[i]] as GpuView | undefined)?.isFilterable === false);
    }
    if (key > 0) this.#checkSamplers(bindings);
    for (let group = 0; group < this.#groupCount; group++) key = 2 * key + (groups?.[group] ? 1 : 0);
    if (key === this.#lastCase) return this.#last!;
    if (!this.#byCase.has(key)) this.#byCase.set(key, this.#compileFor(bindings));
    this.#lastCase = key;
    return (this.#last = this.#byCase.get(key)!);
  }

  #unfilterable({ resources }: Bindings): number[] {
    return this.#filtered.filter((position) => (resources[position] as GpuView | undefined)?.isFilterable === false);
  }

  /** The positions of the samplers that the shaders use with a texture. */
  #samplersOf(texture: number): number[] {
    const positionOf = (slot: Pick<Binding, "group" | "binding">): number =>
      this.#bindings.findIndex(({ group, binding }) => group === slot.group && binding === slot.binding);
    const pairs = this.descriptor.variant.facts.samplerPairs.filter((pair) => positionOf(pair.texture) === texture);
    return pairs.map(({ sampler }) => positionOf(sampler));
  }

  #checkSamplers(bindings: Bindings): void {
    for (const texture of this.#unfilterable(bindings)) {
      if (
        !this.#samplersOf(texture).some((position) => (bindings.resources[position] as GpuSampler | undefined)?.filters)
      )
        continue;
      const remedy = 'Use a nearest sampler. For 32-bit floats, a device with "float32-filterable" would do too.';
      failField(
        "pass",
        this.#bindings[texture].name,
        `The sampler is linear, but this texture's format cannot be filtered. ${remedy}`,
      );
    }
  }

  #groups(
    unfilterable: readonly number[],
    isCallers: (group: number) => boolean,
  ): { layout: GroupLayout; finder?: GroupFinder }[] {
    const nearest = unfilterable.flatMap((texture) => this.#samplersOf(texture));
    const callers = Array.from({ length: this.#groupCount }, (_, group) =>
      isCallers(group) ? this.#declared[group] : undefined,
    );
    const taken = callers.flatMap((layout) => layout?.entries ?? []).filter(isDynamic).length;
    const own = this.#bindings.filter(({ group }) => !callers[group]);
    const entries = defaultEntries(own, this.#maker.device.limits.maxDynamicUniformBuffersPerPipelineLayout - taken);
    const entryAt = (position: number): GPUBindGroupLayoutEntry => {
      const entry = entries[own.indexOf(this.#bindings[position])];
      if (unfilterable.includes(position))
        return { ...entry, texture: { ...entry.texture, sampleType: "unfilterable-float" } };
      return nearest.includes(position) ? { ...entry, sampler: { type: "non-filtering" } } : entry;
    };
    return callers.map((given, group) => {
      if (given) return { layout: given };
      const positions = this.#bindings.flatMap((binding, position) => (binding.group === group ? [position] : []));
      positions.sort((a, b) => this.#bindings[a].binding - this.#bindings[b].binding);
      const layout = this.#maker.layoutOf(positions.map(entryAt));
      return { layout, finder: new GroupFinder(this.#maker, layout, positions, this.#bindings) };
    });
  }

  #compileFor(bindings: Bindings): Compiled {
    const groups = this.#groups(
      this.#unfilterable(bindings),
      (group) => (bindings.native as CallersGroups | undefined)?.[group] !== undefined,
    );
    return { handle: this.#compile(groups.map(({ layout }) => layout)), finders: groups.map(({ finder }) => finder) };
  }

  #compile(layouts: readonly GroupLayout[]): GPURenderPipeline {
    const key = layouts.map(({ key }) => key).join();
    if (!this.#byLayouts.has(key))
      this.#byLayouts.set(key, this.#maker.device.createRenderPipeline(this.#describe(layouts)));
    return this.#byLayouts.get(key)!;
  }

  /** What a draw is likely to need: its caller binds every group whose declared layout has all that the shaders read. */
  #likelyLayouts(): GroupLayout[] {
    const isDeclared = ({ group, binding }: Binding): boolean =>
      this.#declared[group]?.entries.some((entry) => entry.binding === binding);
    const isCallers = (group: number): boolean =>
      group < this.#declared.length &&
      this.#bindings.every((binding) => binding.group !== group || isDeclared(binding));
    return this.#groups([], isCallers).map(({ layout }) => layout);
  }

  compileNow(): void {
    this.#compile(this.#likelyLayouts());
  }

  async compile(): Promise<void> {
    const layouts = this.#likelyLayouts();
    const key = layouts.map(({ key }) => key).join();
    if (this.#byLayouts.has(key)) return;
    this.#compiling ??= this.#maker.device.createRenderPipelineAsync(this.#describe(layouts)).then((handle) => {
      if (!this.#byLayouts.has(key)) this.#byLayouts.set(key, handle);
    });
    await this.#compiling;
  }

  #describe(layouts: readonly GroupLayout[]): GPURenderPipelineDescriptor {
    const maker = this.#maker;
    const { label, variant, buffers, primitive, depthStencil, multisample } = this.descriptor;
    const { vertex, fragment, targets } = variant;
    maker.onCompile?.();
    return {
      label,
      layout: maker.device.createPipelineLayout({ bindGroupLayouts: layouts.map(({ handle }) => handle) }),
      vertex: { module: maker.moduleOf(vertex.code), entryPoint: vertex.entryPoint, buffers: [...buffers] },
      fragment: { module: maker.moduleOf(fragment.code), entryPoint: fragment.entryPoint, targets },
      primitive: primitive as GPUPrimitiveState,
      depthStencil,
      multisample,
    };
  }
}
