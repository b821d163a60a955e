import { layoutOf, roundUp } from "../ir/layout.ts";
import type { Stage } from "../ir/module.ts";
import type { Variable } from "../ir/nodes.ts";
import type { TextureType } from "../ir/types.ts";
import type { AddedResource } from "./added.ts";
import type { Linked } from "./link.ts";
import type { Binding, BindingKind } from "./reflection.ts";
import { slotKey } from "./resources.ts";

type Entry = Omit<GPUBindGroupLayoutEntry, "binding" | "visibility">;

/** `GPUShaderStage`, which only a browser defines. */
const visibilities = { vertex: 1, fragment: 2 };
const accesses = { read: "read-only", write: "write-only", read_write: "read-write" } as const;
const sampleTypes = { f32: "unfilterable-float", i32: "sint", u32: "uint", depth: "depth" } as const;

function textureEntry(type: TextureType, filters: boolean): [BindingKind, Entry] {
  const { dimension, arrayed, multisampled, sampled, storage } = type;
  if (dimension === "external") return ["texture", { externalTexture: {} }];
  if (dimension === "attachment") return ["input-attachment", {}];
  const viewDimension = (arrayed ? `${dimension}-array` : dimension) as GPUTextureViewDimension;
  if (storage) {
    const format = storage.format as GPUTextureFormat;
    return ["storage-texture", { storageTexture: { access: accesses[storage.access], format, viewDimension } }];
  }
  const sampleType = sampled === "f32" && filters && !multisampled ? "float" : sampleTypes[sampled];
  return ["texture", { texture: { sampleType, viewDimension, multisampled } }];
}

function entryOf({ type, space, resource }: Variable, filters: boolean): [BindingKind, Entry] {
  if (type.kind === "texture") return textureEntry(type, filters);
  if (type.kind === "sampler") {
    return ["sampler", { sampler: { type: type.comparison ? "comparison" : filters ? "filtering" : "non-filtering" } }];
  }
  if (space === "uniform") return ["uniform-buffer", { buffer: { type: "uniform" } }];
  return ["storage-buffer", { buffer: { type: resource?.writable ? "storage" : "read-only-storage" } }];
}

/** `filters` says whether a texture or a sampler takes part in filtering. */
export function describeBinding(
  variable: Variable,
  stages: readonly Stage[],
  filters: boolean,
  added?: AddedResource,
): Binding {
  const { group = 0, binding = 0, rules = "wgsl", samplerOf, declaredAs } = variable.resource!;
  const [kind, entry] = entryOf(variable, filters);
  const visibility = stages.reduce((bits, stage) => bits | visibilities[stage], 0);
  // GLSL blocks, and members that a writer turns into vectors, end on a 16-byte boundary.
  const size = entry.buffer && roundUp(layoutOf(variable.type, rules).size, kind === "uniform-buffer" ? 16 : 1);
  const layout = { binding, visibility, ...entry };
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
  const bySlot = new Map<number, { variable: Variable; stages: Stage[]; filters: boolean }>();
  const stages = [vertex, fragment].filter((stage) => stage !== undefined);

  for (const { module, usage } of stages) {
    const declared = module.resources;
    const unfilterable = new Set(
      declared.filter(({ type }) => type.kind === "texture" && type.sampled !== "f32").map(({ name }) => name),
    );
    for (const variable of declared) {
      if (!usage.variables.has(variable)) continue;
      const { resource = {}, type } = variable;
      const filters =
        type.kind === "sampler"
          ? !usage.unfiltered.has(variable) && !unfilterable.has(resource.samplerOf ?? "")
          : usage.filtered.has(variable);

      const earlier = bySlot.get(slotKey(resource));
      bySlot.set(slotKey(resource), {
        variable: earlier?.variable ?? variable,
        stages: [...new Set(earlier?.stages).add(module.stage)],
        filters: !earlier ? filters : type.kind === "sampler" ? earlier.filters && filters : earlier.filters || filters,
      });
    }
  }
  return Array.from(bySlot.values(), ({ variable, stages, filters }) => describeBinding(variable, stages, filters));
}
