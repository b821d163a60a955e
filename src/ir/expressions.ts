import { mapped } from "../base/lists.ts";
import type { Span } from "../base/source.ts";
import { builtins, letterType, type BuiltinName } from "./builtins.ts";
import { foldBuiltin } from "./fold-builtins.ts";
import { foldBinary, foldBitcast, foldConvert, foldProduct, foldUnary, isExact } from "./fold.ts";
import {
  Has,
  type BinaryOperator,
  type BuiltinCall,
  type Call,
  type Cast,
  type Constant,
  type Construct,
  type Expression,
  type FunctionDeclaration,
  type Index,
  type MemberAccess,
  type Reference,
  type Space,
  type Swizzle,
  type TextureCall,
  type TextureOperands,
  type Unary,
  type UnaryOperator,
  type Value,
  type Variable,
} from "./nodes.ts";
import { binaryType, isArithmetic } from "./operators.ts";
import { isSameExpression } from "./same.ts";
import { listNode, stepNode } from "./shapes.ts";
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

const none: readonly Expression[] = [];

export function constant(type: Type, value: Value, written?: number): Constant {
  const node = listNode<Constant>("constant", type, value, none, 0);
  node.written = written;
  return node;
}

/** A number as a scalar, or in every lane of a vector. */
export function literal(type: PlainType, written: number): Expression {
  const value = type.scalar === "f32" ? Math.fround(written) : fitScalar[type.scalar](written);
  return splat(constant(plainType(type.scalar), value, written), type.size);
}

export const zero = (type: Type): Constant => constant(type, zeroValue(type));

export const scalarOf = ({ type }: Expression): Scalar => (type as PlainType).scalar;

/** Only a `constant` node can hold a number that is not finite. */
const isUnusual = (operand: Expression): boolean => operand.kind === "constant" && !isFiniteValue(operand.value);

function valuesOf(operands: readonly Expression[]): Value[] | undefined {
  for (let i = 0; i < operands.length; i++) if (operands[i].value === undefined) return undefined;
  return mapped(operands, (operand) => operand.value!);
}

function spaceHas(space: Space): number {
  if (space === "function" || space === "let" || space === "parameter" || space === "constant") return 0;
  return space === "uniform" || space === "storage" ? Has.global | Has.buffer : Has.global;
}

export function reference(variable: Variable): Expression {
  const { type, value } = variable;
  if (value !== undefined && !isFiniteConstant(value)) return constant(type, value);
  const node = listNode<Reference>("variable", type, value, none, spaceHas(variable.space));
  node.variable = variable;
  return node;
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
  const node = stepNode<Unary>("unary", type, value, operand);
  node.operator = operator;
  return node;
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  const type = binaryType(operator, left.type, right.type)!;
  let value: Value | undefined;
  if (left.value !== undefined && right.value !== undefined) {
    value = foldOperands(operator, left, right);
    if (!keepsShape(operator, left, right, value)) return constant(type, value);
  }
  if (!isArithmetic(operator) && isNanTest(operator, left, right)) {
    return operator === "!=" ? builtin("isnan", [left]) : unary("!", builtin("isnan", [left]));
  }
  const depth = Math.max(left.depth, right.depth) + 1;
  return { kind: "binary", type, value, depth, has: left.has | right.has, operator, left, right };
}

/** A float compared with itself. Compilers that take all floats to be finite would answer without looking. */
const isNanTest = (operator: BinaryOperator, left: Expression, right: Expression): boolean =>
  operator.endsWith("=") && isFloatScalar(scalarOf(left)) && !(left.has & Has.effect) && isSameExpression(left, right);

function foldOperands(operator: BinaryOperator, left: Expression, right: Expression): Value {
  const hasMatrix = left.type.kind === "matrix" || right.type.kind === "matrix";
  const hasScalar = left.type.kind === "scalar" || right.type.kind === "scalar";
  return operator === "*" && hasMatrix && !hasScalar
    ? foldProduct(scalarOf(left), left.value!, right.value!)
    : foldBinary(operator, scalarOf(left), left.value!, right.value!);
}

const keepsShape = (operator: BinaryOperator, left: Expression, right: Expression, result: Value): boolean =>
  "+-*/".includes(operator) &&
  (isFloatScalar(scalarOf(left))
    ? isFiniteValue(result) && !isUnusual(left) && !isUnusual(right)
    : isExact(operator, left.value!, right.value!, result));

/** One scalar fills every lane. */
function lanesOf(parts: readonly Value[], size: number): Value[] {
  const lanes = ([] as Value[]).concat(...parts);
  while (lanes.length < size) lanes.push(lanes[0]);
  return lanes;
}

/** With no arguments, the type's zero. */
export function construct(type: Type, args: readonly Expression[]): Expression {
  if (args.length === 0) return zero(type);
  if (args.length === 1 && args[0].type === type) return args[0];
  let value = valuesOf(args);
  if (value) {
    if (type.kind === "vector" && args.length < type.size) value = lanesOf(value, type.size);
    if (args.some(isUnusual)) return constant(type, value);
  }
  return listNode<Construct>("construct", type, value, args, 0);
}

/** Widens a scalar to `size` lanes; a vector stays as it is. */
export const splat = (operand: Expression, size: number): Expression =>
  size > 1 && operand.type.kind === "scalar" ? construct(plainType(scalarOf(operand), size), [operand]) : operand;

export function convert(operand: Expression, scalar: Scalar): Expression {
  const from = scalarOf(operand);
  if (from === scalar) return operand;
  const type = withScalar(operand.type as PlainType | MatrixType, scalar);
  if (operand.value === undefined) return stepNode<Cast>("convert", type, undefined, operand);
  const written = operand.kind === "constant" && from === "abstract-float" ? operand.written : undefined;
  return constant(type, foldConvert(from, scalar, operand.value), isFloatScalar(scalar) ? written : undefined);
}

export function bitcast(operand: Expression, type: PlainType): Expression {
  if (operand.type === type) return operand;
  const value = operand.value === undefined ? undefined : foldBitcast(scalarOf(operand), type.scalar, operand.value);
  if (value !== undefined) return constant(type, value);
  return stepNode<Cast>("bitcast", type, value, operand);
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
  const node = stepNode<Swizzle>("swizzle", type, value, operand);
  node.lanes = lanes;
  return node;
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
  const node = stepNode<Index>("index", type, value, operand);
  node.index = position;
  node.depth = Math.max(node.depth, position.depth + 1);
  node.has |= position.has;
  return node;
}

export function member(operand: Expression, position: number): Expression {
  const type = partType(operand.type, position);
  const value = operand.value === undefined ? undefined : partsOf(operand.value)[position];
  if (operand.kind === "constant") return constant(type, value!);
  const node = stepNode<MemberAccess>("member", type, value, operand);
  node.member = position;
  return node;
}

/** A component, column, element or member. */
export const part = (operand: Expression, position: number): Expression =>
  operand.type.kind === "struct" ? member(operand, position) : index(operand, constant(i32, position));

export function builtin(name: BuiltinName, args: readonly Expression[], at?: Span): Expression {
  const { result, has } = builtins.get(name)!;
  const type = letterType(result, args[0].type);
  const values = valuesOf(args);
  if (values) return constant(type, foldBuiltin(name, (type as PlainType).scalar, values));
  const node = listNode<BuiltinCall>("builtin", type, undefined, args, has);
  node.name = name;
  node.at = at;
  return node;
}

export function call(callee: FunctionDeclaration, args: readonly Expression[]): Expression {
  const node = listNode<Call>("call", callee.result, undefined, args, Has.call | Has.effect);
  node.callee = callee;
  return node;
}

function textureResult(operation: TextureCall["operation"], { dimension, sampled }: TextureType): Type {
  if (operation === "store") return voidType;
  if (operation === "size") return plainType("u32", dimension === "1d" ? 1 : dimension === "3d" ? 3 : 2);
  if (operation === "layers" || operation === "levels" || operation === "samples") return u32;
  if (sampled !== "depth") return plainType(sampled, 4);
  return operation === "gather" ? plainType("f32", 4) : f32;
}

/** An operand that is left out must be absent or undefined. */
export function texture(operation: TextureCall["operation"], given: TextureOperands, at?: Span): Expression {
  const { component, texture, sampler, coordinates, layer, compare, bias, level } = given;
  const { gradientX, gradientY, offset, sample, texel } = given;
  // In the order of evaluation, and always of one shape.
  // prettier-ignore
  const operands = {
    component, texture, sampler, coordinates, layer, compare, bias, level, gradientX, gradientY, offset, sample, texel,
  };
  // prettier-ignore
  const args = [
    component, texture, sampler, coordinates, layer, compare, bias, level, gradientX, gradientY, offset, sample, texel,
  ].filter((operand) => operand !== undefined);
  const type = textureResult(operation, texture.type as TextureType);
  const has = operation === "store" ? Has.texture | Has.effect : Has.texture;
  const node = listNode<TextureCall>("texture", type, undefined, args, has);
  node.operation = operation;
  node.operands = operands;
  node.at = at;
  return node;
}

/** What each of a texture call's `args` is for, given its `operands` or a copy of them. */
export const rolesOf = (operands: TextureOperands): (keyof TextureOperands)[] =>
  (Object.keys(operands) as (keyof TextureOperands)[]).filter((role) => operands[role]);
