import type { State } from "../../../index.ts";
import { checkState, formatInfo, lowerCaptured } from "../../../internal.ts";
import type { LoweredDraw } from "../commands.ts";
import type { Runtime } from "../runtime.ts";
import { Shading } from "../shading.ts";
import { keptWithShading, ownBindings, withinLimits, type Slot } from "./derived-shading.ts";
import {
  listBuffers,
  captureShader,
  FIRST_COPY_BINDING,
  longestShader,
  measureShader,
  MEASURING_BUFFERS,
  MASK_FORMAT,
  nodeBytes,
  resolveShader,
  type Merge,
} from "./list-shaders.ts";

/** The three steps of drawing with lists. */
export interface ListPipelines {
  /** Only counts the fragments of each pixel. */
  readonly measure: Shading;
  readonly capture: Shading;
  readonly resolve: GPURenderPipeline;
  readonly resolveLayout: GPUBindGroupLayout;
  readonly written: readonly number[];
  readonly nodeBytes: number;
  /** How many primitives to try in a chunk, from how the last ones fitted. */
  chunkSize: number;
}

const ADD: GPUBlendComponent = { operation: "add", srcFactor: "one", dstFactor: "one" };
const sampleTypes = { float: "unfilterable-float", uint: "uint", sint: "sint" } as const;

/** The resolving shader takes a custom blend's WGSL as it is, and two of them might declare the same names. */
function canResolve({ targets }: State): boolean {
  const customs = targets.flatMap((target) => (target?.blend && "custom" in target.blend ? [target.blend.custom] : []));
  return customs.length <= 1 && customs.every(({ wgsl }) => wgsl !== undefined);
}

function createResolve(
  { device, counters }: Runtime,
  { fixed }: Shading,
  merge: Merge,
): Pick<ListPipelines, "resolve" | "resolveLayout"> {
  const { attachments, written, multisampled } = merge;
  const texture = (format: GPUTextureFormat): Partial<GPUBindGroupLayoutEntry> => ({
    texture: { sampleType: sampleTypes[formatInfo(format).numericClass], multisampled },
  });
  const uniform = { buffer: { type: "uniform" } } as const;
  const storage = { buffer: { type: "read-only-storage" } } as const;
  const entries = [uniform, storage, storage, uniform, texture(MASK_FORMAT)];
  written.forEach((index, position) => (entries[FIRST_COPY_BINDING + position] = texture(attachments[index]!.format)));
  const resolveLayout = device.createBindGroupLayout({
    entries: entries.map((entry, binding) => ({ ...entry, binding, visibility: GPUShaderStage.FRAGMENT })),
  });

  const module = device.createShaderModule({ code: resolveShader(merge) });
  const targets = attachments.map(
    (target, index) => target && { format: target.format, writeMask: written.includes(index) ? target.writeMask : 0 },
  );
  counters.pipelines++;
  const resolve = device.createRenderPipeline({
    label: "unfixed resolve",
    layout: device.createPipelineLayout({ bindGroupLayouts: [resolveLayout] }),
    vertex: { module, entryPoint: "unfixed_cover" },
    fragment: { module, entryPoint: "unfixed_resolve", targets },
    // The format alone tests nothing and writes nothing, and lets the draw join the caller's pass.
    depthStencil: fixed.depthStencil && {
      format: fixed.depthStencil.format,
      depthWriteEnabled: false,
      depthCompare: "always",
    },
    multisample: { count: fixed.multisample?.count },
  });
  return { resolve, resolveLayout };
}

function createMeasure(runtime: Runtime, { variant, fixed }: Shading, slot: Slot): Shading {
  const perSample = /@builtin\(sample_index\)|@interpolate\(\w+, sample\)/.test(variant.fragment.code);
  const fragment = { code: measureShader(slot, perSample), entryPoint: "measure" };
  const unused = listBuffers.slice(MEASURING_BUFFERS);
  const bindings = variant.bindings.filter((binding) => !unused.some(({ name }) => name === binding.name));
  const targets = [{ format: MASK_FORMAT, writeMask: 0 }] as const;
  return new Shading(runtime, { ...variant, fragment, bindings }, { ...fixed, targets, depthStencil: undefined });
}

function create(
  runtime: Runtime,
  { setup, shading }: LoweredDraw,
  indexFormat?: GPUIndexFormat,
): ListPipelines | undefined {
  const { pipeline, state } = setup.selection!;
  const { fixed, variant } = shading;
  // Only the hardware knows its own pattern of coverage.
  if (variant.draw.alphaToCoverage || !canResolve(state)) return undefined;

  const { group, binding } = pipeline.addedSlot;
  const options = {
    ...pipeline.pullingOptions(fixed.inputs, indexFormat),
    bindings: { group, binding: binding + listBuffers.length },
  };
  let [written, hasSecondSource] = [[] as number[], false];
  const lowered = lowerCaptured(pipeline.program, state, options, (...colors) => {
    [written, hasSecondSource] = colors;
    return captureShader(pipeline.addedSlot, written.length + Number(hasSecondSource));
  });
  if (!lowered) return undefined;
  const captured = { ...lowered, bindings: [...ownBindings(listBuffers, pipeline.addedSlot), ...lowered.bindings] };

  const targets = [{ format: MASK_FORMAT, blend: { color: ADD, alpha: ADD } }] as const;
  const capture = new Shading(runtime, captured, { ...fixed, targets });
  if (!withinLimits(capture, runtime.device.limits)) return undefined;

  const merged = checkState({ targets: state.targets, logicOp: state.logicOp }, []);
  const multisampled = (fixed.multisample?.count ?? 1) > 1;
  return {
    measure: createMeasure(runtime, capture, pipeline.addedSlot),
    capture,
    ...createResolve(runtime, shading, {
      state: merged,
      attachments: variant.targets,
      written,
      hasSecondSource,
      multisampled,
    }),
    written,
    nodeBytes: nodeBytes(written.length + Number(hasSecondSource)),
    chunkSize: Infinity,
  };
}

const longestPipelines = new WeakMap<Runtime, GPUComputePipeline>();

export function longestPipeline(runtime: Runtime): GPUComputePipeline {
  if (!longestPipelines.has(runtime)) {
    const { device, counters } = runtime;
    const compute = { module: device.createShaderModule({ code: longestShader }) };
    longestPipelines.set(
      runtime,
      device.createComputePipeline({ label: "unfixed longest lists", layout: "auto", compute }),
    );
    counters.pipelines++;
  }
  return longestPipelines.get(runtime)!;
}

/** Nothing if the draw cannot use lists. */
export const listPipelines = keptWithShading(create);
