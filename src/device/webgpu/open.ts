// Gets a WebGPU device, and puts the device interface on it.

import { failField } from "../../base/error.ts";
import type { Device, OpenOptions } from "../device.ts";
import { WebGpuDevice } from "./backend.ts";

/** Each of these lets hardware keep some state, or lets a shader or a format be used at all. */
const usefulFeatures: readonly GPUFeatureName[] = [
  "core-features-and-limits",
  "clip-distances",
  "dual-source-blending",
  "float32-blendable",
  "float32-filterable",
  "rg11b10ufloat-renderable",
  "shader-f16",
  "texture-compression-bc",
  "texture-formats-tier1",
];

/** Requests a device with the features that lowering can use, besides those that the descriptor asks for. */
export function requestDevice(adapter: GPUAdapter, descriptor: GPUDeviceDescriptor = {}): Promise<GPUDevice> {
  const available = usefulFeatures.filter((feature) => adapter.features.has(feature));
  const requiredFeatures = [...new Set([...available, ...(descriptor.requiredFeatures ?? [])])];
  return adapter.requestDevice({ ...descriptor, requiredFeatures });
}

/** Lowering adds to what a program needs of these, so a device of our own has as much of each as its adapter. */
const raisedLimits = [
  "maxColorAttachmentBytesPerSample",
  "maxInterStageShaderVariables",
  "maxSampledTexturesPerShaderStage",
  "maxSamplersPerShaderStage",
  "maxStorageBuffersPerShaderStage",
  "maxVertexAttributes",
] as const;

export async function requestOwnDevice(): Promise<GPUDevice> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter();
  if (!adapter) failField("options", "backend", "WebGPU is not available here.");
  return requestDevice(adapter, {
    requiredLimits: Object.fromEntries(raisedLimits.map((name) => [name, adapter.limits[name]])),
  });
}

export function openOn(device: GPUDevice, { canvas, onLost }: OpenOptions, isOwned: boolean): Device {
  const context = canvas && (canvas as HTMLCanvasElement).getContext("webgpu");
  if (context === null) failField("options", "canvas", "It gives no WebGPU context. It may have one of another kind.");
  void device.lost.then(({ message, reason }) => onLost?.(message || reason));
  return new WebGpuDevice(device, context, isOwned);
}

/** The canvas is touched only once there is a device, so that it can still be given to WebGL2 if there is none. */
export const openDevice = async (options: OpenOptions): Promise<Device> =>
  openOn(options.device ?? (await requestOwnDevice()), options, !options.device);
