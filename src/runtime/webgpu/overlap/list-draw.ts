import type { Rect } from "../../overlap.ts";
import type { BufferRange } from "../arena.ts";
import { initialSetup, type Draw, type LoweredDraw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import type { Shading } from "../shading.ts";
import { bytesOf } from "../snapshot.ts";
import type { ListPipelines } from "./list-pipelines.ts";
import { captureBuffers, MASK_FORMAT, MAX_NODES, PIXEL_WORDS, TALLY_WORDS } from "./list-shaders.ts";

/** Consecutive primitives that are captured and resolved together. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
}

/** What a chunk was measured to need. */
export interface Tally {
  readonly fragments: number;
  readonly layers: number;
  readonly region: Rect;
}

export const TALLY_BYTES = 4 * TALLY_WORDS;

export const pixelBytes = ([, , width, height]: Rect): number => TALLY_BYTES + 4 * PIXEL_WORDS * width * height;

export function readTally(data: ArrayBuffer, offset: number): Tally {
  const [fragments, layers, notLeft, notTop, right, bottom] = new Uint32Array(data, offset, TALLY_WORDS);
  return { fragments, layers, region: [~notLeft, ~notTop, right - ~notLeft, bottom - ~notTop] };
}

/** Encodes the steps of one draw's lists. */
export class ListDraw {
  readonly primitives: Primitives;
  readonly pipelines: ListPipelines;
  readonly #writer: PassWriter;
  readonly #reach: Rect;

  constructor(draw: LoweredDraw, pipelines: ListPipelines, writer: PassWriter) {
    this.primitives = new Primitives(draw);
    this.pipelines = pipelines;
    this.#writer = writer;
    this.#reach = writer.reach(draw);
  }

  /** The fragments that fit in the memory which the pixels leave. */
  get capacity(): number {
    const bytes = this.#writer.submission.runtime.listMemory - pixelBytes(this.#reach);
    return Math.min(Math.floor(bytes / this.pipelines.nodeBytes), MAX_NODES);
  }

  measure(chunk: Chunk, tallies: GPUBuffer, offset: number): void {
    const [, pixels] = this.#run(this.pipelines.measure, chunk, this.#reach, 0);
    this.#writer.submission.encoder.copyBufferToBuffer(pixels.buffer, 0, tallies, offset, TALLY_BYTES);
  }

  draw(chunk: Chunk, { fragments, region }: Tally): void {
    const writer = this.#writer;
    const { runtime, arena } = writer.submission;
    const { capture, resolve, resolveLayout, written } = this.pipelines;
    writer.copy(written, region);
    const lists = this.#run(capture, chunk, region, fragments);

    const { draw } = this.primitives;
    const constant = arena.add(bytesOf(new Float32Array(draw.setup.blendConstant)));
    const resources = [
      ...lists,
      constant,
      this.#mask,
      ...written.map((index) => writer.resources.destination(index).view),
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const groups = [{ handle: runtime.device.createBindGroup({ layout: resolveLayout, entries }) }];
    const setup = { ...initialSetup, plainPipeline: resolve, groups, scissor: region };
    writer.add({
      ...draw,
      setup,
      shading: undefined,
      indices: undefined,
      count: 3,
      first: 0,
      instances: 1,
      firstInstance: 0,
    });
  }

  get #mask(): GPUTextureView {
    const { submission, attachments } = this.#writer;
    return submission.runtime.scratch.texture("mask", MASK_FORMAT, attachments.surface).view;
  }

  /** Runs a chunk's fragments into fresh lists, and gives the buffers that hold them. */
  #run(shading: Shading, { start, end }: Chunk, region: Rect, capacity: number): BufferRange[] {
    const { submission, attachments } = this.#writer;
    const { scratch, listMemory } = submission.runtime;
    const { nodeBytes } = this.pipelines;
    const parts = this.primitives.slice(start, end);
    const { draw } = this.primitives;

    const pixels = scratch.storage("list heads", pixelBytes(this.#reach), pixelBytes(this.#reach));
    const nodes = scratch.storage("list nodes", Math.max(capacity, 1) * nodeBytes, listMemory - pixels.size);
    const verticesPerInstance = draw.count * shading.variant.draw.verticesPerVertex;
    const numbers = Uint32Array.of(
      region[0],
      region[1],
      region[2],
      capacity,
      parts[0].firstInstance,
      verticesPerInstance,
      0,
      0,
    );
    const lists = [submission.arena.add(bytesOf(numbers)), { buffer: pixels, offset: 0 }, { buffer: nodes, offset: 0 }];

    const named = new Map(draw.setup.named);
    captureBuffers.forEach(({ name }, i) => named.set(name, lists[i]));
    const setup = { ...draw.setup, named, scissor: region };
    const descriptor: GPURenderPassDescriptor = {
      label: capacity > 0 ? "unfixed capture" : "unfixed measure",
      colorAttachments: [{ view: this.#mask, loadOp: "clear", storeOp: "store" }],
      depthStencilAttachment: shading.fixed.depthStencil && attachments.stretch(false, false).depthStencilAttachment,
    };
    submission.encoder.clearBuffer(pixels, 0, pixelBytes(region));
    this.#writer.encodeAside(
      descriptor,
      parts.map((part): Draw => ({ ...part, setup, shading })),
    );
    return lists;
  }
}
