import type { Span } from "../base/source.ts";
import { builtins, letterType, type BuiltinName } from "./builtins.ts";
import { foldBuiltin } from "./fold-builtins.ts";
import { foldBinary, foldBitcast, foldConvert, foldProduct, foldUnary, isExact } from "./fold.ts";
import type {
  BinaryOperator,
  Constant,
  Expression,
  FunctionDeclaration,
  TextureCall,
  TextureOperands,
  UnaryOperator,
  Value,
  Variable,
} from "./nodes.ts";
import { binaryType } from "./operators.ts";
import {
  f32,
  i32,
  isFloatScalar,
  partCount,
  partType,
  plainType,
  u32,
  voidType,
  withScalar,
  type MatrixType,
  type PlainType,
  type Scalar,
  type TextureType,
  type Type,
} from "./types.ts";
import { fitScalar, isFiniteValue, partsOf, zeroValue } from "./values.ts";

// These constructors trust their operands; readers check first, with operators.ts and builtins.ts.
// They fold as they go. Plain constant arithmetic keeps its shape, so that the output reads like the source. Whatever
// a target's own compiler might refuse to evaluate (overflow, a zero divisor, a domain error) becomes its result.

export const constant = (type: Type, value: Value, written?: number): Constant => ({
  kind: "constant",
  type,
  value,
  depth: 1,
  written,
});

/** A number as a scalar, or in every lane of a vector. */
export function literal(type: PlainType, written: number): Expression {
  const scalar = constant(plainType(type.scalar), fitScalar[type.scalar](written), written);
  return splat(scalar, type.size);
}

export const zero = (type: Type): Constant => constant(type, zeroValue(type));

export const scalarOf = ({ type }: Expression): Scalar => (type as PlainType).scalar;

/** Only a `constant` node can hold a number that is not finite. */
const isUnusual = (operand: Expression): boolean => operand.kind === "constant" && !isFiniteValue(operand.value);

function depthOver(operands: readonly Expression[]): number {
  let depth = 0;
  for (const operand of operands) if (operand.depth > depth) depth = operand.depth;
  return depth + 1;
}

function valuesOf(operands: readonly Expression[]): Value[] | undefined {
  for (const operand of operands) if (operand.value === undefined) return undefined;
  return operands.map((operand) => operand.value!);
}

export function reference(variable: Variable): Expression {
  const { type, value } = variable;
  if (value !== undefined && !isFiniteConstant(value)) return constant(type, value);
  return { kind: "variable", type, value, depth: 1, variable };
}

const finiteComposites = new WeakMap<object, boolean>();

/** Remembered for composites, since a large table may be named many times. */
function isFiniteConstant(value: Value): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (!finiteComposites.has(value)) finiteComposites.set(value, isFiniteValue(value));
  return finiteComposites.get(value)!;
}

export function unary(operator: UnaryOperator, operand: Expression): Expression {
  const { type } = operand;
  let value: Value | undefined;
  if (operand.value !== undefined) {
    const scalar = scalarOf(operand);
    value = foldUnary(operator, scalar, operand.value);
    if (operand.kind === "constant") {
      return constant(type, value, operator === "-" && operand.written ? -operand.written : undefined);
    }
    if (operator === "-" && !isFloatScalar(scalar) && !isExact("-", 0, operand.value, value)) {
      return constant(type, value);
    }
  }
  return { kind: "unary", type, value, depth: operand.depth + 1, operator, operand };
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  const type = binaryType(operator, left.type, right.type)!;
  let value: Value | undefined;
  if (left.value !== undefined && right.value !== undefined) {
    const scalar = scalarOf(left);
    const hasMatrix = left.type.kind === "matrix" || right.type.kind === "matrix";
    const hasScalar = left.type.kind === "scalar" || right.type.kind === "scalar";
    value =
      operator === "*" && hasMatrix && !hasScalar
        ? foldProduct(scalar, left.value, right.value)
        : foldBinary(operator, scalar, left.value, right.value);
    const keepsShape =
      "+-*/".includes(operator) &&
      (isFloatScalar(scalar)
        ? isFiniteValue(value) && !isUnusual(left) && !isUnusual(right)
        : isExact(operator, left.value, right.value, value));
    if (!keepsShape) return constant(type, value);
  }
  return { kind: "binary", type, value, depth: Math.max(left.depth, right.depth) + 1, operator, left, right };
}

/** With no arguments, the type's zero. */
export function construct(type: Type, args: readonly Expression[]): Expression {
  if (args.length === 0) return zero(type);
  if (args.length === 1 && args[0].type === type) return args[0];
  let value = valuesOf(args);
  if (value) {
    if (type.kind === "vector") {
      value = args.length === 1 ? new Array<Value>(type.size).fill(value[0]) : value.flatMap(partsOf);
    }
    if (args.some(isUnusual)) return constant(type, value);
  }
  return { kind: "construct", type, value, depth: depthOver(args), args };
}

/** Widens a scalar to `size` lanes; a vector stays as it is. */
export const splat = (operand: Expression, size: number): Expression =>
  size > 1 && operand.type.kind === "scalar" ? construct(plainType(scalarOf(operand), size), [operand]) : operand;

export function convert(operand: Expression, scalar: Scalar): Expression {
  const from = scalarOf(operand);
  if (from === scalar) return operand;
  const type = withScalar(operand.type as PlainType | MatrixType, scalar);
  if (operand.value === undefined)
    return { kind: "convert", type, value: undefined, depth: operand.depth + 1, operand };
  const written = operand.kind === "constant" && from === "abstract-float" ? operand.written : undefined;
  return constant(type, foldConvert(from, scalar, operand.value), isFloatScalar(scalar) ? written : undefined);
}

export function bitcast(operand: Expression, type: PlainType): Expression {
  if (operand.type === type) return operand;
  const value = operand.value === undefined ? undefined : foldBitcast(scalarOf(operand), type.scalar, operand.value);
  if (value !== undefined) return constant(type, value);
  return { kind: "bitcast", type, value, depth: operand.depth + 1, operand };
}

/** A swizzle of a scalar widens it, and a swizzle of a swizzle is one swizzle. */
export function swizzle(operand: Expression, lanes: readonly number[]): Expression {
  if (operand.type.kind === "scalar") return splat(operand, lanes.length);
  if (operand.kind === "swizzle") {
    return swizzle(
      operand.operand,
      lanes.map((lane) => operand.lanes[lane]),
    );
  }
  const type = plainType(scalarOf(operand), lanes.length);
  if (type === operand.type && lanes.every((lane, i) => lane === i)) return operand;
  let value: Value | undefined;
  if (operand.value !== undefined) {
    const parts = partsOf(operand.value);
    value = lanes.length === 1 ? parts[lanes[0]] : lanes.map((lane) => parts[lane]);
    if (operand.kind === "constant") return constant(type, value);
  }
  return { kind: "swizzle", type, value, depth: operand.depth + 1, operand, lanes };
}

/** A constant index that is out of range is clamped, as a device would clamp any other. */
export function index(operand: Expression, position: Expression): Expression {
  const type = partType(operand.type);
  let value: Value | undefined;
  if (typeof position.value === "number") {
    const inRange = Math.max(Math.min(position.value, (partCount(operand.type) || Infinity) - 1), 0);
    if (operand.type.kind === "vector") return swizzle(operand, [inRange]);
    if (inRange !== position.value) position = constant(position.type, inRange);
    value = operand.value === undefined ? undefined : partsOf(operand.value)[inRange];
    if (operand.kind === "constant") return constant(type, value!);
  }
  return { kind: "index", type, value, depth: Math.max(operand.depth, position.depth) + 1, operand, index: position };
}

export function member(operand: Expression, position: number): Expression {
  const type = partType(operand.type, position);
  const value = operand.value === undefined ? undefined : partsOf(operand.value)[position];
  if (operand.kind === "constant") return constant(type, value!);
  return { kind: "member", type, value, depth: operand.depth + 1, operand, member: position };
}

/** A component, column, element or member. */
export const part = (operand: Expression, position: number): Expression =>
  operand.type.kind === "struct" ? member(operand, position) : index(operand, constant(i32, position));

export function builtin(name: BuiltinName, args: readonly Expression[], at?: Span): Expression {
  const type = letterType(builtins.get(name)!.result, args[0].type);
  const values = valuesOf(args);
  if (values) return constant(type, foldBuiltin(name, (type as PlainType).scalar, values));
  return { kind: "builtin", type, value: undefined, depth: depthOver(args), name, args, at };
}

export const call = (callee: FunctionDeclaration, args: readonly Expression[]): Expression => ({
  kind: "call",
  type: callee.result,
  value: undefined,
  depth: depthOver(args),
  callee,
  args,
});

function textureResult(operation: TextureCall["operation"], { dimension, sampled }: TextureType): Type {
  if (operation === "store") return voidType;
  if (operation === "size") return plainType("u32", dimension === "1d" ? 1 : dimension === "3d" ? 3 : 2);
  if (operation === "layers" || operation === "levels" || operation === "samples") return u32;
  if (sampled !== "depth") return plainType(sampled, 4);
  return operation === "gather" ? plainType("f32", 4) : f32;
}

/** An operand that is left out must be absent or undefined. */
export function texture(operation: TextureCall["operation"], operands: TextureOperands, at?: Span): Expression {
  const type = textureResult(operation, operands.texture.type as TextureType);
  const depth = depthOver((Object.values(operands) as Expression[]).filter(Boolean));
  return { kind: "texture", type, value: undefined, depth, operation, operands, at };
}
