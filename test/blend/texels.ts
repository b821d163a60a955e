import { arrayTypes } from "../support/job.ts";
import { layoutOf, packPixels, unpackPixels, wideFormat } from "../replay/texels.ts";

type WideFormat = "rgba32float" | "rgba32uint" | "rgba32sint";

export const wideOf = (format: string) => wideFormat(format) as WideFormat;

export const inFours = (values: ArrayLike<number>) =>
  Array.from({ length: values.length / 4 }, (_, i) => [0, 1, 2, 3].map((lane) => values[4 * i + lane]));

/** Stored pixels, as a shader loads them from the 32-bit attachment that stands in for the format. */
export function toWide(pixels: number[][], format: string) {
  return inFours(new arrayTypes[wideOf(format)](packPixels(pixels, format, wideOf(format)).buffer));
}

/** The inverse of `toWide`. */
export function fromWide(colors: number[][], format: string) {
  const { buffer } = new arrayTypes[wideOf(format)](colors.flat());
  return unpackPixels(new Uint8Array(buffer), format, wideOf(format));
}

const onSrgb = (curve: (x: number) => number) => (color: number[], format: string) =>
  layoutOf(format).srgb ? color.map((x, lane) => (lane < 3 ? curve(x) : x)) : color;

/** What a real sRGB attachment does when it is loaded, and when it is written. */
export const decoded = onSrgb((x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4));
export const encoded = onSrgb((x) => (x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055));
