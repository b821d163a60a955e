import { alignUp } from "./resources.ts";
import type { Runtime } from "./runtime.ts";

const BLOCK_BYTES = 256 * 1024;

/** The strictest alignment that a device may ask of a binding's offset. */
export const BINDING_ALIGNMENT = 256;

/** A GPU buffer, and the memory in which its contents are put together. */
export interface Block {
  readonly buffer: GPUBuffer;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export interface BufferRange {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size?: number;
}

/** The uniforms, vertices and indices that the runtime itself supplies to one command buffer. */
export class Arena {
  readonly #runtime: Runtime;
  readonly #filled: { readonly block: Block; used: number; uploaded: number }[] = [];

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  add(data: Uint8Array): BufferRange {
    const size = alignUp(data.length, 4);
    let last = this.#filled.at(-1);
    if (!last || last.used + size > last.block.bytes.length) {
      const block = this.#runtime.scratch.takeBlock(Math.max(BLOCK_BYTES, 2 ** Math.ceil(Math.log2(size))));
      this.#filled.push((last = { block, used: 0, uploaded: 0 }));
    }
    const offset = last.used;
    last.block.bytes.set(data, offset);
    last.used += alignUp(size, BINDING_ALIGNMENT);
    return { buffer: last.block.buffer, offset, size };
  }

  holds(buffer: GPUBuffer): boolean {
    return this.#filled.some(({ block }) => block.buffer === buffer);
  }

  upload(): void {
    for (const filled of this.#filled) {
      const { block, used, uploaded } = filled;
      if (used === uploaded) continue;
      this.#runtime.device.queue.writeBuffer(block.buffer, uploaded, block.bytes, uploaded, used - uploaded);
      filled.uploaded = used;
    }
  }

  /** The queue orders writes after submissions, so a block can be filled again as soon as it is submitted. */
  release(): void {
    for (const { block } of this.#filled.splice(0)) this.#runtime.scratch.returnBlock(block);
  }
}
