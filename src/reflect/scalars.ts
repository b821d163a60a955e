// Writes numbers into a buffer, at the places that a layout gives them.
import type { Layout } from "../ir/layout.ts";
import { partCount, type PlainType, type Scalar } from "../ir/types.ts";
import { halfToBits } from "../ir/values.ts";

type Store = (view: DataView, offset: number, value: number) => void;

/** Where one scalar of a value lies, from the value's start. */
export interface ScalarSlot {
  readonly offset: number;
  readonly store: Store;
}

const storeFloat: Store = (view, offset, value) => view.setFloat32(offset, value, true);

const stores: Partial<Record<Scalar, Store>> = {
  f32: storeFloat,
  f16: (view, offset, value) => view.setUint16(offset, halfToBits(value), true),
  i32: (view, offset, value) => view.setInt32(offset, value, true),
  u32: (view, offset, value) => view.setUint32(offset, value, true),
  bool: (view, offset, value) => view.setUint32(offset, value ? 1 : 0, true),
};

/** A value's scalars in the order that the source lists them: members, elements, then columns. */
export function scalarSlots(layout: Layout, start = 0, slots: ScalarSlot[] = []): ScalarSlot[] {
  const { type, members, element, stride, rowMajor } = layout;
  if (members) {
    for (const member of members) scalarSlots(member.layout, start + member.offset, slots);
  } else if (type.kind === "array") {
    for (let i = 0; i < type.length; i++) scalarSlots(element!, start + i * stride, slots);
  } else {
    const { scalar } = type as PlainType;
    const bytes = scalar === "f16" ? 2 : 4;
    const [columns, rows] = type.kind === "matrix" ? [type.columns, type.rows] : [1, partCount(type) || 1];
    const [across, down] = rowMajor ? [bytes, stride] : [stride, bytes];
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++)
        slots.push({ offset: start + column * across + row * down, store: stores[scalar]! });
    }
  }
  return slots;
}

/** Writes one number to each slot, starting with `numbers[first]`. */
export function writeScalars(
  view: DataView,
  start: number,
  slots: readonly ScalarSlot[],
  numbers: ArrayLike<number>,
  first: number,
): void {
  for (let i = 0; i < slots.length; i++) {
    const { offset, store } = slots[i];
    // Nearly all are floats, and the engine can inline a call that always goes to one function.
    if (store === storeFloat) storeFloat(view, start + offset, numbers[first + i]);
    else store(view, start + offset, numbers[first + i]);
  }
}
