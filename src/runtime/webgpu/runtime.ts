import type { Program } from "../../index.ts";
import { failField } from "../../internal.ts";
import { createCounters } from "../../draw/overlap/hints.ts";
import { methodNames, type DeviceOptions } from "./api.ts";
import { AtlasTextures } from "./bitmaps.ts";
import { Pool } from "../../base/pool.ts";
import type { ProgramData } from "./program-data.ts";
import { Scratch } from "./scratch.ts";
import type { Shading } from "./shading.ts";
import { timelineOf, type Timeline } from "./timeline.ts";

const MIB = 2 ** 20;
const defaultCaps = { listMemory: 128 * MIB, scratchMemory: 384 * MIB, maxPipelines: 512 };
const MAX_BIND_GROUPS = 4096;

function cap(options: DeviceOptions, name: keyof typeof defaultCaps): number {
  const value = options[name] ?? defaultCaps[name];
  return typeof value === "number" && value >= 0
    ? value
    : failField("options", name, `${value} is not a number from 0 up.`);
}

/** What the parts of one wrapped device share. */
export class Runtime {
  readonly device: GPUDevice;
  readonly native?: boolean;
  readonly listMemory: number;
  readonly counters = createCounters(methodNames);
  readonly timeline: Timeline;
  readonly scratch: Scratch;
  readonly atlas = new AtlasTextures(this);
  readonly programs = new WeakMap<Program, ProgramData>();
  readonly shadings: Pool<string, Shading>;
  /** Gives equal descriptions one identity. */
  readonly descriptions: Pool<string, object>;
  readonly bindGroups = new Pool<string, GPUBindGroup>(MAX_BIND_GROUPS);
  /** The textures that stand in for canvases. */
  readonly canvases = new Map<GPUCanvasContext, { destroy(): void }>();
  readonly #samplers = new Map<boolean, GPUSampler>();
  /** Why nothing more can be drawn. */
  #ended?: string;

  constructor(device: GPUDevice, options: DeviceOptions) {
    this.device = device;
    this.native = options.native;
    this.listMemory = Math.min(cap(options, "listMemory"), device.limits.maxStorageBufferBindingSize);
    this.scratch = new Scratch(device, cap(options, "scratchMemory"));
    this.shadings = new Pool(cap(options, "maxPipelines"));
    this.descriptions = new Pool(cap(options, "maxPipelines"));
    this.timeline = timelineOf(device);
    void device.lost.then(({ reason, message }) => {
      this.#ended ??= `The device was lost (${message || reason}). Request another, wrap it, and make its resources anew.`;
    });
  }

  checkAlive(): void {
    if (this.#ended) failField("device", "", this.#ended);
  }

  defaultSampler(compares: boolean): GPUSampler {
    if (!this.#samplers.has(compares)) {
      this.#samplers.set(compares, this.device.createSampler(compares ? { compare: "less-equal" } : {}));
    }
    return this.#samplers.get(compares)!;
  }

  /** Brings the pools within their caps. Nothing that is encoded and not yet submitted may use the scratch pool. */
  trim(capacity?: number): void {
    this.scratch.trim(capacity);
    this.bindGroups.trim(capacity);
    this.trimPipelines(capacity);
  }

  trimPipelines(capacity?: number): void {
    this.shadings.trim(capacity);
    this.descriptions.trim(capacity);
  }

  destroy(): void {
    this.timeline.hurry();
    this.#ended = "The wrapped device was destroyed.";
    this.atlas.clear();
    for (const canvas of this.canvases.values()) canvas.destroy();
    this.trim(0);
  }
}
