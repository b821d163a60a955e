import { resetCounters } from "../../draw/overlap/hints.ts";
import { forwardedCalls, type Device, type DeviceOptions, type RenderPipelineDescriptor } from "./api.ts";
import { configure } from "./canvas.ts";
import { Encoder } from "./encoder.ts";
import { createBindGroup, createGroupLayout, createPipelineLayout } from "./layouts.ts";
import { Pipeline } from "./pipeline.ts";
import { createQueue } from "./queue.ts";
import { createBuffer, createTexture, keepInOrder } from "./resources.ts";
import { Runtime } from "./runtime.ts";

/** Each of these lets hardware keep some state, or lets a shader or a format be used at all. */
const usefulFeatures: readonly GPUFeatureName[] = [
  "core-features-and-limits",
  "clip-distances",
  "dual-source-blending",
  "float32-blendable",
  "float32-filterable",
  "rg11b10ufloat-renderable",
  "shader-f16",
  "texture-formats-tier1",
];

/** Requests a device with the features that lowering can use, besides those that the descriptor asks for. */
export function requestDevice(adapter: GPUAdapter, descriptor: GPUDeviceDescriptor = {}): Promise<GPUDevice> {
  const available = usefulFeatures.filter((feature) => adapter.features.has(feature));
  const requiredFeatures = [...new Set([...available, ...(descriptor.requiredFeatures ?? [])])];
  return adapter.requestDevice({ ...descriptor, requiredFeatures });
}

type AnyPipelineDescriptor = RenderPipelineDescriptor | GPURenderPipelineDescriptor;

/** WebGPU's own descriptors have a module where ours have a program. */
const isPlain = (descriptor: AnyPipelineDescriptor): descriptor is GPURenderPipelineDescriptor =>
  !("program" in descriptor) && "module" in (descriptor.vertex ?? {});

/** Gives WebGPU's calls on a device, with pipelines that take a program and fixed-function state. */
export function wrapDevice(device: GPUDevice, options: DeviceOptions = {}): Device {
  const runtime = new Runtime(device, options);
  const { timeline, counters } = runtime;
  const forwarded = forwardedCalls.map((name) => [name, device[name].bind(device)]);

  function createRenderPipeline(descriptor: AnyPipelineDescriptor): Pipeline | GPURenderPipeline {
    runtime.checkAlive();
    if (isPlain(descriptor)) return device.createRenderPipeline(descriptor);
    const pipeline = new Pipeline(runtime, descriptor);
    pipeline.expectedShading.compile();
    runtime.trimPipelines();
    return pipeline;
  }

  async function createRenderPipelineAsync(descriptor: AnyPipelineDescriptor): Promise<Pipeline | GPURenderPipeline> {
    runtime.checkAlive();
    if (isPlain(descriptor)) return device.createRenderPipelineAsync(descriptor);
    const pipeline = new Pipeline(runtime, descriptor);
    runtime.trimPipelines();
    await pipeline.expectedShading.compileAsync();
    return pipeline;
  }

  return {
    ...(Object.fromEntries(forwarded) as Pick<GPUDevice, (typeof forwardedCalls)[number]>),
    device,
    features: device.features,
    limits: device.limits,
    lost: device.lost,
    queue: createQueue(runtime),
    counters,
    get scratchBytes() {
      return runtime.scratch.bytes;
    },
    createBuffer: (descriptor) => createBuffer(device, timeline, descriptor),
    createTexture: (descriptor) => createTexture(device, timeline, descriptor),
    createQuerySet: (descriptor) => keepInOrder(device.createQuerySet(descriptor), timeline),
    createBindGroup: (descriptor) => createBindGroup(device, descriptor),
    createBindGroupLayout: (descriptor) => createGroupLayout(device, descriptor).handle,
    createPipelineLayout: (descriptor) => createPipelineLayout(device, descriptor),
    createRenderPipeline: createRenderPipeline as Device["createRenderPipeline"],
    createRenderPipelineAsync: createRenderPipelineAsync as Device["createRenderPipelineAsync"],
    createCommandEncoder(descriptor) {
      runtime.checkAlive();
      return new Encoder(runtime, descriptor?.label);
    },
    configure: (context, configuration) => configure(runtime, context, configuration),
    resetCounters: () => resetCounters(counters),
    destroy: () => runtime.destroy(),
  };
}
