import { isNormalized, isSigned, type FormatInfo } from "../state/formats.ts";
import type { LogicOp } from "../state/state.ts";
import type { BlendArithmetic, Value } from "./arithmetic.ts";
import { fromCodes, largestCode, perChannel, toCodes } from "./storage.ts";

const operations: Record<LogicOp, (b: BlendArithmetic, s: Value, d: Value) => Value> = {
  clear: (b, s) => b.constant(s.type, 0),
  and: (b, s, d) => b.and(s, d),
  "and-reverse": (b, s, d) => b.and(s, b.not(d)),
  copy: (_, s) => s,
  "and-inverted": (b, s, d) => b.and(b.not(s), d),
  noop: (_, _s, d) => d,
  xor: (b, s, d) => b.xor(s, d),
  or: (b, s, d) => b.or(s, d),
  nor: (b, s, d) => b.not(b.or(s, d)),
  equiv: (b, s, d) => b.not(b.xor(s, d)),
  invert: (b, _, d) => b.not(d),
  "or-reverse": (b, s, d) => b.or(s, b.not(d)),
  "copy-inverted": (b, s) => b.not(s),
  "or-inverted": (b, s, d) => b.or(b.not(s), d),
  nand: (b, s, d) => b.not(b.and(s, d)),
  set: (b, s) => b.not(b.constant(s.type, 0)),
};

/** Drops the bits above each channel's width. The channels of a signed format are all of one width. */
function cutToWidth(b: BlendArithmetic, codes: Value, format: FormatInfo): Value {
  const spare = 32 - format.bits[0];
  if (spare === 0) return codes;
  if (isSigned(format)) return b.shiftRight(b.shiftLeft(codes, spare), spare);
  return b.and(codes, perChannel(b, codes, format.bits, largestCode));
}

/** Combines the bits that the format would store for each colour (OpenGL 4.6, section 17.3.9). */
export function applyLogicOp(b: BlendArithmetic, op: LogicOp, format: FormatInfo, src: Value, dst: Value): Value {
  if (!isNormalized(format)) return cutToWidth(b, operations[op](b, src, dst), format);
  const bitsOf = (color: Value): Value => b.convert(toCodes(b, color, format), "i32");
  const codes = cutToWidth(b, operations[op](b, bitsOf(src), bitsOf(dst)), format);
  const color = fromCodes(b, b.convert(codes, "f32"), format);
  // The lowest snorm code means -1, like the one above it.
  return isSigned(format) ? b.math("max", color, -1) : color;
}
