// A box of pixels in memory, and how the settings of `glPixelStore` lay one out (OpenGL 2.1, section 3.6.4).
import type { Encoding } from "./encodings.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export interface Box extends Size {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export const boxOf = (x: number, y: number, width: number, height: number, z = 0, depth = 1): Box => ({
  x,
  y,
  z,
  width,
  height,
  depth,
});

export const wholeOf = ({ width, height, depth }: Size): Box => boxOf(0, 0, width, height, 0, depth);

export const isEmpty = ({ width, height, depth }: Size): boolean => width <= 0 || height <= 0 || depth <= 0;

/** The part of `box` whose columns and rows lie in `bounds`. */
export function clipped(box: Box, bounds: Box): Box {
  const x = Math.max(box.x, bounds.x);
  const y = Math.max(box.y, bounds.y);
  const width = Math.min(box.x + box.width, bounds.x + bounds.width) - x;
  const height = Math.min(box.y + box.height, bounds.y + bounds.height) - y;
  return boxOf(x, y, Math.max(width, 0), Math.max(height, 0), box.z, box.depth);
}

export interface Store {
  readonly swapBytes: boolean;
  readonly lsbFirst: boolean;
  readonly rowLength: number;
  readonly imageHeight: number;
  readonly skipPixels: number;
  readonly skipRows: number;
  readonly skipImages: number;
  readonly alignment: number;
}

export interface Pixels extends Size {
  readonly encoding: Encoding;
  readonly bytes: Uint8Array;
  /** These three count bytes. A bitmap may start inside one. */
  readonly start: number;
  readonly rowStride: number;
  readonly imageStride: number;
  readonly swapBytes: boolean;
  readonly lsbFirst: boolean;
}

/**
 * `find` gives the memory, from the pointer to the end of the last pixel. Without settings the pixels are tightly packed,
 * and only a volume heeds those for images.
 */
export function layOut(
  encoding: Encoding,
  size: Size,
  find: (byteLength: number) => Uint8Array,
  store: Partial<Store> = {},
  isVolume = false,
): Pixels {
  const { width, height, depth } = size;
  const { alignment = 1, skipPixels = 0, skipRows = 0, skipImages = 0, swapBytes = false, lsbFirst = false } = store;
  const { pixelBytes } = encoding;
  const rowStride = Math.ceil(((store.rowLength || width) * pixelBytes) / alignment) * alignment;
  const imageStride = rowStride * ((isVolume && store.imageHeight) || height);
  const start = (isVolume ? skipImages * imageStride : 0) + skipRows * rowStride + skipPixels * pixelBytes;
  const end = start + (depth - 1) * imageStride + (height - 1) * rowStride + width * pixelBytes;
  const bytes = find(isEmpty(size) ? 0 : Math.ceil(end));
  return { width, height, depth, encoding, bytes, start, rowStride, imageStride, swapBytes, lsbFirst };
}

export const rowStart = (pixels: Pixels, y: number, z: number): number =>
  pixels.start + y * pixels.rowStride + z * pixels.imageStride;

/** Tightly packed, and zeros unless `bytes` is given. */
export const tightPixels = (encoding: Encoding, size: Size, bytes?: Uint8Array): Pixels =>
  layOut(encoding, size, (length) => bytes ?? new Uint8Array(length));

/** Shares its memory with the whole. */
export function partOf(whole: Pixels, { x, y, z, width, height, depth }: Box): Pixels {
  return { ...whole, width, height, depth, start: rowStart(whole, y, z) + x * whole.encoding.pixelBytes };
}

/** The same pixels, in memory of their own. */
export function copyOf(pixels: Pixels): Pixels {
  const skipped = Math.floor(pixels.start);
  return { ...pixels, bytes: pixels.bytes.slice(skipped), start: pixels.start - skipped };
}

/** The pixels whose centres lie in a box, which may have fractions and be mirrored. Its left and bottom edges count. */
export function coveredBy({ x, y, width, height }: Box): Box {
  const [left, right, bottom, top] = [
    x + Math.min(width, 0),
    x + Math.max(width, 0),
    y + Math.min(height, 0),
    y + Math.max(height, 0),
  ].map((edge) => Math.ceil(edge - 0.5));
  return boxOf(left, bottom, right - left, top - bottom);
}
