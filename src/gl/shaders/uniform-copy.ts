// Keeps one uniform of a block equal to its source.
import type { Uniform, UniformBuffer } from "../../reflect/reflection.ts";
import type { Source } from "./state-uniforms.ts";

export class UniformCopy {
  /** The bits of `Dirty` after which it must be updated. */
  readonly dirty: number;
  readonly #values: Float32Array;
  readonly #refresh: Source["refresh"];
  /** Bits are copied, which serves integers too and finds a NaN equal to itself. */
  readonly #from: Int32Array;
  readonly #to: Int32Array;
  readonly #block: { version: number };
  readonly #rows: number;
  readonly #count: number;

  constructor({ dirty, values, refresh }: Source, { offset, rows, columns, length }: Uniform, block: UniformBuffer) {
    this.dirty = dirty;
    this.#values = values;
    this.#refresh = refresh;
    this.#from = new Int32Array(values.buffer, values.byteOffset, values.length);
    this.#to = new Int32Array(block.data, offset);
    this.#block = block;
    this.#rows = rows;
    this.#count = rows * columns * length;
  }

  /** The block's version grows only if something differs, so a block that is set to what it holds is not sent again. */
  update(): void {
    this.#refresh?.(this.#values);
    const from = this.#from;
    const to = this.#to;
    const rows = this.#rows;
    let differences = 0;
    // In std140, each column of a matrix and each element of an array starts four words after the last.
    for (let i = 0, at = 0; i < this.#count; i += rows, at += 4) {
      for (let row = 0; row < rows; row++) {
        differences |= to[at + row] ^ from[i + row];
        to[at + row] = from[i + row];
      }
    }
    if (differences) this.#block.version++;
  }
}
