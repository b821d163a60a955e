// The indices of `glDrawElements`. What is learnt of a range of a static buffer is kept until the buffer is written.
import type { IndexArray } from "../../draw/primitives.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { KeptIndices } from "../draw/kept-indices.ts";

export interface Elements {
  readonly indices: IndexArray;
  readonly lowest: number;
  readonly highest: number;
  /** Set for a range that is likely to be drawn again. */
  readonly kept: KeptIndices | undefined;
}

const arrayTypes = new Map<
  number,
  (new (buffer: ArrayBufferLike, offset: number, length: number) => IndexArray) & { BYTES_PER_ELEMENT: number }
>([
  [GL.UNSIGNED_BYTE, Uint8Array],
  [GL.UNSIGNED_SHORT, Uint16Array],
  [GL.UNSIGNED_INT, Uint32Array],
]);

/** Past this many ranges of one buffer, the rest are not kept. */
const MOST_RANGES = 4096;

function scan(indices: IndexArray, kept: KeptIndices | undefined): Elements {
  let lowest = Infinity;
  let highest = 0;
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < lowest) lowest = indices[i];
    if (indices[i] > highest) highest = indices[i];
  }
  return { indices, lowest, highest, kept };
}

export function elementsAt(gl: Context, count: number, type: number, pointer: Pointer): Elements {
  const Type = arrayTypes.get(type) ?? invalidEnum(type, "a type of index");
  const length = count * Type.BYTES_PER_ELEMENT;
  const buffer = gl.arrays.bound.elements;
  buffer?.check(pointer.offset, length);
  const ranges = buffer?.usage === GL.STATIC_DRAW ? buffer.elementRanges(gl) : undefined;
  const known = ranges?.get(pointer.offset);
  if (known?.indices instanceof Type && known.indices.length === count) return known;

  const given = buffer ? buffer.range(pointer.offset, length, false) : pointer.bytes(length);
  const bytes = given.byteOffset % Type.BYTES_PER_ELEMENT === 0 ? given : given.slice();
  const isKept = ranges && !known && ranges.size < MOST_RANGES;
  const elements = scan(new Type(bytes.buffer, bytes.byteOffset, count), isKept ? new KeptIndices() : undefined);
  if (isKept) ranges.set(pointer.offset, elements);
  return elements;
}
