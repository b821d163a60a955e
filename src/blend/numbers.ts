import {
  commonType,
  isValue,
  type Arithmetic,
  type MathName,
  type Operand,
  type Scalar,
  type Value,
} from "./arithmetic.ts";

/** A value on the CPU. Floats have 64 bits, and a bool is 0 or 1. */
interface Numbers extends Value {
  readonly lanes: readonly number[];
}

export const numbersOf = (scalar: Scalar, lanes: readonly number[]): Numbers => ({
  type: { scalar, size: lanes.length },
  lanes: scalar === "u32" ? lanes.map((x) => x >>> 0) : scalar === "i32" ? lanes.map((x) => x | 0) : lanes,
});

export const lanesOf = (operand: Operand): readonly number[] =>
  isValue(operand) ? (operand as Numbers).lanes : [operand];

function byComponent(operands: readonly Operand[], apply: (...scalars: number[]) => number, scalar?: Scalar): Value {
  const type = commonType(operands);
  const inputs = operands.map(lanesOf);
  const lanes = [];
  for (let i = 0; i < type.size; i++) lanes.push(apply(...inputs.map((input) => input[i] ?? input[0])));
  return numbersOf(scalar ?? type.scalar, lanes);
}

const binary =
  (apply: (a: number, b: number) => number) =>
  (a: Operand, b: Operand): Value =>
    byComponent([a, b], apply);

function roundToEven(x: number): number {
  const up = Math.round(x);
  return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

const functions: Record<Exclude<MathName, "dot">, (...scalars: number[]) => number> = {
  abs: Math.abs,
  clamp: (x, low, high) => Math.min(Math.max(x, low), high),
  max: Math.max,
  min: Math.min,
  pow: Math.pow,
  round: roundToEven,
  sqrt: Math.sqrt,
};

const comparisons = {
  equal: (a: number, b: number) => Number(a === b),
  less: (a: number, b: number) => Number(a < b),
  "less-equal": (a: number, b: number) => Number(a <= b),
};

const multiply = binary((a, b) => a * b);

const dot = ([a, b]: Operand[]): Value => numbersOf("f32", [lanesOf(multiply(a, b)).reduce((total, x) => total + x)]);

/** Between `f32` and `u32`. */
function bitcast(a: Value, scalar: Scalar): Value {
  const [From, To] = scalar === "f32" ? [Uint32Array, Float32Array] : [Float32Array, Uint32Array];
  return numbersOf(scalar, [...new To(new From(lanesOf(a)).buffer)]);
}

/** Computes at once. */
export const numbers: Arithmetic = {
  constant: ({ scalar, size }, value) =>
    numbersOf(scalar, typeof value === "number" ? new Array<number>(size).fill(value) : value),
  add: binary((a, b) => a + b),
  subtract: binary((a, b) => a - b),
  multiply,
  divide: binary((a, b) => a / b),
  math: (name, ...args) => (name === "dot" ? dot(args) : byComponent(args, functions[name])),
  compare: (how, a, b) => byComponent([a, b], comparisons[how], "bool"),
  and: binary((a, b) => a & b),
  or: binary((a, b) => a | b),
  xor: binary((a, b) => a ^ b),
  not: (a) => byComponent([a], (x) => ~x),
  shiftLeft: binary((a, count) => a << count),
  shiftRight: binary((a, count) => a >> count),
  select: (condition, ifTrue, ifFalse) => byComponent([condition, ifTrue, ifFalse], (c, t, f) => (c ? t : f), "f32"),
  swizzle: (a, lanes) =>
    numbersOf(
      a.type.scalar,
      [...lanes].map((lane) => lanesOf(a)["rgba".indexOf(lane)]),
    ),
  vector: (...parts) => numbersOf(commonType(parts).scalar, parts.flatMap(lanesOf)),
  convert: (a, scalar) => numbersOf(scalar, lanesOf(a)),
  bitcast,
};
