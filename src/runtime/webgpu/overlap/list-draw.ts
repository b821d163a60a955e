import type { Rect } from "../../../draw/overlap/hints.ts";
import type { BufferRange } from "../arena.ts";
import { initialSetup, type Draw, type LoweredDraw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import { bytesOf } from "../snapshot.ts";
import { longestPipeline, type ListPipelines } from "./list-pipelines.ts";
import { listBuffers, MASK_FORMAT, TILE_PIXELS, TILES_PER_WORKGROUP } from "./list-shaders.ts";
import { tileCount, tilesAcross, type Allotment } from "./list-tiles.ts";

/** Consecutive primitives that are captured and resolved together. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
}

/** Each pixel of each tile counts its fragments in a word. */
export const lengthBytes = (region: Rect): number => 4 * TILE_PIXELS * tileCount(region);

/** Encodes the steps of one draw's lists. */
export class ListDraw {
  readonly primitives: Primitives;
  readonly pipelines: ListPipelines;
  readonly reach: Rect;
  readonly #writer: PassWriter;

  constructor(draw: LoweredDraw, pipelines: ListPipelines, writer: PassWriter) {
    this.primitives = new Primitives(draw);
    this.pipelines = pipelines;
    this.reach = writer.reach(draw);
    this.#writer = writer;
  }

  /** The nodes that the pool holds. */
  get capacity(): number {
    return this.#writer.submission.runtime.listMemory / this.pipelines.nodeBytes;
  }

  get measurementBytes(): number {
    return 4 * tileCount(this.reach);
  }

  /** Puts the length of each tile's longest list in a buffer. */
  measure(chunk: Chunk, results: GPUBuffer, offset: number): void {
    const { runtime, encoder } = this.#writer.submission;
    const [, lengths] = this.#run(chunk);
    const size = this.measurementBytes;
    const longest = { buffer: runtime.scratch.storage("longest lists", size), size };

    const pipeline = longestPipeline(runtime);
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#bindGroup(pipeline.getBindGroupLayout(0), [lengths, longest]));
    pass.dispatchWorkgroups(Math.ceil(tileCount(this.reach) / TILES_PER_WORKGROUP));
    pass.end();
    encoder.copyBufferToBuffer(longest.buffer, 0, results, offset, size);
  }

  /** Captures a chunk, and adds the draw that resolves it to the caller's pass. */
  draw(chunk: Chunk, allotment: Allotment): void {
    const writer = this.#writer;
    const { resolve, resolveLayout, written } = this.pipelines;
    const { draw } = this.primitives;
    writer.copy(written, allotment.region);
    const [numbers, , starts, nodes] = this.#run(chunk, allotment);

    const constant = writer.submission.arena.add(bytesOf(new Float32Array(draw.setup.blendConstant)));
    const copies = written.map((index) => writer.resources.destination(index).view);
    const handle = this.#bindGroup(resolveLayout, [numbers, starts, nodes, constant, this.#mask, ...copies]);
    const setup = { ...initialSetup, plainPipeline: resolve, groups: [{ handle }], scissor: allotment.region };
    const oneTriangle = { indices: undefined, count: 3, first: 0, instances: 1, firstInstance: 0 };
    writer.add({ ...draw, setup, shading: undefined, ...oneTriangle });
  }

  #bindGroup(layout: GPUBindGroupLayout, resources: GPUBindingResource[]): GPUBindGroup {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return this.#writer.submission.runtime.device.createBindGroup({ layout, entries });
  }

  get #mask(): GPUTextureView {
    const { submission, attachments } = this.#writer;
    return submission.runtime.scratch.texture("mask", MASK_FORMAT, attachments.surface).view;
  }

  /** The `listBuffers` for one run, whose first instance is given. */
  #buffers(firstInstance: number, region: Rect, allotment?: Allotment): BufferRange[] {
    const { runtime, arena } = this.#writer.submission;
    const { count, shading } = this.primitives.draw;
    const { nodeBytes } = this.pipelines;
    const verticesPerInstance = count * shading.variant.draw.verticesPerVertex;
    // A uniform buffer is a multiple of four words.
    const numbers = Uint32Array.of(
      region[0],
      region[1],
      tilesAcross(region),
      firstInstance,
      verticesPerInstance,
      0,
      0,
      0,
    );
    const lengths = runtime.scratch.storage("list lengths", lengthBytes(this.reach));
    const forCounting = [arena.add(bytesOf(numbers)), { buffer: lengths, offset: 0 }];
    if (!allotment) return forCounting;
    const nodes = runtime.scratch.storage("list nodes", allotment.nodes * nodeBytes, runtime.listMemory);
    return [...forCounting, arena.add(bytesOf(allotment.starts)), { buffer: nodes, offset: 0 }];
  }

  /** Runs a chunk's fragments, and gives the `listBuffers`. Without an allotment they are only counted. */
  #run({ start, end }: Chunk, allotment?: Allotment): BufferRange[] {
    const { submission, attachments } = this.#writer;
    const region = allotment?.region ?? this.reach;
    const parts = this.primitives.slice(start, end);
    const buffers = this.#buffers(parts[0].firstInstance, region, allotment);
    submission.encoder.clearBuffer(buffers[1].buffer, 0, lengthBytes(region));

    const named = new Map(parts[0].setup.named);
    buffers.forEach((buffer, i) => named.set(listBuffers[i].name, buffer));
    const setup = { ...parts[0].setup, named, scissor: region };
    const shading = allotment ? this.pipelines.capture : this.pipelines.measure;
    const descriptor: GPURenderPassDescriptor = {
      label: allotment ? "unfixed capture" : "unfixed measure",
      colorAttachments: [{ view: this.#mask, loadOp: allotment ? "clear" : "load", storeOp: "store" }],
      depthStencilAttachment: allotment && attachments.stretch(false, false).depthStencilAttachment,
    };
    this.#writer.encodeAside(
      descriptor,
      parts.map((part): Draw => ({ ...part, setup, shading })),
    );
    return buffers;
  }
}
