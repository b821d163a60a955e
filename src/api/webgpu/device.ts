// Puts the wrapped device together.

import { resetCounters } from "../../draw/overlap/hints.ts";
import type { Compile } from "../programs.ts";
import { forwardedCalls, type Device, type DeviceOptions, type RenderPipelineDescriptor } from "./api.ts";
import { configure } from "./canvas.ts";
import { Encoder } from "./encoder.ts";
import { createBindGroup, createGroupLayout, createPipelineLayout } from "./layouts.ts";
import { Pipeline } from "./pipeline.ts";
import { createQueue } from "./queue.ts";
import { createBuffer, createSampler, createTexture } from "./resources.ts";
import { Runtime } from "./runtime.ts";
import { watchDestroy } from "./watched.ts";

type AnyPipelineDescriptor = RenderPipelineDescriptor | GPURenderPipelineDescriptor;

/** WebGPU's own descriptors have a module where ours have a program. */
const isPlain = (descriptor: AnyPipelineDescriptor): descriptor is GPURenderPipelineDescriptor =>
  !("program" in descriptor) && "module" in (descriptor.vertex ?? {});

export function createWrapper(device: GPUDevice, options: DeviceOptions, compile: Compile | undefined): Device {
  const runtime = new Runtime(device, options, compile);
  const { timeline, counters } = runtime;
  const forwarded = forwardedCalls.map((name) => [name, device[name].bind(device)]);

  function createRenderPipeline(descriptor: AnyPipelineDescriptor): Pipeline | GPURenderPipeline {
    runtime.checkAlive();
    if (isPlain(descriptor)) return device.createRenderPipeline(descriptor);
    const pipeline = new Pipeline(runtime, descriptor);
    pipeline.expected.compileNow();
    return pipeline;
  }

  async function createRenderPipelineAsync(descriptor: AnyPipelineDescriptor): Promise<Pipeline | GPURenderPipeline> {
    runtime.checkAlive();
    if (isPlain(descriptor)) return device.createRenderPipelineAsync(descriptor);
    const pipeline = new Pipeline(runtime, descriptor);
    await pipeline.expected.compile();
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
      return runtime.drawer.scratchBytes;
    },
    createBuffer: (descriptor) => createBuffer(device, timeline, descriptor),
    createTexture: (descriptor) => createTexture(device, timeline, descriptor),
    createSampler: (descriptor) => createSampler(device, descriptor),
    createQuerySet: (descriptor) => watchDestroy(device.createQuerySet(descriptor), timeline),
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
