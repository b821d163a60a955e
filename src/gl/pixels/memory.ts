// Finds the pixels that a pointer means, in the caller's memory or in a pixel buffer, and checks that all are there.
import { invalidOperation, notNegative } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { Mode } from "../mode.ts";
import { pixelBytes } from "../vertices/buffers.ts";
import type { Encoding } from "./encodings.ts";
import { copyOf, layOut, type Pixels, type Size } from "./pixels.ts";

export function checkSize<T extends Size>(size: T): T {
  for (const side of ["width", "height", "depth"] as const) notNegative(size[side], side);
  return size;
}

/** Bytes to read, or nothing for a null pointer. A display list gets a copy. */
export function givenBytes(gl: Context, pointer: Pointer, length: number): Uint8Array | undefined {
  if (pointer.isNull && !gl.buffers.unpack) return undefined;
  const bytes = pixelBytes(gl, "unpack", pointer, length);
  return gl.mode & Mode.compiling ? bytes.slice() : bytes;
}

function located(
  gl: Context,
  use: "pack" | "unpack",
  pointer: Pointer,
  encoding: Encoding,
  size: Size,
  isVolume: boolean,
): Pixels {
  if (gl.buffers[use] && pointer.offset % encoding.Elements.BYTES_PER_ELEMENT)
    invalidOperation("The offset is not a multiple of the type's size.");
  return layOut(encoding, checkSize(size), (length) => pixelBytes(gl, use, pointer, length), gl.state[use], isVolume);
}

/** Pixels to read, or nothing for a null pointer. A display list gets a copy. */
export function givenPixels(
  gl: Context,
  pointer: Pointer,
  encoding: Encoding,
  size: Size,
  isVolume = false,
): Pixels | undefined {
  if (pointer.isNull && !gl.buffers.unpack) return undefined;
  const pixels = located(gl, "unpack", pointer, encoding, size, isVolume);
  return gl.mode & Mode.compiling ? copyOf(pixels) : pixels;
}

/** Pixels to write. */
export const wantedPixels = (gl: Context, pointer: Pointer, encoding: Encoding, size: Size, isVolume = false): Pixels =>
  located(gl, "pack", pointer, encoding, size, isVolume);
