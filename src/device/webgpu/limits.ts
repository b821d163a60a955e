// Refuses, by name, a pipeline that lowering has taken past what the device can do. WebGPU itself would only mark it
// invalid, and then drop every pass of the submission that draws with it.

import { failField } from "../../base/error.ts";
import type { ShaderFacts } from "../../program/drawable.ts";
import type { Binding } from "../../reflect/reflection.ts";
import type { PipelineDescriptor } from "../device.ts";
import { isCompatibilityMode } from "./resources.ts";

type Limit = Exclude<keyof GPUSupportedLimits, "__brand">;

const stageLimits: readonly [Binding["kind"], noun: string, every: Limit, vertex?: Limit, fragment?: Limit][] = [
  ["texture", "textures", "maxSampledTexturesPerShaderStage"],
  ["sampler", "samplers", "maxSamplersPerShaderStage"],
  ["uniform-buffer", "uniform buffers", "maxUniformBuffersPerShaderStage"],
  [
    "storage-buffer",
    "storage buffers",
    "maxStorageBuffersPerShaderStage",
    "maxStorageBuffersInVertexStage",
    "maxStorageBuffersInFragmentStage",
  ],
  [
    "storage-texture",
    "storage textures",
    "maxStorageTexturesPerShaderStage",
    "maxStorageTexturesInVertexStage",
    "maxStorageTexturesInFragmentStage",
  ],
];

/** What WebGPU's compatibility mode lacks, as OpenGL ES 3.1 does. */
const coreOnly: readonly [keyof ShaderFacts, string][] = [
  ["addsPerSample", "blend a multisampled target in the shader"],
  ["runsPerSample", "run a shader for each sample"],
  ["readsSampleMask", "read the sample mask"],
  ["writesSampleMask", "write the sample mask, as alpha to coverage does where the shader must apply it"],
  ["needsProvokingVertex", "take flat values from a given vertex"],
  ["hasLinearVarying", "interpolate without perspective"],
];

function checkCompatible({ variant: { facts, targets } }: PipelineDescriptor): void {
  const hasFormat = targets.some((target) => target?.format === "bgra8unorm-srgb");
  const lacking = hasFormat ? 'draw to "bgra8unorm-srgb"' : coreOnly.find(([fact]) => facts[fact])?.[1];
  const remedy = 'Request a device with the feature "core-features-and-limits".';
  if (lacking) failField("pipeline", "program", `WebGPU's compatibility mode cannot ${lacking}. ${remedy}`);
}

export function checkLimits(device: GPUDevice, descriptor: PipelineDescriptor): void {
  if (isCompatibilityMode(device)) checkCompatible(descriptor);
  const { limits } = device;
  const { variant, buffers, primitive } = descriptor;
  const { facts } = variant;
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
  const clipSlots = Math.ceil(variant.draw.clipDistances / 4);
  const fragmentExtras = [
    facts.readsFacing,
    facts.readsSampleIndex,
    facts.readsSampleMask,
    facts.readsPrimitiveIndex,
  ].filter(Boolean).length;
  const vertexExtras = clipSlots + Number(primitive.topology === "point-list");
  const varyings = Math.max(facts.varyingEnd + clipSlots, facts.varyingCount + Math.max(vertexExtras, fragmentExtras));
  check(varyings, "varyings, with built-in ones and those that lowering added", "maxInterStageShaderVariables");
  check(Math.max(0, ...variant.bindings.map(({ group }) => group + 1)), "bind groups", "maxBindGroups");
  check(buffers.length, "vertex buffers", "maxVertexBuffers");
  check(buffers.flatMap((layout) => [...(layout?.attributes ?? [])]).length, "attributes", "maxVertexAttributes");
  check(variant.targets.length, "targets", "maxColorAttachments");
}
