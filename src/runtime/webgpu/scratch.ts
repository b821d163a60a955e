import { formatInfo } from "../../internal.ts";
import type { Block } from "./arena.ts";
import { Pool } from "../../base/pool.ts";

export interface ScratchTexture {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
}

export interface Surface {
  readonly width: number;
  readonly height: number;
  readonly sampleCount: number;
}

const texelBytes = (format: GPUTextureFormat): number => Math.ceil(formatInfo(format).bits.reduce((a, b) => a + b) / 8);

/** Textures and buffers whose contents matter only within one submission. */
export class Scratch {
  readonly #device: GPUDevice;
  readonly #capacity: number;
  readonly #pool: Pool<string, ScratchTexture | GPUBuffer>;
  /** The latest buffer for each purpose. */
  readonly #storage = new Map<string, GPUBuffer>();
  /** The blocks that no command buffer holds. */
  readonly #blocks: Block[] = [];

  constructor(device: GPUDevice, capacity: number) {
    this.#device = device;
    this.#capacity = capacity;
    this.#pool = new Pool(capacity, (value) => this.#drop(value));
  }

  get bytes(): number {
    return this.#pool.cost + this.#blockBytes;
  }

  get #blockBytes(): number {
    return this.#blocks.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  texture(purpose: string, format: GPUTextureFormat, { width, height, sampleCount }: Surface): ScratchTexture {
    const create = (): ScratchTexture => {
      const { COPY_DST, TEXTURE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
      const usage = COPY_DST | TEXTURE_BINDING | RENDER_ATTACHMENT;
      const label = `unfixed ${purpose}`;
      const texture = this.#device.createTexture({ label, format, size: [width, height], sampleCount, usage });
      return { texture, view: texture.createView() };
    };
    const bytes = width * height * sampleCount * texelBytes(format);
    return this.#pool.get([purpose, format, width, height, sampleCount].join(), create, bytes) as ScratchTexture;
  }

  /** A purpose keeps its buffer until that is too small or is dropped. It grows in steps, but never past `limit`. */
  storage(purpose: string, bytes: number, limit = this.#device.limits.maxStorageBufferBindingSize): GPUBuffer {
    const step = 2 ** Math.max(Math.floor(Math.log2(bytes)) - 2, 8);
    const present = this.#storage.get(purpose)?.size ?? 0;
    const size = present >= bytes ? present : Math.min(Math.ceil(bytes / step) * step, limit - (limit % 4));
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const descriptor = { label: `unfixed ${purpose}`, size, usage: STORAGE | COPY_SRC | COPY_DST };
    const buffer = this.#pool.get(`${purpose},${size}`, () => this.#device.createBuffer(descriptor), size) as GPUBuffer;
    this.#storage.set(purpose, buffer);
    return buffer;
  }

  #drop(value: ScratchTexture | GPUBuffer): void {
    ("texture" in value ? value.texture : value).destroy();
    for (const [purpose, buffer] of this.#storage) if (buffer === value) this.#storage.delete(purpose);
  }

  takeBlock(size: number): Block {
    const index = this.#blocks.findLastIndex(({ bytes }) => bytes.length === size);
    if (index >= 0) return this.#blocks.splice(index, 1)[0];
    const { UNIFORM, VERTEX, INDEX, STORAGE, COPY_DST } = GPUBufferUsage;
    const usage = UNIFORM | VERTEX | INDEX | STORAGE | COPY_DST;
    return { buffer: this.#device.createBuffer({ label: "unfixed data", size, usage }), bytes: new Uint8Array(size) };
  }

  returnBlock(block: Block): void {
    this.#blocks.push(block);
  }

  /** Blocks may have an eighth of the capacity. */
  trim(capacity = this.#capacity): void {
    let blockBytes = this.#blockBytes;
    while (blockBytes > capacity / 8) {
      const { buffer, bytes } = this.#blocks.shift()!;
      blockBytes -= bytes.length;
      buffer.destroy();
    }
    this.#pool.trim(capacity - blockBytes);
  }
}
