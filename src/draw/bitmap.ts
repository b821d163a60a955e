import { failField } from "../base/error.ts";

export type Point = readonly [number, number];

/** The arguments of glBitmap, with the unpack state of glPixelStore. */
export interface Glyph {
  readonly width: number;
  readonly height: number;
  /** Bottom row first. An empty glyph needs none, and only advances. */
  readonly bits?: ArrayBufferView | readonly number[];
  /** Where the raster position lies, from the glyph's lower left corner. */
  readonly origin?: Point;
  /** What is added to the raster position afterwards. */
  readonly advance?: Point;
  /** Rows start at a multiple of this many bytes. The default is 4, as in OpenGL. */
  readonly alignment?: 1 | 2 | 4 | 8;
  /** The pixels in a row of `bits`, if that is not `width`. */
  readonly rowLength?: number;
  readonly skipRows?: number;
  readonly skipPixels?: number;
  /** Whether the leftmost pixel of a byte is its lowest bit. */
  readonly lsbFirst?: boolean;
}

/** OpenGL's raster position, and what goes with it. */
export interface Raster {
  /** In pixels from the lower left of the picture. It is never clipped. */
  readonly position: Point;
  /** From 0 to 1. The default is 0. */
  readonly depth?: number;
  /** `gl_Color`. The default is white. */
  readonly color?: ArrayLike<number>;
  /** The fragment shader's other inputs, by name. The default is (0, 0, 0, 1). */
  readonly inputs?: Readonly<Record<string, ArrayLike<number>>>;
}

/** The bitmap pass keeps the fragments whose texel is 0. */
const SET = 0;
const UNSET = 255;

/** Each byte with its bits in the other order. */
const reversed = Array.from({ length: 256 }, (_, byte) =>
  [0, 1, 2, 3, 4, 5, 6, 7].reduce((all, i) => (all << 1) | ((byte >> i) & 1), 0),
);

const counts = ["width", "height", "rowLength", "skipRows", "skipPixels"] as const;

function checkPoint(point: Point | undefined, field: string): void {
  if (point?.length === 2 && point.every(Number.isFinite)) return;
  failField("bitmap", field, "This must be two finite numbers, [x, y].");
}

function checkGlyph(glyph: Glyph): void {
  for (const field of counts) {
    const value = field === "width" || field === "height" ? glyph[field] : (glyph[field] ?? 0);
    if (!Number.isInteger(value) || value < 0) failField("bitmap", field, `${value} is not a whole number from 0 up.`);
  }
  const { alignment = 4, origin = [0, 0], advance = [0, 0] } = glyph;
  if (![1, 2, 4, 8].includes(alignment)) failField("bitmap", "alignment", `${alignment} is not 1, 2, 4 or 8.`);
  checkPoint(origin, "origin");
  checkPoint(advance, "advance");
}

/** A glyph's pixels, eight to a byte with the leftmost highest, in tight rows from the bottom (OpenGL 2.1, section 3.6.4). */
export function packGlyph(glyph: Glyph): number[] {
  const { width, height, bits = [], alignment = 4, rowLength, skipRows = 0, skipPixels = 0, lsbFirst } = glyph;
  const isBytes = bits instanceof Uint8Array || !ArrayBuffer.isView(bits);
  const bytes = isBytes ? bits : new Uint8Array(bits.buffer, bits.byteOffset, bits.byteLength);
  const stride = alignment * Math.ceil((rowLength || width) / (8 * alignment));
  const needed = (skipRows + height - 1) * stride + Math.ceil((skipPixels + width) / 8);
  if (!(bytes.length >= needed)) {
    const glyphIs = `A ${width} by ${height} bitmap with an alignment of ${alignment}`;
    failField("bitmap", "bits", `${glyphIs} needs ${needed} bytes, but there are ${bytes.length}.`);
  }

  const byteAt = (at: number): number => (lsbFirst ? reversed[bytes[at] & 0xff] : bytes[at] & 0xff);
  const shift = skipPixels & 7;
  const packed: number[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = (skipRows + y) * stride + (skipPixels >> 3); x < width; x += 8, at++) {
      const byte = shift ? (byteAt(at) << shift) | (byteAt(at + 1) >> (8 - shift)) : byteAt(at);
      packed.push(byte & (0xff00 >> Math.min(width - x, 8)) & 0xff);
    }
  }
  return packed;
}

/** One byte for each pixel, bottom row first. */
export function unpackGlyph(glyph: Glyph, packed = packGlyph(glyph)): Uint8Array {
  const { width, height } = glyph;
  const stride = Math.ceil(width / 8);
  const texels = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      texels[y * width + x] = (packed[y * stride + (x >> 3)] << (x & 7)) & 0x80 ? SET : UNSET;
  }
  return texels;
}

export interface PlacedGlyph {
  readonly glyph: Glyph;
  /** Its lower left corner. */
  readonly x: number;
  readonly y: number;
}

/** Where each glyph that is not empty goes, and the raster position after the last. */
export function placeGlyphs(glyphs: readonly Glyph[], start: Point): { placed: PlacedGlyph[]; position: Point } {
  checkPoint(start, "position");
  const placed: PlacedGlyph[] = [];
  let [x, y] = start;
  for (const glyph of glyphs) {
    checkGlyph(glyph);
    const { width, height, origin = [0, 0], advance = [0, 0] } = glyph;
    if (width > 0 && height > 0) placed.push({ glyph, x: Math.floor(x - origin[0]), y: Math.floor(y - origin[1]) });
    x += advance[0];
    y += advance[1];
  }
  return { placed, position: [x, y] };
}

/** The four components that a fragment input takes. */
export function rasterInput({ color, inputs = {} }: Raster, name: string): [number, number, number, number] {
  const given = Object.hasOwn(inputs, name) ? inputs[name] : undefined;
  const value = name === "gl_Color" ? (color ?? given ?? [1, 1, 1]) : (given ?? []);
  const [x = 0, y = 0, z = 0, w = 1] = Array.from(value);
  return [x, y, z, w];
}
