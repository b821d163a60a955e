// Textures and buffers whose contents matter only until a batch has been played.

import type { Buffer, BufferDescriptor, Device, Target, Texture, TextureDescriptor } from "../device/device.ts";
import { formatInfo } from "../state/formats.ts";
import { Pool } from "../base/pool.ts";

/** A buffer, and the memory in which its contents are put together. */
export interface Chunk {
  readonly usage: BufferDescriptor["usage"];
  readonly buffer: Buffer;
  readonly u8: Uint8Array;
  readonly u16: Uint16Array;
  readonly u32: Uint32Array;
  readonly f32: Float32Array;
  readonly view: DataView;
  used: number;
  uploaded: number;
}

interface Surface {
  readonly texture: Texture;
  target?: Target;
}

export class Scratch {
  readonly #device: Device;
  readonly #capacity: number;
  readonly #surfaces: Pool<string, Surface>;
  /** The chunks that no batch holds. */
  readonly #chunks: Chunk[] = [];
  #chunkBytes = 0;

  constructor(device: Device, capacity: number) {
    this.#device = device;
    this.#capacity = capacity;
    this.#surfaces = new Pool(capacity, ({ texture, target }) => {
      if (target) device.destroy(target);
      device.destroy(texture);
    });
  }

  get bytes(): number {
    return this.#surfaces.cost + this.#chunkBytes;
  }

  #surface(purpose: string, descriptor: TextureDescriptor): Surface {
    const { format, width, height, sampleCount = 1 } = descriptor;
    const texelBytes = Math.ceil(formatInfo(format).bits.reduce((sum, bits) => sum + bits) / 8);
    return this.#surfaces.get(
      [purpose, format, width, height, sampleCount].join(),
      () => ({ texture: this.#device.createTexture(descriptor) }),
      width * height * sampleCount * texelBytes,
    );
  }

  texture(purpose: string, descriptor: TextureDescriptor): Texture {
    return this.#surface(purpose, descriptor).texture;
  }

  target(purpose: string, descriptor: TextureDescriptor): Required<Surface> {
    const surface = this.#surface(purpose, descriptor);
    const { texture } = surface;
    return { texture, target: (surface.target ??= this.#device.createTarget({ colors: [{ texture }] })) };
  }

  takeChunk(usage: Chunk["usage"], size: number): Chunk {
    for (let i = this.#chunks.length - 1; i >= 0; i--) {
      if (this.#chunks[i].usage !== usage || this.#chunks[i].u8.length !== size) continue;
      this.#chunkBytes -= size;
      return this.#chunks.splice(i, 1)[0];
    }
    const buffer = this.#device.createBuffer({ size, usage, streamed: true });
    const u8 = (buffer.contents = new Uint8Array(size));
    const data = u8.buffer;
    const [u16, u32, f32, view] = [
      new Uint16Array(data),
      new Uint32Array(data),
      new Float32Array(data),
      new DataView(data),
    ];
    return { usage, buffer, u8, u16, u32, f32, view, used: 0, uploaded: 0 };
  }

  returnChunk(chunk: Chunk): void {
    chunk.used = chunk.uploaded = 0;
    this.#chunks.push(chunk);
    this.#chunkBytes += chunk.u8.length;
  }

  /** Chunks may have an eighth of the capacity. */
  trim(capacity = this.#capacity): void {
    while (this.#chunkBytes > capacity / 8) {
      const { buffer, u8 } = this.#chunks.shift()!;
      this.#chunkBytes -= u8.length;
      this.#device.destroy(buffer);
    }
    this.#surfaces.trim(capacity - this.#chunkBytes);
  }
}
