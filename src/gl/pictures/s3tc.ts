// The three encodings of EXT_texture_compression_s3tc, in which a block holds 4 by 4 texels.
import * as GL from "../api/enums.ts";
import { rgbaBytes } from "../pixels/encodings.ts";
import { tightPixels, type Pixels, type Size } from "../pixels/pixels.ts";

/** In the order of the formats' enums: DXT1 without and with transparency, DXT3 and DXT5. */
const alphaKinds = ["none", "cut-out", "explicit", "interpolated"] as const;

export type Compression = (typeof alphaKinds)[number];

export const compressionOf = (id: number): Compression | undefined =>
  alphaKinds[id - GL.COMPRESSED_RGB_S3TC_DXT1_EXT] ?? alphaKinds[id - GL.COMPRESSED_SRGB_S3TC_DXT1_EXT];

/** Whether a texel of the format is either opaque or transparent black, even where it is held uncompressed. */
export const isCutOut = ({ id }: { readonly id: number }): boolean => compressionOf(id) === "cut-out";

export function cutOut(row: Float64Array): void {
  for (let i = 0; i < row.length; i += 4) {
    if (row[i + 3] < 0.5) row.fill(0, i, i + 4);
    else row[i + 3] = 1;
  }
}

const hasAlphaBlock = (compression: Compression): boolean =>
  compression === "explicit" || compression === "interpolated";

export const blockBytes = (compression: Compression): number => (hasAlphaBlock(compression) ? 16 : 8);

export const compressedLength = (compression: Compression, { width, height }: Size): number =>
  Math.ceil(width / 4) * Math.ceil(height / 4) * blockBytes(compression);

/** The `width` bits, up to 8, that start `first` bits after the byte `at`. */
function bitsAt(blocks: Uint8Array, at: number, first: number, width: number): number {
  at += first >> 3;
  return ((blocks[at] | (blocks[at + 1] << 8)) >> (first & 7)) & ((1 << width) - 1);
}

/** The lowest bit and the width of red, green and blue in a block's two colours. */
// prettier-ignore
const fields = [[11, 5], [5, 6], [0, 5]];

const colors = new Uint8Array(16);
const alphas = new Uint8Array(8);

/** Fills `colors` with the four that the texels of the colour block at `at` choose from. */
function readColors(blocks: Uint8Array, at: number, compression: Compression): void {
  const first = blocks[at] | (blocks[at + 1] << 8);
  const second = blocks[at + 2] | (blocks[at + 3] << 8);
  const hasFour = first > second || hasAlphaBlock(compression);
  colors.fill(0xff);
  fields.forEach(([shift, width], channel) => {
    for (let end = 0; end < 2; end++) {
      const value = bitsAt(blocks, at, 16 * end + shift, width);
      colors[4 * end + channel] = (value << (8 - width)) | (value >> (2 * width - 8));
    }
    const a = colors[channel];
    const b = colors[4 + channel];
    colors[8 + channel] = hasFour ? (2 * a + b) / 3 : (a + b) / 2;
    colors[12 + channel] = hasFour ? (a + 2 * b) / 3 : 0;
  });
  if (!hasFour && compression === "cut-out") colors[15] = 0;
}

/** Fills `alphas` with the eight that the texels of DXT5's alpha block at `at` choose from. */
function readAlphas(blocks: Uint8Array, at: number): void {
  const a = (alphas[0] = blocks[at]);
  const b = (alphas[1] = blocks[at + 1]);
  const steps = a > b ? 7 : 5;
  alphas[6] = 0;
  alphas[7] = 0xff;
  for (let i = 1; i < steps; i++) alphas[i + 1] = ((steps - i) * a + i * b) / steps;
}

/** Gives each block's place, and that of each of its texels in RGBA bytes, or -1 for one beyond the edge. */
function eachBlock(
  compression: Compression,
  { width, height }: Size,
  visit: (at: number, texels: number[]) => void,
): void {
  const texels: number[] = [];
  for (let y = 0, at = 0; y < height; y += 4) {
    for (let x = 0; x < width; x += 4, at += blockBytes(compression)) {
      for (let i = 0; i < 16; i++) {
        texels[i] = x + (i & 3) < width && y + (i >> 2) < height ? ((y + (i >> 2)) * width + x + (i & 3)) * 4 : -1;
      }
      visit(at, texels);
    }
  }
}

export function decompress(compression: Compression, size: Size, blocks: Uint8Array): Pixels {
  const pixels = tightPixels(rgbaBytes, size);
  const { bytes } = pixels;
  eachBlock(compression, size, (at, texels) => {
    const colorAt = at + blockBytes(compression) - 8;
    readColors(blocks, colorAt, compression);
    if (compression === "interpolated") readAlphas(blocks, at);
    texels.forEach((to, i) => {
      if (to < 0) return;
      const chosen = 4 * bitsAt(blocks, colorAt + 4, 2 * i, 2);
      for (let channel = 0; channel < 4; channel++) bytes[to + channel] = colors[chosen + channel];
      if (compression === "explicit") bytes[to + 3] = 17 * bitsAt(blocks, at, 4 * i, 4);
      if (compression === "interpolated") bytes[to + 3] = alphas[bitsAt(blocks, at + 2, 3 * i, 3)];
    });
  });
  return pixels;
}

/** Whether any texel of some DXT1 blocks takes the fourth choice of a block that has three colours. */
export function hasBlackChoice(blocks: Uint8Array): boolean {
  const view = new DataView(blocks.buffer, blocks.byteOffset);
  for (let at = 0; at < blocks.length; at += 8) {
    const choices = view.getInt32(at + 4, true);
    if (view.getUint16(at, true) <= view.getUint16(at + 2, true) && choices & (choices >> 1) & 0x55555555) return true;
  }
  return false;
}

function least(count: number, cost: (index: number) => number): number {
  const costs = Array.from({ length: count }, (_, index) => cost(index));
  return costs.indexOf(Math.min(...costs));
}

/** Takes as each block's two colours its darkest texel and the one farthest from that. */
export function compress(compression: Compression, pixels: Pixels): Uint8Array {
  const { bytes } = pixels;
  const blocks = new Uint8Array(compressedLength(compression, pixels));
  const put = (at: number, first: number, value: number): void => {
    blocks[at + (first >> 3)] |= value << (first & 7);
    blocks[at + (first >> 3) + 1] |= value >> (8 - (first & 7));
  };
  const distance = (texel: number, others: ArrayLike<number>, at: number): number =>
    Math.hypot(...[0, 1, 2].map((channel) => bytes[texel + channel] - others[at + channel]));
  const isCut = (texel: number): boolean => compression === "cut-out" && bytes[texel + 3] < 128;

  eachBlock(compression, pixels, (at, places) => {
    const colorAt = at + blockBytes(compression) - 8;
    const texels = places.map((place) => (place < 0 ? places[0] : place));
    const farthest = (cost: (texel: number) => number): number =>
      texels[least(16, (i) => (isCut(texels[i]) ? 1e9 : -cost(texels[i])))];
    const dark = farthest((texel) => distance(texel, [255, 255, 255], 0));
    const ends = [dark, farthest((texel) => distance(texel, bytes, dark))].map((texel) =>
      fields.reduce(
        (all, [shift, width], i) => all | (Math.round((bytes[texel + i] / 255) * (2 ** width - 1)) << shift),
        0,
      ),
    );
    // Only a block whose colours rise has a transparent one.
    ends.sort((a, b) => (texels.some(isCut) ? a - b : b - a)).forEach((end, i) => put(colorAt, 16 * i, end));
    readColors(blocks, colorAt, compression);
    if (compression === "interpolated") {
      const values = texels.map((texel) => bytes[texel + 3]);
      blocks.set([Math.max(...values), Math.min(...values)], at);
      readAlphas(blocks, at);
    }
    texels.forEach((texel, i) => {
      const alpha = bytes[texel + 3];
      const nearest = least(colors[15] ? 4 : 3, (choice) => distance(texel, colors, 4 * choice));
      put(colorAt + 4, 2 * i, isCut(texel) ? 3 : nearest);
      if (compression === "explicit") put(at, 4 * i, Math.round(alpha / 17));
      if (compression === "interpolated")
        put(
          at + 2,
          3 * i,
          least(8, (choice) => Math.abs(alphas[choice] - alpha)),
        );
    });
  });
  return blocks;
}
