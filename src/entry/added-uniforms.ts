// The uniform block that carries the numbers of the state, and of the draw, to a variant's code.
import { failField } from "../base/error.ts";
import { layoutOf, type Layout } from "../ir/layout.ts";
import { addMember, partCount, structType, type Type } from "../ir/types.ts";
import { scalarSlots, writeScalars, type ScalarSlot } from "../reflect/scalars.ts";
import type { State } from "../state/state.ts";
import type { RuntimeDrawInfo } from "./draft.ts";

export type UniformSource = (state: State, draw: RuntimeDrawInfo) => number | ArrayLike<number>;

export function checkedNumbers(value: number | ArrayLike<number>, count: number, field: string): ArrayLike<number> {
  const numbers = typeof value === "object" && value !== null ? value : [value];
  let valid = numbers.length === count;
  for (let i = 0; valid && i < count; i++) valid = Number.isFinite(numbers[i]);
  if (valid) return numbers;
  const expected = count === 1 ? "a finite number" : `${count} finite numbers`;
  return failField("state", field, `Expected ${expected}, not ${Array.from(numbers).join(", ")}.`);
}

/** The uniform block that lowering adds. It grows as passes ask, and is complete before any writer sees it. */
export class AddedUniforms {
  readonly #sources: { readonly field: string; readonly name: string; readonly numbers: UniformSource }[] = [];
  readonly type = structType("Unfixed", []);
  #layout: Layout | undefined;
  #slots: ScalarSlot[][] | undefined;

  /** Gives the member's position. `field` is where its numbers come from: a key of the state, or of the draw. */
  member(field: string, name: string, type: Type, numbers: UniformSource): number {
    const position = this.#sources.findIndex((source) => source.field === field && source.name === name);
    if (position >= 0) return position;
    const clashes = this.type.members.some((other) => other.name === name);
    addMember(this.type, { name: clashes ? `${field}_${name}` : name, type });
    return this.#sources.push({ field, name, numbers }) - 1;
  }

  /** In std140, an array of anything narrower than four components has gaps. */
  get hasPaddedArray(): boolean {
    return this.type.members.some(({ type }) => type.kind === "array" && partCount(type.element) !== 4);
  }

  get layout(): Layout {
    return (this.#layout ??= layoutOf(this.type, "std140"));
  }

  get #memberSlots(): ScalarSlot[][] {
    return (this.#slots ??= this.layout.members!.map(({ layout, offset }) => scalarSlots(layout, offset)));
  }

  /** Writes nothing unless the buffer and every number are good. */
  write(buffer: ArrayBufferLike | ArrayBufferView, state: State, draw: RuntimeDrawInfo): void {
    const { size } = this.layout;
    if (!(buffer?.byteLength >= size)) {
      failField("options", "buffer", `Expected an ArrayBuffer or a view of at least ${size} bytes.`);
    }
    const slots = this.#memberSlots;
    this.#sources.forEach(({ field, numbers }, i) => checkedNumbers(numbers(state, draw), slots[i].length, field));
    const view = ArrayBuffer.isView(buffer) ? new DataView(buffer.buffer, buffer.byteOffset) : new DataView(buffer);
    this.writeUnchecked(view, 0, state, draw);
  }

  writeUnchecked(view: DataView, start: number, state: State, draw: RuntimeDrawInfo): void {
    const slots = this.#memberSlots;
    for (let i = 0; i < slots.length; i++) {
      const numbers = this.#sources[i].numbers(state, draw);
      if (typeof numbers === "number") slots[i][0].store(view, start + slots[i][0].offset, numbers);
      else writeScalars(view, start, slots[i], numbers, 0);
    }
  }
}
