import type { BinaryOperator, UnaryOperator, Value } from "./nodes.ts";
import { isFloatScalar, isIntegerScalar, type Scalar } from "./types.ts";
import { bitsToFloat, fitScalar, floatToBits, partsOf, zipValues } from "./values.ts";

// Operators and casts on constants. Where GLSL leaves a result undefined, it is the one that WGSL gives at run time.

type Operation = (a: number, b: number) => number;

const anyScalar: Record<BinaryOperator, Operation> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  "&&": (a, b) => a && b,
  "||": (a, b) => a || b,
  "==": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
  "<": (a, b) => Number(a < b),
  "<=": (a, b) => Number(a <= b),
  ">": (a, b) => Number(a > b),
  ">=": (a, b) => Number(a >= b),
};

const integerDivision = {
  "/": (a, b) => (b === 0 ? a : Math.trunc(a / b)),
  "%": (a, b) => (b === 0 ? 0 : a % b),
} satisfies Record<string, Operation>;

const wide =
  (operation: (a: bigint, b: bigint) => bigint): Operation =>
  (a, b) =>
    Number.isFinite(a + b) ? Number(operation(BigInt(a), BigInt(b))) : NaN;

const byScalar: Partial<Record<Scalar, Partial<Record<BinaryOperator, Operation>>>> = {
  i32: { ...integerDivision, "*": Math.imul },
  u32: { ...integerDivision, "*": Math.imul, ">>": (a, b) => a >>> b },
  "abstract-int": {
    ...integerDivision,
    "&": wide((a, b) => a & b),
    "|": wide((a, b) => a | b),
    "^": wide((a, b) => a ^ b),
    "<<": (a, b) => a && a * 2 ** b,
    ">>": (a, b) => Math.floor(a / 2 ** b),
  },
};

/** Component by component. `scalar` is the left operand's. */
export function foldBinary(operator: BinaryOperator, scalar: Scalar, left: Value, right: Value): Value {
  const operation = byScalar[scalar]?.[operator] ?? anyScalar[operator];
  const fit = fitScalar[scalar];
  if (typeof left === "number" && typeof right === "number") return fit(operation(left, right));
  return zipValues([left, right], (a, b) => fit(operation(a, b)));
}

/** Whether integer arithmetic gives its mathematical result, with no wrapping and no zero divisor. */
export function isExact(operator: BinaryOperator, left: Value, right: Value, result: Value): boolean {
  const exact = zipValues([left, right, result], (a, b, r) => Number(Math.trunc(anyScalar[operator](a, b)) === r));
  return partsOf(exact).every(Boolean);
}

const unaryOperations: Record<UnaryOperator, (a: number) => number> = {
  "-": (a) => -a,
  "!": (a) => 1 - a,
  "~": (a) => -a - 1,
};

export const foldUnary = (operator: UnaryOperator, scalar: Scalar, operand: Value): Value =>
  zipValues([operand], (a) => fitScalar[scalar](unaryOperations[operator](a)));

export const dotValues = (a: Value, b: Value): number =>
  partsOf(a).reduce<number>((sum, x, i) => sum + (x as number) * (partsOf(b)[i] as number), 0);

export const transposeValue = (matrix: Value): Value =>
  partsOf(partsOf(matrix)[0]).map((_, row) => partsOf(matrix).map((column) => partsOf(column)[row]));

const isMatrixValue = (value: Value): boolean => typeof partsOf(value)[0] !== "number";

/** The linear-algebra product, where one side is a matrix and neither is a scalar. */
export function foldProduct(scalar: Scalar, left: Value, right: Value): Value {
  if (!isMatrixValue(left)) return partsOf(right).map((column) => fitScalar[scalar](dotValues(left, column)));
  const rows = transposeValue(left);
  const times = (column: Value): Value => foldProduct(scalar, column, rows);
  return isMatrixValue(right) ? partsOf(right).map(times) : times(right);
}

/** The integers that an `f32` saturates to. */
const floatRanges: Partial<Record<Scalar, [number, number]>> = { i32: [-(2 ** 31), 2147483520], u32: [0, 4294967040] };

export function foldConvert(from: Scalar, to: Scalar, operand: Value): Value {
  const [low, high] = (isFloatScalar(from) && floatRanges[to]) || [-Infinity, Infinity];
  return zipValues([operand], (x) => fitScalar[to](isIntegerScalar(to) ? Math.min(Math.max(x, low), high) : x));
}

/** Nothing for `f16`, or where the result is a NaN, whose bits a number cannot keep. */
export function foldBitcast(from: Scalar, to: Scalar, operand: Value): Value | undefined {
  if (from === "f16" || to === "f16") return undefined;
  const result = zipValues([operand], (x) => {
    const bits = isFloatScalar(from) ? floatToBits(x) : x;
    return to === "f32" ? bitsToFloat(bits) : fitScalar[to](bits);
  });
  return partsOf(result).some(Number.isNaN) ? undefined : result;
}
