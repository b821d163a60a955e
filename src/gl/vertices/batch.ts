// Vertices in the CPU's memory, with four floats for each attribute. Immediate mode and small array draws fill one
// batch and draw it when the state changes, and a display list keeps its own.
import { transformPoint } from "../state/matrix.ts";
import { Trie } from "../trie.ts";
import { Runs } from "./primitives.ts";
import { attributeBit, materialBit, Slot, SLOT_COUNT } from "./slots.ts";

/** How vertex buffers feed the slots. Equal ones are the same object, so it serves as a key. */
export interface VertexFormat {
  readonly buffers: readonly {
    readonly stride: number;
    readonly attributes: readonly {
      readonly slot: number;
      readonly format: GPUVertexFormat;
      readonly offset: number;
    }[];
  }[];
}

export interface Layout extends VertexFormat {
  /** The position comes first. */
  readonly slots: readonly number[];
  /** The floats of one vertex. */
  readonly size: number;
  /** The mask of the materials among the slots. */
  readonly materials: number;
}

const layouts = new Trie<Layout>();

/** Takes masks of `attributeBit` and of `materialBit`. */
export function layoutOf(attributes: number, materials: number): Layout {
  const node = layouts.at(materials).at(attributes | attributeBit(Slot.position));
  if (node.value) return node.value;
  const isWanted = (slot: number): unknown =>
    slot === Slot.position || attributeBit(slot) & attributes || materialBit(slot) & materials;
  const slots = Array.from({ length: SLOT_COUNT }, (_, slot) => slot).filter(isWanted);
  const floats = slots.map((slot, i) => ({ slot, format: "float32x4" as const, offset: 16 * i }));
  return (node.value = {
    slots,
    size: 4 * slots.length,
    materials,
    buffers: [{ stride: 16 * slots.length, attributes: floats }],
  });
}

export class Batch {
  layout: Layout;
  data: Float32Array;
  /** How many floats of `data` are used. */
  end = 0;
  readonly runs = new Runs();

  constructor(layout: Layout, capacity: number) {
    this.layout = layout;
    this.data = new Float32Array(capacity);
  }

  get count(): number {
    return (this.end / this.layout.size) | 0;
  }

  /** Makes room for some more vertices. */
  reserve(count: number): void {
    const needed = this.end + count * this.layout.size;
    if (needed <= this.data.length) return;
    const data = new Float32Array(Math.max(needed, 2 * this.data.length));
    data.set(this.data);
    this.data = data;
  }

  /** Adds a vertex, whose other attributes are in their slots of `values`. */
  add(values: Float32Array, x: number, y: number, z: number, w: number): void {
    const { slots, size } = this.layout;
    if (this.end + size > this.data.length) this.reserve(1);
    const { data } = this;
    let at = this.end;
    data[at] = x;
    data[at + 1] = y;
    data[at + 2] = z;
    data[at + 3] = w;
    for (let i = 1; i < slots.length; i++) {
      const from = 4 * slots[i];
      at += 4;
      data[at] = values[from];
      data[at + 1] = values[from + 1];
      data[at + 2] = values[from + 2];
      data[at + 3] = values[from + 3];
    }
    this.end += size;
  }

  /** Copies a vertex's attributes to their slots of `values`. */
  read(vertex: number, values: Float32Array): void {
    const { slots, size } = this.layout;
    for (let i = 0; i < size; i++) values[4 * slots[i >> 2] + (i & 3)] = this.data[vertex * size + i];
  }

  /** Multiplies the positions from vertex `start` on by a matrix. */
  transform(start: number, m: Float32Array): void {
    const { data, end } = this;
    for (let at = start * this.layout.size; at < end; at += this.layout.size) transformPoint(m, data, at);
  }

  /** Makes the vertices from `start` on a run. Those that complete no primitive are dropped. */
  endRun(mode: number, start: number): void {
    this.end = (start + this.runs.add(mode, start, this.count - start)) * this.layout.size;
  }
}
