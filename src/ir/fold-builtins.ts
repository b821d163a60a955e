import type { BuiltinName } from "./builtins.ts";
import { dotValues, transposeValue } from "./fold.ts";
import type { Value } from "./nodes.ts";
import type { Scalar } from "./types.ts";
import { bitsToHalf, fitScalar, halfToBits, partsOf, roundToEven, zipValues } from "./values.ts";

const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);
const trailingZeros = (x: number): number => (x === 0 ? 32 : 31 - Math.clz32(x & -x));
const bitsOf = (x: number): string[] => [...(x >>> 0).toString(2).padStart(32, "0")];
const lowBits = (count: number): number => 2 ** Math.max(count, 0) - 1;

/** A built-in that is in neither table, but in `Math`, is the one there. */
const byComponent: Partial<Record<BuiltinName, (...scalars: number[]) => number>> = {
  clamp,
  degrees: (x) => (x * 180) / Math.PI,
  radians: (x) => (x * Math.PI) / 180,
  exp2: (x) => 2 ** x,
  fract: (x) => x - Math.floor(x),
  inverseSqrt: (x) => 1 / Math.sqrt(x),
  round: roundToEven,
  saturate: (x) => clamp(x, 0, 1),
  quantizeToF16: fitScalar.f16,
  step: (edge, x) => Number(x >= edge),
  mod: (x, y) => x - y * Math.floor(x / y),
  fma: (a, b, c) => a * b + c,
  mix: (a, b, t) => a * (1 - t) + b * t,
  smoothstep(low, high, x) {
    const t = clamp((x - low) / (high - low), 0, 1) || 0;
    return t * t * (3 - 2 * t);
  },
  ldexp: (x, exponent) => x * 2 ** exponent,
  isnan: (x) => Number(Number.isNaN(x)),
  isinf: (x) => Number(Math.abs(x) === Infinity),
  select: (ifFalse, ifTrue, condition) => (condition ? ifTrue : ifFalse),
  countOneBits: (x) => bitsOf(x).filter((bit) => bit === "1").length,
  reverseBits: (x) => parseInt(bitsOf(x).reverse().join(""), 2),
  countLeadingZeros: Math.clz32,
  countTrailingZeros: trailingZeros,
  firstLeadingBit: (x) => 31 - Math.clz32(x < 0 ? ~x : x),
  firstTrailingBit: (x) => (x === 0 ? -1 : trailingZeros(x)),
  insertBits(x, bits, offset, count) {
    const mask = lowBits(Math.min(count, 32 - offset)) << offset;
    return (x & ~mask) | ((bits << offset) & mask);
  },
};

const length = (v: Value): number => Math.sqrt(dotValues(v, v));
const at = (v: Value, i: number): number => partsOf(v)[i] as number;
const without = (parts: Value, index: number): Value[] => partsOf(parts).filter((_, i) => i !== index);

const cofactor = (matrix: Value, column: number, row: number): number =>
  (-1) ** (column + row) * determinant(without(matrix, column).map((rest) => without(rest, row)));

const determinant = (matrix: Value): number =>
  partsOf(matrix).length === 0
    ? 1
    : partsOf(matrix).reduce<number>((sum, column, i) => sum + at(column, 0) * cofactor(matrix, i, 0), 0);

type Whole = (args: readonly Value[], scalar: Scalar) => Value;

const pack =
  (width: number, encode: (x: number) => number): Whole =>
  ([v]) =>
    partsOf(v).reduce<number>((word, x, i) => word | ((encode(x as number) & lowBits(width)) << (i * width)), 0);

const unpack =
  (width: number, decode: (code: number) => number): Whole =>
  ([word]) =>
    Array.from({ length: 32 / width }, (_, i) => decode(((word as number) >>> (i * width)) & lowBits(width)));

/** The product is an `f32` before it is rounded, as on a device: 0.9 of 65535 is then a tie. */
const quantize = (x: number, most: number): number => Math.round(Math.fround(x * most));

const packUnorm = (width: number): Whole => pack(width, (x) => quantize(clamp(x, 0, 1), lowBits(width)));
const packSnorm = (width: number): Whole => pack(width, (x) => quantize(clamp(x, -1, 1), lowBits(width - 1)));
const unpackUnorm = (width: number): Whole => unpack(width, (code) => code / lowBits(width));
const unpackSnorm = (width: number): Whole =>
  unpack(width, (code) => Math.max(((code << (32 - width)) >> (32 - width)) / lowBits(width - 1), -1));

const whole: Partial<Record<BuiltinName, Whole>> = {
  dot: ([a, b], scalar) =>
    scalar === "i32" || scalar === "u32" ? dotValues(zipValues([a, b], Math.imul), [1, 1, 1, 1]) : dotValues(a, b),
  length: ([v]) => length(v),
  distance: (args) => length(zipValues(args, (a, b) => a - b)),
  normalize: ([v]) => zipValues([v, length(v)], (x, size) => x / size),
  cross: ([a, b]) => [1, 2, 0].map((i) => at(a, i) * at(b, (i + 1) % 3) - at(a, (i + 1) % 3) * at(b, i)),
  reflect: ([i, n]) => zipValues([i, n, dotValues(n, i)], (x, normal, dot) => x - 2 * dot * normal),
  faceForward: ([n, i, reference]) => zipValues([n], (x) => (dotValues(reference, i) < 0 ? x : -x)),
  refract: ([i, n, ratio]) =>
    zipValues([i, n, ratio, dotValues(n, i)], (x, normal, eta, dot) => {
      const k = 1 - eta * eta * (1 - dot * dot);
      return k < 0 ? 0 : eta * x - (eta * dot + Math.sqrt(k)) * normal;
    }),
  transpose: ([m]) => transposeValue(m),
  determinant: ([m]) => determinant(m),
  inverse: ([m]) => partsOf(m).map((_, c) => partsOf(m).map((_, r) => cofactor(m, r, c) / determinant(m))),
  all: ([v]) => Number(partsOf(v).every(Boolean)),
  any: ([v]) => Number(partsOf(v).some(Boolean)),
  extractBits: (args, scalar) =>
    zipValues(args, (x, offset, count) => {
      const width = Math.min(count, 32 - offset);
      if (width <= 0) return 0;
      const top = x << (32 - offset - width);
      return scalar === "u32" ? top >>> (32 - width) : top >> (32 - width);
    }),
  pack4x8unorm: packUnorm(8),
  pack4x8snorm: packSnorm(8),
  pack2x16unorm: packUnorm(16),
  pack2x16snorm: packSnorm(16),
  pack2x16float: pack(16, halfToBits),
  unpack4x8unorm: unpackUnorm(8),
  unpack4x8snorm: unpackSnorm(8),
  unpack2x16unorm: unpackUnorm(16),
  unpack2x16snorm: unpackSnorm(16),
  unpack2x16float: unpack(16, bitsToHalf),
};

/** A built-in on constants; `scalar` is the result's. What is in no table is a derivative, and so 0. */
export function foldBuiltin(name: BuiltinName, scalar: Scalar, args: readonly Value[]): Value {
  const inMath = (Math as unknown as Record<string, ((...scalars: number[]) => number) | undefined>)[name];
  const exact = whole[name]?.(args, scalar) ?? zipValues(args, byComponent[name] ?? inMath ?? (() => 0));
  return zipValues([exact], fitScalar[scalar]);
}
