// Describes a program's buffers, textures and samplers, each with its entry in a WebGPU bind group layout.
import { layoutOf, roundUp } from "../ir/layout.ts";
import type { Stage } from "../ir/module.ts";
import type { Variable } from "../ir/nodes.ts";
import type { TextureType } from "../ir/types.ts";
import type { Linked } from "../link/link.ts";
import { slotKey } from "../link/resources.ts";
import type { Binding, BindingKind } from "./reflection.ts";

/** `GPUShaderStage`, which only a browser defines. */
const visibilities = { vertex: 1, fragment: 2 };
const accesses = { read: "read-only", write: "write-only", read_write: "read-write" } as const;
const sampleTypes = { f32: "unfilterable-float", i32: "sint", u32: "uint", depth: "depth" } as const;

function kindOf({ type, space }: Variable): BindingKind {
  if (type.kind === "sampler") return "sampler";
  if (type.kind !== "texture") return space === "uniform" ? "uniform-buffer" : "storage-buffer";
  return type.dimension === "attachment" ? "input-attachment" : type.storage ? "storage-texture" : "texture";
}

function describeTexture(entry: GPUBindGroupLayoutEntry, type: TextureType, filters: boolean): void {
  const { dimension, arrayed, multisampled, sampled, storage } = type;
  const viewDimension = (arrayed ? `${dimension}-array` : dimension) as GPUTextureViewDimension;
  if (dimension === "external") entry.externalTexture = {};
  else if (storage) {
    entry.storageTexture = {
      access: accesses[storage.access],
      format: storage.format as GPUTextureFormat,
      viewDimension,
    };
  } else if (dimension !== "attachment") {
    const sampleType = sampled === "f32" && filters && !multisampled ? "float" : sampleTypes[sampled];
    entry.texture = { sampleType, viewDimension, multisampled };
  }
}

function entryOf({ type, space, resource }: Variable, visibility: number, filters: boolean): GPUBindGroupLayoutEntry {
  const entry: GPUBindGroupLayoutEntry = { binding: resource!.binding ?? 0, visibility };
  if (type.kind === "texture") describeTexture(entry, type, filters);
  else if (type.kind === "sampler") {
    entry.sampler = { type: type.comparison ? "comparison" : filters ? "filtering" : "non-filtering" };
  } else
    entry.buffer = { type: space === "uniform" ? "uniform" : resource!.writable ? "storage" : "read-only-storage" };
  return entry;
}

/** GLSL blocks, and members that a writer turns into vectors, end on a 16-byte boundary. */
export const bufferSize = ({ type, space, resource }: Variable): number =>
  roundUp(layoutOf(type, resource!.rules ?? "wgsl").size, space === "uniform" ? 16 : 1);

/** `filters` says whether a texture or a sampler takes part in filtering. */
export function describeBinding(
  variable: Variable,
  stages: readonly Stage[],
  filters: boolean,
  added?: Pick<Binding, "name" | "role" | "index">,
): Binding {
  const { group = 0, binding = 0, samplerOf, declaredAs } = variable.resource!;
  const kind = kindOf(variable);
  const layout = entryOf(
    variable,
    stages.reduce((bits, stage) => bits | visibilities[stage], 0),
    filters,
  );
  const size = layout.buffer && bufferSize(variable);
  const name = added?.name ?? variable.name;
  return {
    name,
    kind,
    group,
    binding,
    added: !!added,
    stages,
    layout,
    size,
    samplerOf,
    declaredAs,
    role: added?.role,
    index: added?.index,
  };
}

/** The user's resources that some stage uses, in the order of declaration. */
export function describeBindings({ vertex, fragment }: Linked): readonly Binding[] {
  const bySlot = new Map<number, { variable: Variable; stages: Stage[]; filters: boolean; laterSize?: number }>();
  for (const stage of [vertex, fragment]) {
    if (!stage) continue;
    const { module, usage } = stage;
    let unfilterable: Set<string | undefined> | undefined;
    for (const { name, type, resource } of module.resources) {
      if (type.kind !== "texture") continue;
      if (type.sampled !== "f32" || resource!.isUnfilterable) (unfilterable ??= new Set()).add(name);
    }
    for (const variable of module.resources) {
      if (!usage.variables.has(variable)) continue;
      const isSampler = variable.type.kind === "sampler";
      const filters = isSampler
        ? !usage.unfiltered.has(variable) && !unfilterable?.has(variable.resource!.samplerOf)
        : usage.filtered.has(variable) && !variable.resource!.isUnfilterable;
      const key = slotKey(variable.resource!);
      const earlier = bySlot.get(key);
      if (!earlier) bySlot.set(key, { variable, stages: [module.stage], filters });
      else {
        if (!earlier.stages.includes(module.stage)) earlier.stages.push(module.stage);
        earlier.filters = isSampler ? earlier.filters && filters : earlier.filters || filters;
        if (variable.space !== "handle") earlier.laterSize = Math.max(earlier.laterSize ?? 0, bufferSize(variable));
      }
    }
  }
  const bindings: Binding[] = [];
  bySlot.forEach(({ variable, stages, filters, laterSize = 0 }) => {
    // One stage may declare more of a buffer than the other.
    const binding = describeBinding(variable, stages, filters);
    bindings.push(laterSize > binding.size! ? { ...binding, size: laterSize } : binding);
  });
  return bindings;
}
