import { mapped } from "../base/lists.ts";
import type { Value } from "./nodes.ts";
import { partCount, partType, type Scalar, type Type } from "./types.ts";

// Constant values, and the arithmetic of each scalar type.

export const partsOf = (value: Value): readonly Value[] => (typeof value === "number" ? [value] : value);

/** Every scalar in order; a matrix goes by columns. */
export const scalarsOf = (value: Value): number[] => (typeof value === "number" ? [value] : value.flatMap(scalarsOf));

export const isFiniteValue = (value: Value): boolean =>
  typeof value === "number" ? Number.isFinite(value) : knownZeros.has(value) || value.every(isFiniteValue);

/** A few characters can ask for a huge zero, any number of times. So each is made once, and never looked through. */
const zeros = new WeakMap<Type, readonly Value[]>();
const knownZeros = new WeakSet<readonly Value[]>();

export function zeroValue(type: Type): Value {
  if (type.kind === "scalar") return 0;
  let zero = zeros.get(type);
  if (!zero) {
    zero =
      type.kind === "struct"
        ? type.members.map((member) => zeroValue(member.type))
        : new Array<Value>(partCount(type)).fill(zeroValue(partType(type)));
    zeros.set(type, zero);
    knownZeros.add(zero);
  }
  return zero;
}

export const isZeroValue = (value: Value): boolean =>
  typeof value === "number" ? Object.is(value, 0) : knownZeros.has(value) || value.every(isZeroValue);

const isComposite = (value: Value): value is readonly Value[] => typeof value !== "number";

/** Applies `compute` to matching scalars of the values. A scalar matches every part of a composite. */
export function zipValues(values: readonly Value[], compute: (...scalars: number[]) => number): Value {
  const shape = values.find(isComposite);
  if (!shape) return compute(...(values as number[]));
  return mapped(shape, (_, i) =>
    zipValues(
      mapped(values, (value) => (typeof value === "number" ? value : value[i])),
      compute,
    ),
  );
}

export function roundToEven(x: number): number {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const LARGEST_HALF = 65504;

function roundToHalf(x: number): number {
  if (!Number.isFinite(x) || x === 0) return x;
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(x))), -14) - 10);
  const rounded = roundToEven(x / step) * step;
  return Math.abs(rounded) > LARGEST_HALF ? rounded * Infinity : rounded;
}

/** Brings an exact result into a scalar type: floats round, and integers wrap. */
export const fitScalar: Readonly<Record<Scalar, (x: number) => number>> = {
  bool: (x) => Number(x !== 0),
  i32: (x) => x | 0,
  u32: (x) => x >>> 0,
  f32: Math.fround,
  f16: roundToHalf,
  "abstract-int": (x) => Math.trunc(x) + 0,
  "abstract-float": (x) => x,
};

const floatView = new Float32Array(1);
const bitsView = new Uint32Array(floatView.buffer);

/** An engine's NaN may have either sign, which must not show in the output. */
export function floatToBits(x: number): number {
  if (Number.isNaN(x)) return 0x7fc00000;
  floatView[0] = x;
  return bitsView[0];
}

export function bitsToFloat(bits: number): number {
  bitsView[0] = bits;
  return floatView[0];
}

export function halfToBits(x: number): number {
  const half = Math.abs(roundToHalf(x));
  const sign = (floatToBits(x) >>> 16) & 0x8000;
  if (!Number.isFinite(half)) return sign | (half === Infinity ? 0x7c00 : 0x7e00);
  return sign | (half < 2 ** -14 ? half * 2 ** 24 : (floatToBits(half) >>> 13) - (112 << 10));
}

export function bitsToHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}
