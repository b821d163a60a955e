import {
  isFloatFormat,
  isNormalized,
  isSigned,
  keepsAlphaInRed,
  RGBA,
  roundsAlike,
  type FormatInfo,
} from "../state/formats.ts";
import type { Merge } from "../state/merge.ts";
import type { BlendArithmetic, Operand, Value } from "./arithmetic.ts";

// How a format holds a colour: its range, its rounding, its sRGB encoding, and its place in another attachment.

/** A number for each channel, from the bits that `widths` gives it. Absent channels take a width that is harmless. */
export function perChannel(
  b: BlendArithmetic,
  like: Value,
  widths: readonly number[],
  of: (bits: number) => number,
): Operand {
  const widest = Math.max(...widths);
  const numbers = widths.map((bits) => of(bits || widest));
  return numbers.every((number) => number === numbers[0]) ? numbers[0] : b.constant(like.type, numbers);
}

export const largestCode = (bits: number): number => 2 ** bits - 1;

/** Clamps to the range of a normalised format. Other formats take any value. */
export const clampToRange = (b: BlendArithmetic, color: Value, format: FormatInfo): Value =>
  isNormalized(format) ? b.math("clamp", color, isSigned(format) ? -1 : 0, 1) : color;

/** A normalised colour's codes, still as floats. */
export const toCodes = (b: BlendArithmetic, color: Value, format: FormatInfo): Value =>
  b.math("round", b.multiply(clampToRange(b, color, format), perChannel(b, color, format.precision, largestCode)));

export const fromCodes = (b: BlendArithmetic, codes: Value, format: FormatInfo): Value =>
  b.divide(codes, perChannel(b, codes, format.precision, largestCode));

function encodeSrgb(b: BlendArithmetic, color: Value): Value {
  const knee = 0.0031308;
  const rgb = b.swizzle(color, "rgb");
  const curve = b.subtract(b.multiply(b.math("pow", b.math("max", rgb, knee), 1 / 2.4), 1.055), 0.055);
  return b.vector(b.select(b.compare("less-equal", rgb, knee), b.multiply(rgb, 12.92), curve), b.swizzle(color, "a"));
}

/** Takes values from 0 to 1. */
function decodeSrgb(b: BlendArithmetic, color: Value): Value {
  const rgb = b.swizzle(color, "rgb");
  const curve = b.math("pow", b.divide(b.add(rgb, 0.055), 1.055), 2.4);
  return b.vector(b.select(b.compare("less-equal", rgb, 0.04045), b.divide(rgb, 12.92), curve), b.swizzle(color, "a"));
}

const F32_EXPONENT = 0x7f800000;

/** Rounds to the nearest finite value of a format with a five-bit exponent, by scaling with exact powers of two. */
function roundSmallFloat(b: BlendArithmetic, color: Value, format: FormatInfo): Value {
  const { precision } = format;
  const largest = (bits: number): number => 2 ** 16 - 2 ** (16 - bits);
  const lowest = isSigned(format) ? -largest(precision[0]) : 0;
  const clamped = b.math("clamp", color, lowest, perChannel(b, color, precision, largest));
  const sharesExponent = format.name === "rgb9e5ufloat";
  const leading = sharesExponent ? sharedMagnitude(b, clamped) : clamped;
  const power = b.bitcast(b.and(b.bitcast(leading, "u32"), F32_EXPONENT), "f32");
  const lastBit = perChannel(b, color, precision, (bits) => 2 ** (1 - bits));
  const step = b.multiply(b.math("max", power, 2 ** (sharesExponent ? -16 : -14)), lastBit);
  return b.multiply(b.math("round", b.divide(clamped, step)), step);
}

/** The greatest channel sets the exponent, and takes the next one if its nine bits would round up to ten. */
function sharedMagnitude(b: BlendArithmetic, color: Value): Value {
  const [red, green, blue] = [..."rgb"].map((lane) => b.swizzle(color, lane));
  return b.multiply(b.math("max", b.math("max", red, green), blue), 512 / 511.5);
}

/** Rounds a value as the format stores it. That of an sRGB format is already encoded. */
function quantize(b: BlendArithmetic, color: Value, format: FormatInfo): Value {
  if (isNormalized(format)) return fromCodes(b, toCodes(b, color, format), format);
  if (format.bits[0] === 32) return color;
  if (isFloatFormat(format)) return roundSmallFloat(b, color, format);
  if (!isSigned(format)) return b.math("min", color, perChannel(b, color, format.bits, largestCode));
  const highest = largestCode(format.bits[0] - 1);
  return b.math("clamp", color, -highest - 1, highest);
}

/** The channels in `mask` from `chosen`, and the others from `rest`, or else 0 with an alpha of 1. */
export function mixChannels(b: BlendArithmetic, mask: number, chosen: Value, rest?: Value): Value {
  if (mask === RGBA) return chosen;
  const channel = (lane: string, i: number): Operand => {
    if (mask & (1 << i)) return b.swizzle(chosen, lane);
    return rest ? b.swizzle(rest, lane) : Number(lane === "a");
  };
  return b.vector(...[..."rgba"].map(channel));
}

/** The format's colour, in linear light, from what its attachment loads. */
export function load(b: BlendArithmetic, { format, attachment }: Merge, loaded: Value): Value {
  let color = keepsAlphaInRed(format, attachment) ? b.swizzle(loaded, "rrrr") : loaded;
  if (isNormalized(format) && !roundsAlike(format, attachment)) {
    // The attachment has rounded the format's value in its own way.
    color = quantize(b, color, format);
    if (format.srgb) color = decodeSrgb(b, color);
  }
  return mixChannels(b, format.channels, color);
}

/** What to write to the attachment. With `rounded`, it is also just what the attachment then loads. */
export function store(b: BlendArithmetic, { format, attachment }: Merge, color: Value, rounded: boolean): Value {
  if (attachment === format && !rounded) return color;
  if (rounded || !roundsAlike(format, attachment)) {
    color = quantize(b, format.srgb ? encodeSrgb(b, color) : color, format);
    if (attachment.srgb) color = decodeSrgb(b, color);
  }
  if (!keepsAlphaInRed(format, attachment)) return mixChannels(b, format.channels, color);
  // Hardware blending and alpha to coverage still look for the source's alpha in its own place.
  const alpha = b.swizzle(color, "a");
  return b.vector(alpha, 0, 0, rounded ? 1 : alpha);
}
