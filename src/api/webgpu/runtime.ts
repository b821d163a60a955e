// What the parts of one wrapped device share.

import { failField } from "../../base/error.ts";
import { WebGpuDevice } from "../../device/webgpu/backend.ts";
import { SharedParts } from "../../draw/drawer.ts";
import { createCounters } from "../../draw/overlap/hints.ts";
import type { Timeline } from "../../draw/timeline.ts";
import { Programs, type Compile, type WrappedProgram } from "../programs.ts";
import { methodNames, type DeviceOptions } from "./api.ts";
import type { KnownLayout } from "./layouts.ts";
import { timelineOf } from "./watched.ts";

function checkCaps(options: DeviceOptions): void {
  for (const name of ["listMemory", "scratchMemory", "maxPipelines"] as const) {
    const value = options[name] ?? 0;
    if (typeof value !== "number" || !(value >= 0)) failField("options", name, `${value} is not a number from 0 up.`);
  }
}

export class Runtime {
  readonly device: GPUDevice;
  readonly backend: WebGpuDevice;
  readonly drawer: SharedParts;
  readonly timeline: Timeline;
  readonly native: boolean | undefined;
  readonly counters = createCounters(methodNames);
  readonly programs: Programs;
  /** What "auto" stands for. */
  readonly autoLayouts = new WeakMap<WrappedProgram, readonly KnownLayout[]>();
  /** The textures that stand in for canvases. */
  readonly canvases = new Map<GPUCanvasContext, { destroy(): void }>();
  readonly largestStorage: number;
  /** Why nothing more can be drawn. */
  #ended?: string;

  constructor(device: GPUDevice, options: DeviceOptions, compile: Compile | undefined) {
    checkCaps(options);
    this.device = device;
    this.backend = new WebGpuDevice(device);
    this.timeline = timelineOf(device);
    this.drawer = new SharedParts(this.backend, { ...options, counters: this.counters }, this.timeline);
    this.native = options.native;
    this.programs = new Programs(compile);
    this.largestStorage = device.limits.maxStorageBufferBindingSize;
    void device.lost.then(({ reason, message }) => {
      this.#ended ??= `The device was lost (${message || reason}). Request another, wrap it, and make its resources anew.`;
    });
  }

  checkAlive(): void {
    if (this.#ended) failField("device", "", this.#ended);
  }

  destroy(): void {
    this.drawer.destroy();
    this.#ended = "The wrapped device was destroyed.";
    for (const canvas of this.canvases.values()) canvas.destroy();
  }
}
