// What a format and a type say about the pixels in the caller's memory (OpenGL 2.1, tables 3.5 to 3.12).
import * as GL from "../api/enums.ts";
import { hex, invalidEnum, invalidOperation } from "../api/errors.ts";

/**
 * While it is converted, a pixel has four lanes. A colour fills them as RGBA. A depth takes the first, and a stencil or
 * colour index the second.
 */
export const DEPTH_LANE = 0;
export const INDEX_LANE = 1;

export type Kind = "color" | "index" | "depth" | "stencil" | "depth-stencil";

const formats: Partial<Record<number, readonly [Kind, ...lanes: number[]]>> = {
  [GL.RED]: ["color", 0],
  [GL.GREEN]: ["color", 1],
  [GL.BLUE]: ["color", 2],
  [GL.ALPHA]: ["color", 3],
  [GL.RGB]: ["color", 0, 1, 2],
  [GL.BGR]: ["color", 2, 1, 0],
  [GL.RGBA]: ["color", 0, 1, 2, 3],
  [GL.BGRA]: ["color", 2, 1, 0, 3],
  [GL.ABGR_EXT]: ["color", 3, 2, 1, 0],
  [GL.LUMINANCE]: ["color", 0],
  [GL.LUMINANCE_ALPHA]: ["color", 0, 3],
  [GL.COLOR_INDEX]: ["index", INDEX_LANE],
  [GL.STENCIL_INDEX]: ["stencil", INDEX_LANE],
  [GL.DEPTH_COMPONENT]: ["depth", DEPTH_LANE],
  [GL.DEPTH_STENCIL]: ["depth-stencil", DEPTH_LANE, INDEX_LANE],
};

interface ElementArray {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer): { set(values: ArrayLike<number>): void } & ArrayLike<number>;
}

/** The array that holds each type's elements, and the element that stands for 1. */
const plainTypes: Partial<Record<number, readonly [ElementArray, number]>> = {
  [GL.BITMAP]: [Uint8Array, 1],
  [GL.BYTE]: [Int8Array, 0x7f],
  [GL.UNSIGNED_BYTE]: [Uint8Array, 0xff],
  [GL.SHORT]: [Int16Array, 0x7fff],
  [GL.UNSIGNED_SHORT]: [Uint16Array, 0xffff],
  [GL.INT]: [Int32Array, 0x7fffffff],
  [GL.UNSIGNED_INT]: [Uint32Array, 0xffffffff],
  [GL.FLOAT]: [Float32Array, 1],
};

/** The width of each component. The first has the highest bits, or the lowest in the reversed type. */
const packings: readonly (readonly [widths: number[], type: number, reversed?: number])[] = [
  [[3, 3, 2], GL.UNSIGNED_BYTE_3_3_2, GL.UNSIGNED_BYTE_2_3_3_REV],
  [[5, 6, 5], GL.UNSIGNED_SHORT_5_6_5, GL.UNSIGNED_SHORT_5_6_5_REV],
  [[4, 4, 4, 4], GL.UNSIGNED_SHORT_4_4_4_4, GL.UNSIGNED_SHORT_4_4_4_4_REV],
  [[5, 5, 5, 1], GL.UNSIGNED_SHORT_5_5_5_1, GL.UNSIGNED_SHORT_1_5_5_5_REV],
  [[8, 8, 8, 8], GL.UNSIGNED_INT_8_8_8_8, GL.UNSIGNED_INT_8_8_8_8_REV],
  [[10, 10, 10, 2], GL.UNSIGNED_INT_10_10_10_2, GL.UNSIGNED_INT_2_10_10_10_REV],
  [[24, 8], GL.UNSIGNED_INT_24_8],
];

export interface Component {
  readonly lane: number;
  /** The value that stands for 1, or all the bits of an index. */
  readonly largest: number;
  readonly isIndex: boolean;
  /** Its lowest bit within the pixel. */
  readonly shift: number;
}

export interface Encoding {
  readonly kind: Kind;
  readonly type: number;
  readonly components: readonly Component[];
  /** Whether the first component is red, green and blue at once. */
  readonly isLuminance: boolean;
  /** Whether one element holds all the components. */
  readonly isPacked: boolean;
  readonly Elements: ElementArray;
  /** An eighth, for a bitmap. */
  readonly pixelBytes: number;
}

function describe(format: number, type: number): Encoding {
  const packing = packings.find((row) => row.includes(type));
  const mismatch = (): never => invalidOperation(`The type ${hex(type)} does not go with the format ${hex(format)}.`);
  const [kind, ...lanes] = formats[format] ?? (packing ? mismatch() : invalidEnum(format, "a pixel format"));
  if (!packing && !plainTypes[type]) invalidEnum(type, "a pixel type");
  const isIndices = kind === "index" || kind === "stencil";
  if (type === GL.BITMAP ? !isIndices : kind === "depth-stencil" && type !== GL.UNSIGNED_INT_24_8) {
    invalidEnum(type, `a type for the format ${hex(format)}`);
  }
  const isLuminance = format === GL.LUMINANCE || format === GL.LUMINANCE_ALPHA;
  if (packing && (packing[0].length !== lanes.length || format === GL.BGR || isLuminance)) mismatch();

  const [plainElements, largest] = plainTypes[type] ?? [];
  const widths = packing?.[0] ?? lanes.map(() => (type === GL.BITMAP ? 1 : plainElements!.BYTES_PER_ELEMENT * 8));
  const bitsBefore = (end: number): number => widths.slice(0, end).reduce((sum, width) => sum + width, 0);
  const bits = bitsBefore(4);
  const components = lanes.map((lane, i) => ({
    lane,
    largest: largest ?? 2 ** widths[i] - 1,
    isIndex: kind !== "color" && lane === INDEX_LANE,
    shift: packing?.[1] === type ? bits - bitsBefore(i + 1) : bitsBefore(i),
  }));
  const Elements = plainElements ?? (bits === 8 ? Uint8Array : bits === 16 ? Uint16Array : Uint32Array);
  return { kind, type, components, isLuminance, isPacked: !!packing, Elements, pixelBytes: bits / 8 };
}

const known = new Map<string, Encoding>();

export function encodingOf(format: number, type: number): Encoding {
  const key = `${format} ${type}`;
  return known.get(key) ?? known.set(key, describe(format, type)).get(key)!;
}

// The forms in which this library holds pixels itself.
export const rgbaBytes = encodingOf(GL.RGBA, GL.UNSIGNED_BYTE);
export const rgbaFloats = encodingOf(GL.RGBA, GL.FLOAT);
export const depthAndStencil = encodingOf(GL.DEPTH_STENCIL, GL.UNSIGNED_INT_24_8);
export const bits = encodingOf(GL.COLOR_INDEX, GL.BITMAP);
