// Bind group layouts, and the bind groups that are made with them.

import { failField } from "../../base/error.ts";
import type { Binding } from "../../reflect/reflection.ts";
import type { Bindings, Resource } from "../device.ts";
import type { GpuBuffer, GpuSampler, GpuView } from "./resources.ts";

/** A bind group layout with its entries, which WebGPU does not give back. */
export interface GroupLayout {
  readonly handle: GPUBindGroupLayout;
  /** In order of binding. */
  readonly entries: readonly GPUBindGroupLayoutEntry[];
  /** The same for layouts whose groups can stand in for each other. */
  readonly key: string;
}

export const isDynamic = (entry: GPUBindGroupLayoutEntry): boolean => entry.buffer?.hasDynamicOffset === true;

function describe({
  binding,
  visibility,
  buffer,
  sampler,
  texture,
  storageTexture,
}: GPUBindGroupLayoutEntry): unknown[] {
  return [
    binding,
    visibility,
    buffer && [buffer.type ?? "uniform", buffer.hasDynamicOffset ?? false, buffer.minBindingSize ?? 0],
    sampler && (sampler.type ?? "filtering"),
    texture && [texture.sampleType ?? "float", texture.viewDimension ?? "2d", texture.multisampled ?? false],
    storageTexture && [
      storageTexture.access ?? "write-only",
      storageTexture.format,
      storageTexture.viewDimension ?? "2d",
    ],
  ];
}

/** Takes entries in order of binding. */
export const layoutKey = (entries: readonly GPUBindGroupLayoutEntry[]): string => JSON.stringify(entries.map(describe));

/**
 * The layout entry of each binding. Uniform buffers take dynamic offsets while there is `room`, so that new values need no
 * new bind group. The last of it is left for the block that lowering adds.
 */
export function defaultEntries(bindings: readonly Binding[], room: number): GPUBindGroupLayoutEntry[] {
  let left = room - 1;
  return bindings.map(({ kind, added, layout }) =>
    kind === "uniform-buffer" && (added ? room : left--) > 0
      ? { ...layout, buffer: { ...layout.buffer, hasDynamicOffset: true } }
      : layout,
  );
}

/** A step in the search for a bind group by its resources. A resource that is collected takes its groups along. */
export interface GroupNode {
  next?: WeakMap<object, GroupNode>;
  bySize?: GroupNode[];
  handle?: GPUBindGroup;
}

export interface OwnLayout extends GroupLayout {
  readonly groups: GroupNode;
}

export interface GroupMaker {
  readonly device: GPUDevice;
  defaultSampler(compares: boolean): GpuSampler;
}

/** One group of one pipeline. It finds the bind group for a draw's resources, which is mostly the last one again. */
export class GroupFinder {
  /** Those of the last draw. */
  readonly dynamicOffsets: Uint32Array;
  readonly #maker: GroupMaker;
  readonly #layout: OwnLayout;
  /** For each entry of the layout. */
  readonly #positions: readonly number[];
  readonly #bindings: readonly Binding[];
  readonly #isDynamic: readonly boolean[];
  readonly #resources: (Resource | undefined)[];
  readonly #fixedOffsets: number[];
  #handle: GPUBindGroup | undefined;

  constructor(maker: GroupMaker, layout: OwnLayout, positions: readonly number[], bindings: readonly Binding[]) {
    this.#maker = maker;
    this.#layout = layout;
    this.#positions = positions;
    this.#bindings = positions.map((position) => bindings[position]);
    this.#isDynamic = layout.entries.map(isDynamic);
    this.#resources = positions.map(() => undefined);
    this.#fixedOffsets = positions.map(() => 0);
    this.dynamicOffsets = new Uint32Array(layout.entries.filter(isDynamic).length);
  }

  find({ resources, offsets }: Bindings): GPUBindGroup {
    const positions = this.#positions;
    for (let i = 0, dynamic = 0; i < positions.length; i++) {
      let offset = offsets[positions[i]];
      if (this.#isDynamic[i]) {
        this.dynamicOffsets[dynamic++] = offset;
        offset = 0;
      }
      if (resources[positions[i]] === this.#resources[i] && offset === this.#fixedOffsets[i]) continue;
      this.#resources[i] = resources[positions[i]];
      this.#fixedOffsets[i] = offset;
      this.#handle = undefined;
    }
    return (this.#handle ??= this.#search());
  }

  /** Groups with offsets of their own are too many to keep. */
  #search(): GPUBindGroup {
    let node = this.#layout.groups;
    for (let i = 0; i < this.#resources.length; i++) {
      if (this.#fixedOffsets[i] !== 0) return this.#create();
      const key = this.#resources[i] ?? this.#layout;
      let next = (node.next ??= new WeakMap()).get(key);
      if (!next) node.next.set(key, (next = {}));
      node = next;
      // Programs with one layout may have blocks of different sizes.
      if (this.#bindings[i].kind === "uniform-buffer") node = (node.bySize ??= [])[this.#bindings[i].size! / 16] ??= {};
    }
    return (node.handle ??= this.#create());
  }

  #create(): GPUBindGroup {
    const entries = this.#bindings.map((binding, i) => ({
      binding: binding.binding,
      resource: this.#describe(binding, this.#resources[i], this.#fixedOffsets[i]),
    }));
    return this.#maker.device.createBindGroup({ layout: this.#layout.handle, entries });
  }

  #describe(binding: Binding, resource: Resource | undefined, offset: number): GPUBindingResource {
    const { name, kind, layout, size } = binding;
    if (kind === "sampler")
      return ((resource as GpuSampler) ?? this.#maker.defaultSampler(layout.sampler?.type === "comparison")).handle;
    if (!resource) failField("pass", name, `The shader reads this ${kind}, but nothing is bound to it.`);
    if (resource.kind !== "buffer") return (resource as GpuView).handle;
    const buffer = (resource as GpuBuffer).handle;
    if (kind === "uniform-buffer") return { buffer, offset, size: Math.min(size!, buffer.size - offset) };
    const length = resource.size - (resource.size % 4) - offset;
    if (length <= this.#maker.device.limits.maxStorageBufferBindingSize) return { buffer, offset, size: length };
    return failField(
      "pass",
      name,
      "The shader reads this buffer as storage, and it is too large. Give the size that is used.",
    );
  }
}
