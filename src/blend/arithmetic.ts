export type Scalar = "bool" | "i32" | "u32" | "f32" | "f16";

export interface ValueType {
  readonly scalar: Scalar;
  readonly size: number;
}

/** A scalar or a vector: a node of generated code, or some numbers. */
export interface Value {
  readonly type: ValueType;
}

/** A number takes the scalar type of the value beside it, and a scalar widens to the vector beside it. */
export type Operand = Value | number;

export type MathName = "abs" | "clamp" | "dot" | "max" | "min" | "pow" | "round" | "sqrt";
export type Comparison = "equal" | "less" | "less-equal";

/** All that the equations are written with. The pass builder, the text emitter and plain numbers each provide it. */
export interface BlendArithmetic {
  /** `type` is always that of some value from the same arithmetic. */
  constant(type: ValueType, value: number | readonly number[]): Value;
  add(a: Operand, b: Operand): Value;
  subtract(a: Operand, b: Operand): Value;
  multiply(a: Operand, b: Operand): Value;
  divide(a: Operand, b: Operand): Value;
  /** As in WGSL, so `round` goes to even. */
  math(name: MathName, ...args: Operand[]): Value;
  compare(how: Comparison, a: Operand, b: Operand): Value;
  and(a: Operand, b: Operand): Value;
  or(a: Operand, b: Operand): Value;
  xor(a: Operand, b: Operand): Value;
  not(a: Value): Value;
  shiftLeft(a: Operand, count: number): Value;
  shiftRight(a: Operand, count: number): Value;
  /** Of floats. Both sides are computed. */
  select(condition: Value, ifTrue: Operand, ifFalse: Operand): Value;
  /** Lanes are from `rgba`. */
  swizzle(a: Value, lanes: string): Value;
  vector(...parts: Operand[]): Value;
  convert(a: Value, scalar: Scalar): Value;
  bitcast(a: Value, scalar: Scalar): Value;
}

export const isValue = (operand: Operand): operand is Value => typeof operand !== "number";

/** The type of an operation by components: the first value's scalar, in the widest value's size. */
export function commonType(operands: readonly Operand[]): ValueType {
  const types = operands.filter(isValue).map(({ type }) => type);
  return { scalar: types[0].scalar, size: Math.max(...types.map(({ size }) => size)) };
}

export const sizeOf = (operand: Operand): number => (isValue(operand) ? operand.type.size : 1);
