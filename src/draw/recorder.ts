// Records draws into passes and passes into a batch, and keeps writes and reads in order with them.

import type { Buffer, Clear, Image, IndexFormat, Rect, Target, Texture } from "../device/device.ts";
import type { State } from "../state/state.ts";
import type { Recorder } from "./api.ts";
import { GLYPH_VERTEX_FLOATS } from "./atlas.ts";
import type { Batch } from "./batch.ts";
import { rasterInput, type Glyph, type Point, type Raster } from "./bitmap.ts";
import { deepCopy } from "./copy.ts";
import { DrawState } from "./draw-state.ts";
import type { SharedParts } from "./drawer.ts";
import { indexBytes } from "./indices.ts";
import type { OverlapHint } from "./overlap/hints.ts";
import type { StatePipeline } from "./pipeline.ts";
import type { DrawRecord, IndirectCounts, PassCall, RecordedPass } from "./records.ts";
import { ChunkStream } from "./stream.ts";
import { sizedTarget } from "./uniforms.ts";

const FULL_COMMANDS = 8192;
const FULL_BYTES = 2 ** 24;
/** With more than this behind a read-back, they are finished without it, so that frames cannot pile up. */
const MOST_BATCHES_WAITING = 16;

const joinClears = (first: Clear, second: Clear): Clear => ({
  colors: Array.from(
    { length: Math.max(first.colors?.length ?? 0, second.colors?.length ?? 0) },
    (_, i) => second.colors?.[i] ?? first.colors?.[i],
  ),
  depth: second.depth ?? first.depth,
  stencil: second.stencil ?? first.stencil,
});

/** The methods that `Recorder` lacks are for adapters. */
export class BatchRecorder extends DrawState implements Recorder {
  readonly vertices: ChunkStream;
  readonly indices: ChunkStream;
  readonly #shared: SharedParts;
  readonly #hasBaseVertex: boolean;
  #pass: RecordedPass | undefined = undefined;
  #indexBuffer: Buffer | undefined = undefined;
  #indexFormat: IndexFormat = "uint16";
  /** In indices. */
  #indexStart = 0;
  #hint: OverlapHint | undefined = undefined;
  #isHintFresh = false;
  #numbersCopy: State | undefined = undefined;
  /** Bytes written since the last flush. A resource that was filled and then destroyed lives until the next. */
  #written = 0;

  constructor(shared: SharedParts) {
    super(shared.takeBatch());
    this.#shared = shared;
    this.#hasBaseVertex = shared.device.capabilities.baseVertex;
    this.vertices = new ChunkStream(shared.scratch, "vertex");
    this.indices = new ChunkStream(shared.scratch, "index");
  }

  get isFull(): boolean {
    const { commandCount, uniforms } = this.batch;
    const bytes = this.vertices.size + this.indices.size + uniforms.size + this.#written;
    return commandCount >= FULL_COMMANDS || bytes >= FULL_BYTES;
  }

  override reset(): void {
    super.reset();
    this.#indexBuffer = this.#hint = undefined;
  }

  setTarget(target: Target): void {
    if (target === this.target) return;
    this.target = target;
    this.#pass = undefined;
  }

  /** Starts a pass, which the device then gets even if nothing is drawn in it. */
  openPass(clear?: Clear): RecordedPass {
    const { batch } = this;
    const target = this.target!;
    for (let i = 0; i < target.textures.length; i++) target.textures[i].usedIn = batch.id;
    this.#pass = { target, clear, start: batch.commandCount, end: batch.commandCount, drawCount: 0, isPlain: true };
    batch.steps.push(this.#pass);
    this.forgetParts();
    return this.#pass;
  }

  clear(clear: Clear): void {
    const pass = this.#pass;
    if (!pass || pass.end > pass.start) this.openPass(clear);
    else pass.clear = pass.clear ? joinClears(pass.clear, clear) : clear;
  }

  override setNumbers(state: State | undefined): void {
    super.setNumbers(state);
    this.#numbersCopy = undefined;
  }

  setIndexBuffer(buffer: Buffer, format: IndexFormat, offset = 0): void {
    this.#indexBuffer = buffer;
    this.#indexFormat = format;
    this.#indexStart = offset === 0 ? 0 : offset / indexBytes[format];
  }

  setOverlap(hint: OverlapHint | undefined): void {
    this.#hint = hint;
    this.#isHintFresh = true;
  }

  draw(count: number, first: number, instanceCount = 1, firstInstance = 0): void {
    if (count > 0 && instanceCount > 0) this.#record(undefined, count, first, 0, instanceCount, firstInstance);
  }

  drawIndexed(count: number, first: number, baseVertex = 0, instanceCount = 1, firstInstance = 0): void {
    if (count <= 0 || instanceCount <= 0) return;
    this.#record(this.#indexBuffer, count, this.#indexStart + first, baseVertex, instanceCount, firstInstance);
  }

  drawIndirect(counts: IndirectCounts, isIndexed: boolean): void {
    this.#record(isIndexed ? this.#indexBuffer : undefined, 0, isIndexed ? this.#indexStart : 0, 0, 0, 0).native =
      counts;
  }

  #record(
    indexBuffer: Buffer | undefined,
    count: number,
    first: number,
    baseVertex: number,
    instanceCount: number,
    firstInstance: number,
  ): DrawRecord {
    const { batch } = this;
    const pass = this.#pass ?? this.openPass();
    const form = this.pipeline!.formFor(indexBuffer ? this.#indexFormat : undefined);
    const draw = batch.draws.take();
    this.fill(draw, form, baseVertex);
    if (indexBuffer) indexBuffer.usedIn = batch.id;
    draw.indexBuffer = indexBuffer;
    draw.indexFormat = this.#indexFormat;
    draw.first = first;
    draw.count = count;
    draw.baseVertex = baseVertex;
    draw.firstInstance = firstInstance;
    draw.instanceCount = instanceCount;
    draw.native = undefined;
    // A hint is about draws that read the target. It speaks for another only if it was given just for it.
    draw.hint = this.#isHintFresh ? this.#hint : undefined;
    this.#isHintFresh = false;
    if (
      !form.isPlain ||
      (baseVertex !== 0 && !this.#hasBaseVertex) ||
      (firstInstance !== 0 && form.addsFirstInstance)
    ) {
      pass.isPlain = false;
      if (form.destinations.length > 0) draw.hint = this.#hint;
      if (form.destinations.length > 0 || form.addsFirstInstance) {
        draw.numbers = this.numbers ? (this.#numbersCopy ??= deepCopy(this.numbers)) : this.pipeline!.state;
      }
    }
    batch.commands[batch.commandCount++] = draw;
    pass.end++;
    pass.drawCount++;
    return draw;
  }

  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point {
    const { atlas } = this.#shared;
    const { batch, vertexBuffers, vertexOffsets, constants } = this;
    const pipeline = this.pipeline as StatePipeline;
    const { forBitmaps } = pipeline;
    const { width, height } = sizedTarget(this.target!);
    const { batches, position } = atlas.glyphs.layOut(
      glyphs,
      raster,
      [width, height],
      forBitmaps.variant.draw.firstRowIsTop,
    );
    const pages = batches.map((each) => atlas.upload(each, batch));
    const slot = forBitmaps.bindings.findIndex(({ role, name }) => role === "texture" && name === "bitmap");

    const [x, y, viewWidth, viewHeight, near, far] = this.viewport;
    const [buffer, offset, bound, hint] = [vertexBuffers[0], vertexOffsets[0], this.resources[slot], this.#hint];
    try {
      this.swapConstants([]);
      for (const { name, location } of forBitmaps.formFor(undefined).inputs.constants) {
        this.setConstantAttribute(location, ...rasterInput(raster, name));
      }
      this.setPipeline(forBitmaps);
      this.setViewport(0, 0, Infinity, Infinity, 0, 1);
      batches.forEach(({ vertices, hint }, i) => {
        const stream = batch.ownVertices;
        const stride = 4 * GLYPH_VERTEX_FLOATS;
        const start = stream.reserve(vertices.byteLength, stride);
        stream.f32.set(vertices, start / 4);
        this.setVertexBuffer(0, stream.buffer);
        this.bind(slot, pages[i].view);
        this.setOverlap(hint);
        this.draw(vertices.length / GLYPH_VERTEX_FLOATS, start / stride);
      });
    } finally {
      this.swapConstants(constants);
      this.setPipeline(pipeline);
      this.setViewport(x, y, viewWidth, viewHeight, near, far);
      this.setVertexBuffer(0, buffer, offset);
      this.bind(slot, bound);
      this.#hint = hint;
    }
    return position;
  }

  /** Runs `call` inside the device's pass, between the draws before it and those after. */
  callInPass(call: PassCall): void {
    const pass = this.#pass ?? this.openPass();
    this.batch.commands[this.batch.commandCount++] = call;
    pass.end++;
  }

  /** Runs `call` between the device's passes. */
  call(call: () => void): void {
    this.#pass = undefined;
    this.batch.steps.push(call);
  }

  copyTexture(from: Image, region: Rect, to: Image, x: number, y: number): void {
    from.texture.usedIn = to.texture.usedIn = this.batch.id;
    this.call(() => this.#shared.device.copyTexture(from, region, to, x, y));
  }

  resolve(from: Texture, to: Image): void {
    from.usedIn = to.texture.usedIn = this.batch.id;
    this.call(() => this.#shared.device.resolve(from, to));
  }

  destroy(resource: Buffer | Texture | Target): void {
    this.batch.afterwards.push(() => this.#shared.device.destroy(resource));
  }

  /** A write goes ahead of the recorded work unless that uses the resource. */
  #write(resource: Buffer | Texture, given: Uint8Array, write: (bytes: Uint8Array) => void): void {
    const { timeline } = this.#shared;
    if (resource.usedIn === this.batch.id) this.flush();
    this.#written += given.length;
    if (timeline.isIdle) return write(given);
    const bytes = new Uint8Array(given);
    timeline.call(() => write(bytes));
  }

  writeBuffer(buffer: Buffer, offset: number, given: Uint8Array): void {
    this.#write(buffer, given, (bytes) => {
      if (buffer.usage === "index") (buffer.contents ??= new Uint8Array(buffer.size)).set(bytes, offset);
      this.#shared.device.writeBuffer(buffer, offset, bytes);
    });
  }

  writeTexture(to: Image, region: Rect, given: Uint8Array, layerCount?: number): void {
    this.#write(to.texture, given, (bytes) => this.#shared.device.writeTexture(to, region, bytes, layerCount));
  }

  read(from: Image, region: Rect): Promise<Uint8Array> {
    this.flush();
    return this.#shared.timeline.start(() => this.#shared.device.readTexture(from, region));
  }

  readNow(from: Image, region: Rect, into: Uint8Array): void {
    this.finish().submit(false);
    this.#shared.device.readTextureNow(from, region, into);
  }

  present(texture: Texture): void {
    this.call(() => this.#shared.device.present(texture));
    this.flush();
  }

  flush(): void {
    if (this.batch.isEmpty && !this.isFull && this.#shared.timeline.isIdle) return;
    this.finish().submit(this.#shared.batchesWaiting < MOST_BATCHES_WAITING);
  }

  /** Gives what has been recorded, for the caller to submit or to release, and starts anew. */
  finish(): Batch {
    const { batch } = this;
    this.vertices.moveTo(batch.vertices);
    this.indices.moveTo(batch.indices);
    this.batch = this.#shared.takeBatch();
    this.#pass = undefined;
    this.#written = 0;
    return batch;
  }
}
