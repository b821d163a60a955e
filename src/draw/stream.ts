// Vertices, indices and uniforms that are written in place, and sent to the GPU in a few large writes.

import type { Buffer, Device } from "../device/device.ts";
import type { Stream } from "./api.ts";
import type { Chunk, Scratch } from "./scratch.ts";

const CHUNK_BYTES = { vertex: 2 ** 20, index: 2 ** 18, uniform: 2 ** 18 };
const NOTHING = new ArrayBuffer(0);

export const alignUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export class ChunkStream implements Stream {
  buffer!: Buffer;
  u8: Uint8Array = new Uint8Array(NOTHING);
  u16: Uint16Array = new Uint16Array(NOTHING);
  u32: Uint32Array = new Uint32Array(NOTHING);
  f32: Float32Array = new Float32Array(NOTHING);
  view: DataView = new DataView(NOTHING);
  /** The bytes of all its chunks. */
  size = 0;

  readonly #scratch: Scratch;
  readonly #usage: Chunk["usage"];
  readonly #chunkBytes: number;
  #chunks: Chunk[] = [];
  #last: Chunk | undefined;

  constructor(scratch: Scratch, usage: Chunk["usage"], chunkBytes = CHUNK_BYTES[usage]) {
    this.#chunkBytes = chunkBytes;
    this.#scratch = scratch;
    this.#usage = usage;
  }

  reserve(byteLength: number, alignment: number): number {
    let chunk = this.#last;
    let offset = chunk ? alignUp(chunk.used, alignment) : 0;
    if (!chunk || offset + byteLength > chunk.u8.length) {
      chunk = this.#open(byteLength);
      offset = 0;
    }
    chunk.used = offset + byteLength;
    return offset;
  }

  truncate(end: number): void {
    this.#last!.used = end;
  }

  #open(byteLength: number): Chunk {
    const size = Math.max(this.#chunkBytes, 2 ** Math.ceil(Math.log2(byteLength)));
    const chunk = this.#scratch.takeChunk(this.#usage, size);
    this.#chunks.push(chunk);
    this.size += size;
    return this.#continueIn(chunk);
  }

  #continueIn(chunk: Chunk): Chunk {
    this.#last = chunk;
    ({ buffer: this.buffer, u8: this.u8, u16: this.u16, u32: this.u32, f32: this.f32, view: this.view } = chunk);
    return chunk;
  }

  /** Makes another stream the holder of all that this one has. */
  moveTo(other: ChunkStream): void {
    if (!this.#last) return;
    const chunks = this.#chunks;
    this.#chunks = other.#chunks;
    other.#chunks = chunks;
    other.#continueIn(this.#last);
    this.#last = undefined;
    this.size = 0;
  }

  /** Sends what has been written since the last call. */
  upload(device: Device): void {
    for (let i = 0; i < this.#chunks.length; i++) {
      const chunk = this.#chunks[i];
      if (chunk.used <= chunk.uploaded) continue;
      chunk.used = alignUp(chunk.used, 4);
      device.writeBuffer(chunk.buffer, chunk.uploaded, chunk.u8.subarray(chunk.uploaded, chunk.used));
      chunk.uploaded = chunk.used;
    }
  }

  /** The next frame takes them in the same order, and so meets the same bind groups and vertex arrays. */
  release(): void {
    while (this.#chunks.length > 0) this.#scratch.returnChunk(this.#chunks.pop()!);
    this.#last = undefined;
    this.size = 0;
  }
}
