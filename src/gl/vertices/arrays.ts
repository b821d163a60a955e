// The state of vertex arrays and of vertex array objects (OpenGL 2.1, section 2.8).
import * as GL from "../api/enums.ts";
import { invalidOperation } from "../api/errors.ts";
import type { Numbers, Pointer } from "../api/pointer.ts";
import { normalized, readScalar, scalarByLetter } from "../api/scalars.ts";
import { Names } from "../names.ts";
import type { BufferObject } from "./buffers.ts";
import { Slot } from "./slots.ts";

const NO_BYTES = new DataView(new ArrayBuffer(0));

export class VertexArray {
  enabled = false;
  size = 4;
  scalar = scalarByLetter.f;
  /** As it was given, so 0 for packed elements. */
  stride = 0;
  isNormalized = false;
  /** Its elements are at `offset` in a buffer, or else at `pointer`. */
  buffer: BufferObject | undefined;
  offset = 0;
  pointer: Pointer | undefined;

  /** Where its first element was when `reach` last looked. */
  view: DataView = NO_BYTES;
  start = 0;

  get step(): number {
    return this.stride || this.size * this.scalar.bytes;
  }

  /** Finds its bytes, and checks that they hold every element up to `last`. */
  reach(last: number): void {
    const length = last * this.step + this.size * this.scalar.bytes;
    const { buffer, pointer } = this;
    if (buffer) buffer.check(this.offset, length);
    else if (!pointer) invalidOperation("An enabled array has no pointer.");
    this.view = buffer ? buffer.view : pointer!.view(length);
    this.start = buffer ? this.offset : pointer!.start;
  }

  /** Reads an element that has been reached, as four numbers. */
  fetch(index: number, out: Numbers, at: number): void {
    const { view, size, scalar } = this;
    const from = this.start + index * this.step;
    if (scalar.type === GL.FLOAT) {
      out[at] = view.getFloat32(from, true);
      out[at + 1] = size > 1 ? view.getFloat32(from + 4, true) : 0;
      out[at + 2] = size > 2 ? view.getFloat32(from + 8, true) : 0;
      out[at + 3] = size > 3 ? view.getFloat32(from + 12, true) : 1;
      return;
    }
    for (let i = 0; i < size; i++) {
      const value = readScalar(view, from + i * scalar.bytes, scalar.type);
      out[at + i] = this.isNormalized ? normalized(value, scalar) : value;
    }
    for (let i = size; i < 4; i++) out[at + i] = i === 3 ? 1 : 0;
  }
}

const initialSizes: Record<number, number> = {
  [Slot.normal]: 3,
  [Slot.secondaryColor]: 3,
  [Slot.fogCoord]: 1,
  [Slot.index]: 1,
  [Slot.edgeFlag]: 1,
};

export class VertexArrayObject {
  readonly name: number;
  /** By slot. */
  readonly arrays = Array.from({ length: Slot.material }, (_, slot) =>
    Object.assign(new VertexArray(), { size: initialSizes[slot] ?? 4 }),
  );
  elements: BufferObject | undefined;

  constructor(name: number) {
    this.name = name;
  }

  /** The enabled array that feeds a slot. Generic attribute 0 takes the place of the position. */
  feeding(slot: number): VertexArray | undefined {
    const array = this.arrays[slot === Slot.position && this.arrays[Slot.generic].enabled ? Slot.generic : slot];
    return slot < Slot.material && array.enabled ? array : undefined;
  }

  /** An array whose buffer is deleted is left with no elements. */
  detach(buffer: BufferObject): void {
    for (const array of this.arrays) if (array.buffer === buffer) array.buffer = array.pointer = undefined;
  }
}

export class VertexArrays {
  readonly names = new Names<VertexArrayObject>();
  readonly initial = new VertexArrayObject(0);
  bound = this.initial;
  clientActiveUnit = 0;
  /** The first element and the count of `glLockArraysEXT`, which is only a hint. */
  locked = [0, 0];
}
