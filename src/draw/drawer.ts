// The way into the drawing layer, and what the recorders of one device share.

import type { Device, Pipeline } from "../device/device.ts";
import {
  methodNames,
  type BlockSource,
  type Drawer,
  type DrawerOptions,
  type DrawPipelineDescriptor,
  type Method,
} from "./api.ts";
import { AtlasPages } from "./atlas-pages.ts";
import { Batch } from "./batch.ts";
import { createCounters, type Counters } from "./overlap/hints.ts";
import { StatePipeline } from "./pipeline.ts";
import { Pool } from "../base/pool.ts";
import { BatchRecorder } from "./recorder.ts";
import { Scratch } from "./scratch.ts";
import { Timeline } from "./timeline.ts";
import { StreamedBlock } from "./uniforms.ts";

const defaultOptions = { scratchMemory: 384 * 2 ** 20, maxPipelines: 512 };
const SPARE_BATCHES = 2;

export class SharedParts implements Drawer {
  readonly device: Device;
  readonly counters: Counters<Method>;
  readonly timeline: Timeline;
  readonly scratch: Scratch;
  readonly atlas: AtlasPages;
  /** By their shaders' text and their fixed state. */
  readonly pipelines: Pool<string, Pipeline>;
  /** How many have been submitted and not yet played. */
  batchesWaiting = 0;
  readonly #spareBatches: Batch[] = [];

  /** Drawers that feed one queue of the API's share a timeline. */
  constructor(device: Device, options: DrawerOptions, timeline = new Timeline()) {
    this.device = device;
    this.counters = options.counters ?? createCounters(methodNames);
    this.timeline = timeline;
    this.scratch = new Scratch(device, options.scratchMemory ?? defaultOptions.scratchMemory);
    this.atlas = new AtlasPages(device, timeline);
    this.pipelines = new Pool(options.maxPipelines ?? defaultOptions.maxPipelines);
    device.onCompile = () => this.counters.pipelines++;
  }

  get scratchBytes(): number {
    return this.scratch.bytes;
  }

  createPipeline(descriptor: DrawPipelineDescriptor): StatePipeline {
    return new StatePipeline(this, descriptor);
  }

  createBlock(source: BlockSource): StreamedBlock {
    return new StreamedBlock(source);
  }

  createRecorder(): BatchRecorder {
    return new BatchRecorder(this);
  }

  takeBatch(): Batch {
    return this.#spareBatches.pop() ?? new Batch(this);
  }

  recycle(batch: Batch): void {
    if (this.#spareBatches.length < SPARE_BATCHES) this.#spareBatches.push(batch);
    this.scratch.trim();
  }

  destroy(): void {
    this.timeline.hurry();
    this.atlas.clear();
    this.scratch.trim(0);
    this.pipelines.trim(0);
    this.device.close();
  }
}

export const createDrawer = (device: Device, options: DrawerOptions = {}): SharedParts =>
  new SharedParts(device, options);
