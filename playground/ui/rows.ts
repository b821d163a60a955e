// OpenGL reads a picture from the bottom row up, and a page shows it from the top down.
import { SIZE } from "../sketch.ts";

const ROW_BYTES = 4 * SIZE;

export function topRowFirst(pixels: Uint8Array) {
  const flipped = new Uint8Array(SIZE * ROW_BYTES);
  for (let row = 0; row < SIZE; row++)
    flipped.set(pixels.subarray(row * ROW_BYTES, (row + 1) * ROW_BYTES), (SIZE - 1 - row) * ROW_BYTES);
  return flipped;
}
