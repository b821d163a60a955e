// `unfixed/webgpu/core`: `wrapDevice` with no compiler behind it. It takes programs that are already made.

import type { Device, DeviceOptions } from "./api.ts";
import { createWrapper } from "./device.ts";

export { requestDevice } from "../../device/webgpu/open.ts";
export { loadProgram } from "../../program/load.ts";
export type { LoweredProgram } from "../../program/stored.ts";
export type {
  CanvasConfiguration,
  CanvasContext,
  CommandBuffer,
  CommandEncoder,
  Device,
  DeviceOptions,
  IndexFormat,
  Method,
  Queue,
  RenderPassEncoder,
  RenderPipeline,
  RenderPipelineDescriptor,
  VertexAttribute,
  VertexBufferLayout,
} from "./api.ts";
export type { Glyph, Raster } from "../../draw/bitmap.ts";
export type { Counters, OverlapHint } from "../../draw/overlap/hints.ts";
export type { Topology } from "../../draw/primitives.ts";

/** Gives WebGPU's calls on a device, with pipelines that take a program and fixed-function state. */
export const wrapDevice = (device: GPUDevice, options: DeviceOptions = {}): Device =>
  createWrapper(device, options, undefined);
