// `unfixed/webgpu`: the wrapper, with the whole compiler behind it.

import { createProgram } from "../../index.ts";
import type { Device, DeviceOptions } from "./api.ts";
import { createWrapper } from "./device.ts";

export * from "./core.ts";

/** Gives WebGPU's calls on a device, with pipelines that take a program and fixed-function state. */
export function wrapDevice(device: GPUDevice, options: DeviceOptions = {}): Device {
  return createWrapper(device, options, createProgram);
}
