// Remembers what the caller's layouts and bind groups hold, since WebGPU does not give that back.

import { failField } from "../../base/error.ts";
import { defaultEntries, isDynamic, layoutKey, type GroupLayout } from "../../device/webgpu/layouts.ts";
import { deepCopy } from "../../draw/copy.ts";
import type { Binding } from "../../reflect/reflection.ts";
import { outlastsWait } from "./watched.ts";

export interface KnownLayout extends GroupLayout {
  /** For a layout that "auto" gave: the offsets to bind with, since its user knows of no dynamic ones. */
  readonly zeroOffsets?: readonly number[];
}

export interface GroupInfo {
  /** Absent if the layout was not made through the wrapper. */
  readonly layout?: KnownLayout;
  readonly entries: readonly GPUBindGroupEntry[];
  readonly outlastsWait: boolean;
}

const groupLayouts = new WeakMap<GPUBindGroupLayout, KnownLayout>();
const pipelineLayouts = new WeakMap<GPUPipelineLayout, readonly (KnownLayout | undefined)[]>();
const groups = new WeakMap<GPUBindGroup, GroupInfo>();

export function createGroupLayout(
  device: GPUDevice,
  descriptor: GPUBindGroupLayoutDescriptor,
  auto = false,
): KnownLayout {
  const entries = deepCopy([...descriptor.entries]).sort((a, b) => a.binding - b.binding);
  const layout = {
    handle: device.createBindGroupLayout({ ...descriptor, entries }),
    entries,
    key: layoutKey(entries),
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
  const entries = deepCopy([...descriptor.entries]);
  const group = device.createBindGroup({ ...descriptor, entries });
  const layout = groupLayouts.get(descriptor.layout);
  groups.set(group, { layout, entries, outlastsWait: entries.every(({ resource }) => outlastsWait(resource)) });
  return group;
}

export const groupInfo = (group: GPUBindGroup): GroupInfo | undefined => groups.get(group);

export function explicitLayouts(layout: GPUPipelineLayout): readonly KnownLayout[] {
  const known = pipelineLayouts.get(layout);
  if (known?.every((group) => group !== undefined)) return known;
  const remedy = "make it and its bind group layouts with the wrapped device";
  return failField("pipeline", "layout", `Lowering must know what the layout holds, so ${remedy}.`);
}

/** They are the layouts that the back end would choose, so a draw by name and one with bind groups share a pipeline. */
export function autoLayouts(device: GPUDevice, bindings: readonly Binding[]): readonly KnownLayout[] {
  const { maxBindGroups, maxDynamicUniformBuffersPerPipelineLayout } = device.limits;
  const length = Math.max(0, ...bindings.map(({ group }) => group + 1));
  if (length > maxBindGroups) {
    failField(
      "pipeline",
      "program",
      `The shaders use group ${length - 1}, but the device has only ${maxBindGroups} groups.`,
    );
  }
  const entries = defaultEntries(bindings, maxDynamicUniformBuffersPerPipelineLayout);
  return Array.from({ length }, (_, index) =>
    createGroupLayout(device, { entries: entries.filter((_, i) => bindings[i].group === index) }, true),
  );
}
