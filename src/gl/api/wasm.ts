// A caller with the wasm32 C calling convention: pointers are addresses in a memory that may grow or be shared.
import type { Caller, Loan } from "./caller.ts";
import * as GL from "./enums.ts";
import { hex, invalidOperation, raise } from "./errors.ts";
import { byte, decodeText, Pointer, type Numbers } from "./pointer.ts";
import { readScalar, scalarByLetter, writeScalar, type Scalar } from "./scalars.ts";

export interface WasmHost {
  /** A `WebAssembly.Memory`. It is first read by the first call, so it may be a getter. */
  readonly memory: { readonly buffer: ArrayBufferLike };
  /** Serves `glGetString` and `glMapBuffer`. */
  malloc(size: number): number;
  free(address: number): void;
}

export class WasmCaller implements Caller {
  readonly nothing = 0;
  readonly #host: WasmHost;
  readonly #texts = new Map<string, number>();
  /** Its length falls to 0 when the memory grows, where a view's would throw. */
  #bytes: Uint8Array = new Uint8Array(0);
  #view: DataView = new DataView(this.#bytes.buffer);

  constructor(host: WasmHost) {
    this.#host = host;
  }

  /** The whole memory, having checked that a range lies in it. */
  view(address: number, length: number): DataView {
    if (!(address + length <= this.#bytes.length) || address === 0) this.#lookAgain(address, length);
    return this.#view;
  }

  #lookAgain(address: number, length: number): void {
    this.#bytes = new Uint8Array(this.#host.memory.buffer);
    this.#view = new DataView(this.#bytes.buffer);
    if (address === 0 && length > 0) invalidOperation("A pointer is null.");
    if (!(address + length <= this.#bytes.length))
      invalidOperation(`${length} bytes at ${hex(address)} lie outside the memory.`);
  }

  /** The length of a C string. */
  lengthAt(address: number): number {
    this.#lookAgain(address, 1);
    const end = this.#bytes.indexOf(0, address);
    return end < 0 ? invalidOperation(`The string at ${hex(address)} has no end.`) : end - address;
  }

  pointer(scalar: Scalar): Pointer {
    return new Address(scalar, this);
  }

  text(text: string): number {
    if (!this.#texts.has(text)) this.#texts.set(text, this.#copyIn(new TextEncoder().encode(`${text}\0`)).start);
    return this.#texts.get(text)!;
  }

  lend(bytes: Uint8Array): Loan {
    const copy = this.#copyIn(bytes);
    return {
      value: copy.start,
      end: (isWritten) => {
        if (isWritten) bytes.set(copy.bytes(bytes.length));
        this.#host.free(copy.start);
      },
    };
  }

  #copyIn(bytes: Uint8Array): Pointer {
    const address = this.#host.malloc(Math.max(bytes.length, 1));
    if (!address) raise(GL.OUT_OF_MEMORY, `malloc gave no ${bytes.length} bytes.`);
    const pointer = this.pointer(byte).aim(address);
    pointer.bytes(bytes.length).set(bytes);
    return pointer;
  }
}

class Address extends Pointer {
  readonly #caller: WasmCaller;

  constructor(scalar: Scalar, caller: WasmCaller) {
    super(scalar);
    this.#caller = caller;
  }

  get value(): number {
    return this.start;
  }

  aim(value: unknown): this {
    this.start = (value as number) >>> 0;
    return this;
  }

  retain(old?: Pointer): Pointer {
    return (old instanceof Address && old.#caller === this.#caller ? old : new Address(this.scalar, this.#caller)).aim(
      this.start,
    );
  }

  plus(bytes: number): Pointer {
    return this.retain().aim(this.start + bytes);
  }

  view(length: number): DataView {
    return this.#caller.view(this.start, length);
  }

  readInto(target: Numbers, count: number, at = 0): void {
    const { bytes, type } = this.scalar;
    const view = this.view(count * bytes);
    const { start } = this;
    if (type === GL.FLOAT) for (let i = 0; i < count; i++) target[at + i] = view.getFloat32(start + 4 * i, true);
    else for (let i = 0; i < count; i++) target[at + i] = readScalar(view, start + i * bytes, type);
  }

  write(values: ArrayLike<number>, at = 0): void {
    const { scalar } = this;
    const view = this.view((at + values.length) * scalar.bytes);
    for (let i = 0; i < values.length; i++) writeScalar(view, this.start + (at + i) * scalar.bytes, scalar, values[i]);
  }

  text(length = -1): string {
    return decodeText(this.bytes(length < 0 ? this.#caller.lengthAt(this.start) : length));
  }

  #asAddresses(): Pointer {
    return new Address(scalarByLetter.u, this.#caller).aim(this.start);
  }

  pointers(count: number): Pointer[] {
    return this.#asAddresses()
      .read(count)
      .map((address) => new Address(byte, this.#caller).aim(address));
  }

  writePointer(value: unknown): void {
    this.#asAddresses().write([typeof value === "number" ? value : 0]);
  }
}
