// Refuses, by name, a pipeline that lowering has taken past what the device can do. WebGPU itself would only mark it
// invalid, and then drop every pass of the submission that draws with it.

import { failField } from "../../base/error.ts";
import type { Binding } from "../../index.ts";
import type { PipelineDescriptor } from "../device.ts";

type Limit = Exclude<keyof GPUSupportedLimits, "__brand">;

const stageLimits: readonly [Binding["kind"], noun: string, every: Limit, vertex?: Limit, fragment?: Limit][] = [
  ["texture", "textures", "maxSampledTexturesPerShaderStage"],
  ["sampler", "samplers", "maxSamplersPerShaderStage"],
  ["uniform-buffer", "uniform buffers", "maxUniformBuffersPerShaderStage"],
  ["storage-buffer", "storage buffers", "maxStorageBuffersPerShaderStage", "maxStorageBuffersInVertexStage", "maxStorageBuffersInFragmentStage"],
  ["storage-texture", "storage textures", "maxStorageTexturesPerShaderStage", "maxStorageTexturesInVertexStage", "maxStorageTexturesInFragmentStage"],
];

export function checkLimits({ limits }: GPUDevice, { variant, buffers, primitive }: PipelineDescriptor): void {
  const check = (needed: number, what: string, limit: Limit, cause = ""): void => {
    const most = limits[limit];
    if (most === undefined || needed <= most) return;
    failField("pipeline", "program", `It needs ${needed} ${what}${cause}, but the device's ${limit} is ${most}.`);
  };
  for (const [kind, noun, every, ...own] of stageLimits) {
    (["vertex", "fragment"] as const).forEach((stage, i) => {
      const used = variant.bindings.filter((binding) => binding.kind === kind && binding.stages.includes(stage));
      const added = used.filter((binding) => binding.added).map(({ name }) => `"${name}"`);
      const cause = added.length > 0 ? `, of which lowering added ${added.join(", ")}` : "";
      for (const limit of [every, own[i] ?? every]) check(used.length, `${noun} in the ${stage} stage`, limit, cause);
    });
  }
  const locations = Math.max(0, ...variant.varyings.map(({ location }) => location + 1));
  const vertexExtras = Math.ceil(variant.draw.clipDistances / 4) + Number(primitive.topology === "point-list");
  check(locations + vertexExtras, "varyings, with those that lowering added", "maxInterStageShaderVariables");
  check(Math.max(0, ...variant.bindings.map(({ group }) => group + 1)), "bind groups", "maxBindGroups");
  check(buffers.length, "vertex buffers", "maxVertexBuffers");
  check(buffers.flatMap((layout) => [...(layout?.attributes ?? [])]).length, "attributes", "maxVertexAttributes");
  check(variant.targets.length, "targets", "maxColorAttachments");
}
