// Feeds a large draw from its arrays. An array in a buffer is used where it is, one in the caller's memory is copied,
// and one in a format that devices lack is converted to floats.
import * as GL from "../api/enums.ts";
import type { Context } from "../context.ts";
import { Trie } from "../trie.ts";
import type { VertexArray } from "../vertices/arrays.ts";
import type { VertexFormat } from "../vertices/batch.ts";
import type { Elements } from "../vertices/elements.ts";
import { cornersOf, Runs } from "../vertices/primitives.ts";

/** WebGL2's largest stride, rounded down to a multiple of 4. */
const LARGEST_STRIDE = 252;
/** A draw whose indices span this many times its count copies less if it is gathered. */
const SPARSE = 8;
const floatFormats = ["float32", "float32x2", "float32x3", "float32x4"] as const;

/** The format of an array that every device can read as it lies. */
function nativeFormat({ scalar, size, isNormalized, step, buffer, offset }: VertexArray): GPUVertexFormat | undefined {
  if (step % 4 !== 0 || step > LARGEST_STRIDE || step < size * scalar.bytes || (buffer && offset % 4 !== 0))
    return undefined;
  if (scalar.type === GL.FLOAT) return floatFormats[size - 1];
  return scalar.type === GL.UNSIGNED_BYTE && size === 4 && isNormalized ? "unorm8x4" : undefined;
}

/** Arrays that are interleaved, and so share a vertex buffer. */
class Group {
  array!: VertexArray;
  isConverted = false;
  /** The bytes of the first vertex that the arrays cover. */
  start = 0;
  end = 0;

  open(array: VertexArray, isConverted: boolean): void {
    this.array = array;
    this.isConverted = isConverted;
    this.start = array.start;
    this.end = array.start + array.size * array.scalar.bytes;
  }

  join(array: VertexArray): boolean {
    const start = Math.min(this.start, array.start);
    const end = Math.max(this.end, array.start + array.size * array.scalar.bytes);
    const { view, step } = this.array;
    if (
      this.isConverted ||
      array.view !== view ||
      array.step !== step ||
      end - start > step ||
      (array.start - this.start) % 4 !== 0
    )
      return false;
    this.start = start;
    this.end = end;
    return true;
  }

  get stride(): number {
    return this.isConverted ? 16 : this.array.step;
  }

  get isCopied(): boolean {
    return this.isConverted || !this.array.buffer;
  }
}

export class ArrayFeed {
  readonly #gl: Context;
  readonly #formats = new Trie<VertexFormat>();
  readonly #runs = new Runs();
  readonly #groups: Group[] = [];
  #groupCount = 0;
  /** For each slot of the layout, the group that feeds it, or -1. */
  readonly #groupOf: number[] = [];

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Gives false, having drawn nothing, if the vertices are better gathered. */
  draw(mode: number, first: number, count: number, elements: Elements | undefined): boolean {
    const gl = this.#gl;
    gl.change(0);
    const { slots } = gl.renderer.prepare(cornersOf[mode], 0);
    const lowest = elements ? elements.lowest : first;
    const highest = elements ? elements.highest : first + count - 1;
    this.#group(slots, highest);
    // One vertex buffer is left for constant attributes.
    if (this.#groupCount === 0 || this.#groupCount >= gl.device.capabilities.limits.maxVertexBuffers) return false;

    let copies = false;
    for (let i = 0; i < this.#groupCount; i++) {
      // Writing a buffer may flush, so it comes before any room is taken in the stream.
      if (this.#groups[i].isCopied) copies = true;
      else this.#groups[i].array.buffer!.onDevice(gl);
    }
    if (copies && highest - lowest > SPARSE * count) return false;

    const base = copies ? lowest : 0;
    this.#runs.length = 0;
    if (this.#runs.add(mode, first, count) === 0) return true;
    for (let i = 0; i < this.#groupCount; i++) this.#bind(i, base, highest);
    gl.renderer.drawRuns(
      this.#formatOf(slots),
      this.#runs,
      -base,
      elements?.indices,
      base === 0 ? elements?.kept : undefined,
    );
    return true;
  }

  #group(slots: readonly number[], highest: number): void {
    this.#groupCount = 0;
    for (let i = 0; i < slots.length; i++) {
      const array = this.#gl.arrays.bound.feeding(slots[i]);
      this.#groupOf[i] = -1;
      if (!array) continue;
      array.reach(highest);
      const isConverted = !nativeFormat(array);
      let index = isConverted ? this.#groupCount : 0;
      while (index < this.#groupCount && !this.#groups[index].join(array)) index++;
      if (index === this.#groupCount) (this.#groups[this.#groupCount++] ??= new Group()).open(array, isConverted);
      this.#groupOf[i] = index;
    }
  }

  /** Sets a group's vertex buffer so that its vertex 0 is the arrays' element `base`. */
  #bind(index: number, base: number, highest: number): void {
    const { recorder } = this.#gl;
    const { array, start, end, stride, isCopied, isConverted } = this.#groups[index];
    if (!isCopied) return recorder.setVertexBuffer(index, array.buffer!.onDevice(this.#gl), start + base * stride);
    const stream = recorder.vertices;
    const at = stream.reserve((highest - base + 1) * stride, 4);
    if (isConverted)
      for (let vertex = base; vertex <= highest; vertex++)
        array.fetch(vertex, stream.f32, at / 4 + 4 * (vertex - base));
    else
      stream.u8.set(
        new Uint8Array(
          array.view.buffer,
          array.view.byteOffset + start + base * stride,
          (highest - base) * stride + end - start,
        ),
        at,
      );
    recorder.setVertexBuffer(index, stream.buffer, at);
  }

  #attribute(slots: readonly number[], i: number): { slot: number; format: GPUVertexFormat; offset: number } {
    const array = this.#gl.arrays.bound.feeding(slots[i])!;
    return {
      slot: slots[i],
      format: nativeFormat(array) ?? "float32x4",
      offset: array.start - this.#groups[this.#groupOf[i]].start,
    };
  }

  #formatOf(slots: readonly number[]): VertexFormat {
    let node = this.#formats;
    for (let i = 0; i < slots.length; i++) {
      if (this.#groupOf[i] < 0) continue;
      const { slot, format, offset } = this.#attribute(slots, i);
      node = node
        .at(format)
        .at(slot | (this.#groupOf[i] << 6) | (offset << 12) | (this.#groups[this.#groupOf[i]].stride << 20));
    }
    return (node.value ??= {
      buffers: this.#groups.slice(0, this.#groupCount).map(({ stride }, group) => ({
        stride,
        attributes: slots.flatMap((_, i) => (this.#groupOf[i] === group ? [this.#attribute(slots, i)] : [])),
      })),
    });
  }
}
