// Converts pixels from any encoding and layout to any other, a row at a time.
import * as GL from "../api/enums.ts";
import { clamp } from "../api/scalars.ts";
import type { Encoding } from "./encodings.ts";
import { isEmpty, rowStart, tightPixels, type Pixels } from "./pixels.ts";

/** For each lane, the lane that it is taken from, or `ZERO` or `ONE`. */
export type Swizzle = readonly number[];

export const ZERO = 4;
export const ONE = 5;
export const unswizzled: Swizzle = [0, 1, 2, 3];

export interface Conversion {
  /** Changes a row, which has four lanes for each pixel. */
  readonly step?: ((row: Float64Array) => void) | undefined;
  /** Comes after the step. */
  readonly swizzle?: Swizzle;
}

/** Which component, if any, each lane of a decoded pixel comes from. */
function sourcesOf({ components, isLuminance }: Encoding): Swizzle {
  return unswizzled.map((lane) => {
    const found = components.findIndex((component) => component.lane === (isLuminance && lane < 3 ? 0 : lane));
    return found >= 0 ? found : lane === 3 ? ONE : ZERO;
  });
}

/** Moves one row between memory and an array of doubles, so that the loops above it see only one kind of array. */
class RowAccess {
  readonly elements: Float64Array;
  readonly #pixels: Pixels;
  readonly #bytes: Uint8Array;
  readonly #typed: InstanceType<Encoding["Elements"]>;

  constructor(pixels: Pixels) {
    const bytes = new Uint8Array(pixels.width * Math.ceil(pixels.encoding.pixelBytes));
    this.#pixels = pixels;
    this.#bytes = bytes;
    this.#typed = new pixels.encoding.Elements(bytes.buffer);
    this.elements = new Float64Array(this.#typed.length);
  }

  #swap(): void {
    const size = this.#pixels.encoding.Elements.BYTES_PER_ELEMENT;
    for (let i = 0; this.#pixels.swapBytes && i < this.#bytes.length; i += size)
      this.#bytes.subarray(i, i + size).reverse();
  }

  /** Which bit of its byte a bitmap's pixel is. */
  #bitAt(place: number): number {
    return this.#pixels.lsbFirst ? (place % 1) * 8 : 7 - (place % 1) * 8;
  }

  read(start: number): void {
    const { bytes, encoding } = this.#pixels;
    if (encoding.type === GL.BITMAP) {
      return this.elements.forEach(
        (_, x, all) => (all[x] = (bytes[Math.floor(start + x / 8)] >> this.#bitAt(start + x / 8)) & 1),
      );
    }
    this.#bytes.set(bytes.subarray(start, start + this.#bytes.length));
    this.#swap();
    this.elements.set(this.#typed);
  }

  write(start: number): void {
    const { bytes, encoding } = this.#pixels;
    if (encoding.type === GL.BITMAP) {
      return this.elements.forEach((value, x) => {
        const [at, bit] = [Math.floor(start + x / 8), this.#bitAt(start + x / 8)];
        bytes[at] = (bytes[at] & ~(1 << bit)) | (value << bit);
      });
    }
    this.#typed.set(this.elements);
    this.#swap();
    bytes.set(this.#bytes, start);
  }
}

function decodeRow(
  elements: Float64Array,
  { components, isPacked }: Encoding,
  sources: Swizzle,
  row: Float64Array,
): void {
  const stride = isPacked ? 1 : components.length;
  sources.forEach((source, lane) => {
    if (source >= ZERO) for (let i = lane; i < row.length; i += 4) row[i] = source - ZERO;
    if (source >= ZERO) return;
    const { largest, shift, isIndex } = components[source];
    const divisor = isIndex ? 1 : largest;
    for (let i = lane, at = isPacked ? 0 : source; i < row.length; i += 4, at += stride) {
      row[i] = (isPacked ? (elements[at] >>> shift) & largest : elements[at]) / divisor;
    }
  });
}

function encodeRow(
  row: Float64Array,
  { components, isPacked, type }: Encoding,
  swizzle: Swizzle,
  elements: Float64Array,
): void {
  const stride = isPacked ? 1 : components.length;
  elements.fill(0);
  components.forEach(({ lane, largest, shift, isIndex }, index) => {
    const source = swizzle[lane];
    const factor = isPacked ? 2 ** shift : 1;
    for (let i = source, at = isPacked ? 0 : index; at < elements.length; i += 4, at += stride) {
      const value = source >= ZERO ? source - ZERO : row[i];
      if (type === GL.FLOAT) elements[at] = value;
      else elements[at] += factor * (isIndex ? (value & largest) >>> 0 : Math.round(clamp(value) * largest));
    }
  });
}

const isBytes = ({ encoding, swapBytes }: Pixels): boolean =>
  encoding.kind === "color" &&
  encoding.components.every(({ largest }) => largest === 0xff) &&
  !(swapBytes && encoding.isPacked);

/** Where both sides have, or are given, a byte for each component: for each new byte, the old one, `ZERO` or `ONE`. */
function bytePicks(from: Pixels, to: Pixels, swizzle: Swizzle): Swizzle {
  const { components, pixelBytes } = from.encoding;
  const componentBits = (8 * pixelBytes) / components.length;
  const sources = sourcesOf(from.encoding);
  const picks: number[] = [];
  for (const { lane, shift } of to.encoding.components) {
    const source = sources[swizzle[lane]] ?? swizzle[lane];
    picks[shift / 8] = source >= ZERO ? source : components[source].shift / componentBits;
  }
  return picks;
}

/** Makes a row of four-byte pixels a word at a time. A lane that is constant reads the first byte, and masks it away. */
function wordPicker(
  step: number,
  picks: Swizzle,
  { bytes, width }: Pixels,
): (from: Uint8Array, source: number, target: number) => void {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [r, g, b, a] = picks.map((pick) => (pick < ZERO ? pick : 0));
  const mask = picks.reduce((all, pick, i) => (pick < ZERO ? all | (0xff << (8 * i)) : all), 0);
  const ones = picks.reduce((all, pick, i) => (pick === ONE ? all | (0xff << (8 * i)) : all), 0);
  return (from, source, target) => {
    for (let at = source, end = target + 4 * width; target < end; target += 4, at += step) {
      const word = from[at + r] | (from[at + g] << 8) | (from[at + b] << 16) | (from[at + a] << 24);
      words.setInt32(target, (word & mask) | ones, true);
    }
  };
}

function roundToBytes(elements: Float64Array, largest: number, bytes: Uint8ClampedArray): void {
  for (let i = 0; i < elements.length; i++) bytes[i] = (elements[i] / largest) * 0xff;
}

/** Whether the conversion leaves each pixel's bytes as they are. */
function changesNothing(from: Pixels, to: Pixels, { step, swizzle = unswizzled }: Conversion): boolean {
  if (step || from.encoding.pixelBytes !== to.encoding.pixelBytes) return false;
  return isBytes(from) && isBytes(to) && bytePicks(from, to, swizzle).every((pick, i) => pick === i);
}

function rowConverter(from: Pixels, to: Pixels, conversion: Conversion): (source: number, target: number) => void {
  const { step, swizzle = unswizzled } = conversion;
  const rowBytes = to.width * to.encoding.pixelBytes;
  if (changesNothing(from, to, conversion)) {
    return (source, target) => to.bytes.set(from.bytes.subarray(source, source + rowBytes), target);
  }
  const { kind, isPacked, components } = from.encoding;
  if (!step && (isPacked ? isBytes(from) : kind === "color") && isBytes(to) && to.encoding.pixelBytes === 4) {
    const pick = wordPicker(components.length, bytePicks(from, to, swizzle), to);
    if (isBytes(from)) return (source, target) => pick(from.bytes, source, target);
    const reader = new RowAccess(from);
    const rounded = new Uint8ClampedArray(reader.elements.length);
    const bytes = new Uint8Array(rounded.buffer);
    return (source, target) => {
      reader.read(source);
      roundToBytes(reader.elements, components[0].largest, rounded);
      pick(bytes, 0, target);
    };
  }
  const [reader, writer] = [new RowAccess(from), new RowAccess(to)];
  const sources = sourcesOf(from.encoding);
  const row = new Float64Array(from.width * 4);
  return (source, target) => {
    reader.read(source);
    decodeRow(reader.elements, from.encoding, sources, row);
    step?.(row);
    encodeRow(row, to.encoding, swizzle, writer.elements);
    writer.write(target);
  };
}

/** Both have one size. The bytes between the rows of `to` stay as they are. */
export function convert(from: Pixels, to: Pixels, conversion: Conversion = {}): void {
  if (isEmpty(from)) return;
  const convertRow = rowConverter(from, to, conversion);
  for (let z = 0; z < from.depth; z++) {
    for (let y = 0; y < from.height; y++) convertRow(rowStart(from, y, z), rowStart(to, y, z));
  }
}

/** The pixels tightly packed in another encoding. Those that already are so are not copied. */
export function converted(from: Pixels, encoding: Encoding, conversion: Conversion = {}): Pixels {
  const rowBytes = from.width * encoding.pixelBytes;
  if (from.rowStride === rowBytes && from.imageStride === rowBytes * from.height) {
    const same = tightPixels(
      encoding,
      from,
      from.bytes.subarray(from.start, from.start + from.imageStride * from.depth),
    );
    if (changesNothing(from, same, conversion)) return same;
  }
  const to = tightPixels(encoding, from);
  convert(from, to, conversion);
  return to;
}
