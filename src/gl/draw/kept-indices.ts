// Index buffers on the GPU for vertices that are drawn again and again.
import type { Buffer } from "../../device/device.ts";
import type { IndexArray } from "../../draw/primitives.ts";
import type { Context } from "../context.ts";
import { indexCount, writeIndices, type Patterns, type Runs } from "../vertices/primitives.ts";

export interface IndexList {
  readonly buffer: Buffer;
  readonly count: number;
}

export class KeptIndices {
  /** By the patterns of the first run, which tell both its mode and the order of its corners. */
  readonly #lists = new Map<unknown, IndexList>();

  listFor(gl: Context, runs: Runs, patterns: Patterns, elements: IndexArray | undefined): IndexList {
    const key = patterns[runs.modes[0]];
    let list = this.#lists.get(key);
    if (!list) {
      const indices = new Uint32Array(indexCount(runs));
      writeIndices(indices, 0, runs, patterns, elements, 0);
      list = { buffer: gl.device.createBuffer({ size: indices.byteLength, usage: "index" }), count: indices.length };
      gl.recorder.writeBuffer(list.buffer, 0, new Uint8Array(indices.buffer));
      this.#lists.set(key, list);
    }
    return list;
  }

  free(gl: Context): void {
    for (const { buffer } of this.#lists.values()) gl.recorder.destroy(buffer);
    this.#lists.clear();
  }
}
