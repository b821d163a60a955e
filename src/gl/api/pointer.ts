// A pointer argument, whoever calls: JavaScript gives an array, and wasm an address. Every access is checked.
import { invalidOperation } from "./errors.ts";
import { scalarByLetter, type Scalar } from "./scalars.ts";

export interface Numbers {
  [index: number]: number;
  readonly length: number;
}

/** An entry point reuses its pointers, so a command that keeps one must `retain` it. */
export abstract class Pointer {
  /** What it points to. Booleans, characters and void are unsigned bytes. */
  readonly scalar: Scalar;
  /** Where its first byte is in `view()`. */
  start = 0;

  constructor(scalar: Scalar) {
    this.scalar = scalar;
  }

  /** What the caller gave. */
  abstract get value(): unknown;
  /** Takes the caller's argument. */
  abstract aim(value: unknown): this;
  /** A pointer to the same place, which outlives the call. It may be `old`, aimed anew. */
  abstract retain(old?: Pointer): Pointer;
  /** A pointer to some bytes further on. */
  abstract plus(bytes: number): Pointer;
  /** The memory that it points into, having checked that `length` bytes lie there from `start`. */
  abstract view(length: number): DataView;
  abstract readInto(target: Numbers, count: number, at?: number): void;
  /** Stores numbers as the pointer's type, from element `at`. */
  abstract write(values: ArrayLike<number>, at?: number): void;
  /** A string of `length` bytes, or up to its terminator if that is negative. */
  abstract text(length?: number): string;
  /** Follows a pointer to pointers. */
  abstract pointers(count: number): Pointer[];
  /** Stores what another pointer's `value` was. */
  abstract writePointer(value: unknown): void;

  get isNull(): boolean {
    return !this.value;
  }

  /** The argument as a place in a bound buffer. */
  get offset(): number {
    const value = this.value ?? 0;
    return typeof value === "number" ? value >>> 0 : invalidOperation("A buffer is bound, so this must be an offset.");
  }

  read(count: number): number[] {
    const values: number[] = [];
    this.readInto(values, count);
    return values;
  }

  /** The caller's own bytes, to read or write during this call. */
  bytes(length: number): Uint8Array {
    const view = this.view(length);
    return new Uint8Array(view.buffer, view.byteOffset + this.start, length);
  }

  /** The strings of `glShaderSource`. */
  texts(count: number, lengths: Pointer): string[] {
    const sizes = lengths.isNull ? [] : lengths.read(count);
    return this.pointers(count).map((pointer, i) => pointer.text(sizes[i]));
  }

  /** Stores as much of a string as `size` bytes hold with a terminator, and gives `length` its length. */
  writeText(text: string, size: number, length?: Pointer): void {
    const bytes = new TextEncoder().encode(text).subarray(0, Math.max(size - 1, 0));
    if (size > 0) this.write([...bytes, 0]);
    if (length && !length.isNull) length.write([bytes.length]);
  }

  /** A pointer to a copy of the first elements, for a display list. */
  copy(count: number): Pointer {
    return new ArrayPointer(this.scalar).aim(this.read(count));
  }
}

export const byte = scalarByLetter.B;

export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.slice());

function tooShort(needed: number, found: number, unit: string): never {
  invalidOperation(`The call needs ${needed} ${unit} at a pointer, which has ${found}.`);
}

export class ArrayPointer extends Pointer {
  #value: unknown;
  #view: DataView | undefined;

  get value(): unknown {
    return this.#value;
  }

  aim(value: unknown): this {
    if (value !== this.#value) this.#view = undefined;
    this.#value = value;
    return this;
  }

  retain(old?: Pointer): Pointer {
    return (old instanceof ArrayPointer ? old : new ArrayPointer(this.scalar)).aim(this.#value);
  }

  plus(bytes: number): Pointer {
    if (typeof this.#value !== "object" || this.isNull) return this.retain().aim(this.offset + bytes);
    return this.retain().aim(this.bytes(this.view(bytes).byteLength).subarray(bytes));
  }

  view(length: number): DataView {
    const value = this.#value;
    const isBytes = ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
    const found = isBytes ? value.byteLength : 0;
    if (!(length <= found)) tooShort(length, found, "bytes of a typed array");
    if (!isBytes || found === 0) return new DataView(new ArrayBuffer(0));
    if (this.#view?.byteLength === found) return this.#view;
    return (this.#view =
      value instanceof ArrayBuffer ? new DataView(value) : new DataView(value.buffer, value.byteOffset, found));
  }

  #elements<T>(count: number): T[] {
    const found = (typeof this.#value === "object" && (this.#value as T[] | null)?.length) || 0;
    return count <= found ? (this.#value as T[]) : tooShort(count, found, "elements");
  }

  readInto(target: Numbers, count: number, at = 0): void {
    const elements = this.#elements<number>(count);
    for (let i = 0; i < count; i++) target[at + i] = Number(elements[i]);
  }

  write(values: ArrayLike<number>, at = 0): void {
    const elements = this.#elements<number>(at + values.length);
    for (let i = 0; i < values.length; i++) elements[at + i] = values[i];
  }

  text(length = -1): string {
    if (typeof this.#value === "string") return length < 0 ? this.#value : this.#value.slice(0, length);
    const bytes = this.bytes(length < 0 ? this.view(1).byteLength : length);
    return decodeText(length < 0 && bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);
  }

  pointers(count: number): Pointer[] {
    const elements = typeof this.#value === "string" && count === 1 ? [this.#value] : this.#elements<unknown>(count);
    return Array.from({ length: count }, (_, i) => new ArrayPointer(byte).aim(elements[i]));
  }

  writePointer(value: unknown): void {
    this.#elements<unknown>(1)[0] = value ?? 0;
  }
}
