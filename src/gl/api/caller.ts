// What differs between the two kinds of caller: how pointers come in, and how strings and mapped buffers go out.
import { ArrayPointer, type Pointer } from "./pointer.ts";
import type { Scalar } from "./scalars.ts";

/** A buffer's bytes, lent to the caller. */
export interface Loan {
  /** What `glMapBuffer` returns. */
  readonly value: unknown;
  /** Takes back what the caller wrote, if `isWritten`, and frees its copy. */
  end(isWritten: boolean): void;
}

export interface Caller {
  pointer(scalar: Scalar): Pointer;
  /** A string that lasts as long as the context. */
  text(text: string): unknown;
  lend(bytes: Uint8Array): Loan;
  /** What a call that fails gives for a pointer. */
  readonly nothing: unknown;
}

export const javaScriptCaller: Caller = {
  pointer: (scalar) => new ArrayPointer(scalar),
  text: (text) => text,
  lend: (bytes) => ({ value: bytes, end() {} }),
  nothing: null,
};
