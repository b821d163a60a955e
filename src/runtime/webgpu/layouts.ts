import type { Binding } from "../../index.ts";
import { failField } from "../../internal.ts";
import { snapshot } from "./snapshot.ts";

/** A bind group layout with its entries, which WebGPU does not give back. */
export interface GroupLayout {
  readonly handle: GPUBindGroupLayout;
  /** In order of binding. */
  readonly entries: readonly GPUBindGroupLayoutEntry[];
  /** The same for layouts whose groups can stand in for each other. */
  readonly key: string;
  /** For a layout that "auto" gave: the offsets to bind with, since its user knows of no dynamic ones. */
  readonly zeroOffsets?: readonly number[];
}

export interface GroupInfo {
  /** Absent if the layout was not made through the wrapper. */
  readonly layout?: GroupLayout;
  readonly entries: readonly GPUBindGroupEntry[];
}

const groupLayouts = new WeakMap<GPUBindGroupLayout, GroupLayout>();
const pipelineLayouts = new WeakMap<GPUPipelineLayout, readonly (GroupLayout | undefined)[]>();
const groups = new WeakMap<GPUBindGroup, GroupInfo>();

export const isDynamic = (entry: GPUBindGroupLayoutEntry): boolean => entry.buffer?.hasDynamicOffset === true;

export const asDynamic = (entry: GPUBindGroupLayoutEntry): GPUBindGroupLayoutEntry => ({
  ...entry,
  buffer: { ...entry.buffer, hasDynamicOffset: true },
});

function keyOf({ binding, visibility, buffer, sampler, texture, storageTexture }: GPUBindGroupLayoutEntry): unknown[] {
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

export function createGroupLayout(
  device: GPUDevice,
  descriptor: GPUBindGroupLayoutDescriptor,
  auto = false,
): GroupLayout {
  const entries = snapshot([...descriptor.entries]).sort((a, b) => a.binding - b.binding);
  const layout = {
    handle: device.createBindGroupLayout({ ...descriptor, entries }),
    entries,
    key: JSON.stringify(entries.map(keyOf)),
    zeroOffsets: auto ? entries.filter(isDynamic).map(() => 0) : undefined,
  };
  groupLayouts.set(layout.handle, layout);
  return layout;
}

export function createPipelineLayout(device: GPUDevice, descriptor: GPUPipelineLayoutDescriptor): GPUPipelineLayout {
  const bindGroupLayouts = [...descriptor.bindGroupLayouts];
  const layout = device.createPipelineLayout({ ...descriptor, bindGroupLayouts });
  const known = bindGroupLayouts.map((each) =>
    each ? groupLayouts.get(each) : createGroupLayout(device, { entries: [] }),
  );
  pipelineLayouts.set(layout, known);
  return layout;
}

export function createBindGroup(device: GPUDevice, descriptor: GPUBindGroupDescriptor): GPUBindGroup {
  const entries = snapshot([...descriptor.entries]);
  const group = device.createBindGroup({ ...descriptor, entries });
  groups.set(group, { layout: groupLayouts.get(descriptor.layout), entries });
  return group;
}

export const groupInfo = (group: GPUBindGroup): GroupInfo | undefined => groups.get(group);

export function explicitLayouts(layout: GPUPipelineLayout): readonly GroupLayout[] {
  const known = pipelineLayouts.get(layout);
  if (known?.every((group) => group !== undefined)) return known;
  const remedy = "make it and its bind group layouts with the wrapped device";
  return failField("pipeline", "layout", `Lowering must know what the layout holds, so ${remedy}.`);
}

/** Uniform buffers take dynamic offsets, so that values set between draws need no new bind group. */
export function autoLayouts(device: GPUDevice, bindings: readonly Binding[]): readonly GroupLayout[] {
  // One dynamic offset is left for the block that lowering adds.
  const room = device.limits.maxDynamicUniformBuffersPerPipelineLayout - 1;
  const dynamic = bindings.filter(({ kind }) => kind === "uniform-buffer").slice(0, room);
  const length = Math.max(0, ...bindings.map(({ group }) => group + 1));
  if (length > device.limits.maxBindGroups) {
    const limit = device.limits.maxBindGroups;
    failField("pipeline", "program", `The shaders use group ${length - 1}, but the device has only ${limit} groups.`);
  }
  return Array.from({ length }, (_, index) => {
    const inGroup = bindings.filter(({ group }) => group === index);
    const entries = inGroup.map((binding) => (dynamic.includes(binding) ? asDynamic(binding.layout) : binding.layout));
    return createGroupLayout(device, { entries }, true);
  });
}
