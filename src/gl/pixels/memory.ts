// Finds the pixels that a pointer means, in the caller's memory or in a pixel buffer, and checks that all are there.
import { invalidOperation, notNegative } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { Mode } from "../mode.ts";
import { pixelBytes } from "../vertices/buffers.ts";
import type { Encoding } from "./encodings.ts";
import { byteLengthOf, layOut, type Pixels, type Size } from "./pixels.ts";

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

/** Only a 3D image heeds the settings for images. */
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
  const store = gl.state[use];
  const layout = layOut(encoding, checkSize(size), isVolume ? store : { ...store, skipImages: 0, imageHeight: 0 });
  return { ...layout, bytes: pixelBytes(gl, use, pointer, byteLengthOf(layout)) };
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
  const skipped = Math.floor(pixels.start);
  return gl.mode & Mode.compiling
    ? { ...pixels, bytes: pixels.bytes.slice(skipped), start: pixels.start - skipped }
    : pixels;
}

/** Pixels to write. */
export const wantedPixels = (gl: Context, pointer: Pointer, encoding: Encoding, size: Size, isVolume = false): Pixels =>
  located(gl, "pack", pointer, encoding, size, isVolume);
