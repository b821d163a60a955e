import { mapped } from "../../base/lists.ts";
import { binary, constant, construct, literal, reference, unary } from "../../ir/expressions.ts";
import type { Expression, Value, Variable } from "../../ir/nodes.ts";
import { variable } from "../../ir/statements.ts";
import {
  arrayType,
  isFloatScalar,
  plainType,
  typeName,
  withScalar,
  type MatrixType,
  type PlainType,
  type Scalar,
  type ScalarType,
  type Type,
} from "../../ir/types.ts";
import { fitScalar } from "../../ir/values.ts";
import type { Parser } from "./parser.ts";

// Abstract numbers. An expression of an abstract type is always constant, and takes a concrete type where it is used.

export const isAbstract = (scalar: Scalar | undefined): boolean =>
  scalar === "abstract-float" || scalar === "abstract-int";

/** The scalar of a number, vector or matrix, or of an array of them. */
export function leafScalar(type: Type): Scalar | undefined {
  while (type.kind === "array") type = type.element;
  return type.kind === "vector" || type.kind === "scalar" || type.kind === "matrix" ? type.scalar : undefined;
}

const withLeaf = (type: Type, scalar: Scalar): Type =>
  type.kind === "array"
    ? arrayType(withLeaf(type.element, scalar), type.length)
    : withScalar(type as PlainType | MatrixType, scalar);

const converts = (from: Scalar | undefined, to: Scalar): boolean =>
  from === "abstract-int" ? to !== "bool" : from === "abstract-float" && isFloatScalar(to);

/** The scalar that both convert to, if there is one, and otherwise the first. */
export const commonScalar = (a: Scalar | undefined, b: Scalar | undefined): Scalar | undefined =>
  !a || (b && converts(a, b)) ? b : a;

/** What an abstract scalar becomes when nothing asks for another type. */
export const defaultScalar = (scalar: Scalar): Scalar =>
  scalar === "abstract-int" ? "i32" : scalar === "abstract-float" ? "f32" : scalar;

export function fits(value: Value, scalar: Scalar): boolean {
  if (typeof value !== "number") return value.every((part) => fits(part, scalar));
  if (scalar === "f32") return Number.isFinite(Math.fround(value));
  if (scalar === "abstract-int") return Math.abs(value) <= 2 ** 63;
  return isFloatScalar(scalar) ? Number.isFinite(fitScalar[scalar](value)) : fitScalar[scalar](value) === value;
}

const fitValue = (value: Value, scalar: Scalar): Value =>
  typeof value === "number" ? fitScalar[scalar](value) : mapped(value, (part) => fitValue(part, scalar));

const isSameValue = (a: Value, b: Value | undefined): boolean =>
  typeof a === "number" ? a === b : a.every((part, i) => isSameValue(part, (b as Value[])[i]));

function concreteConstant(p: Parser, { name, initial, at }: Variable, scalar: Scalar): Expression | undefined {
  const node = retype(p, initial!, scalar);
  return node && reference(variable(name, node.type, "constant", { value: node.value, initial: node, at }));
}

/** The same arithmetic in another scalar, which may round differently. */
function rebuild(p: Parser, node: Expression, scalar: Scalar): Expression | undefined {
  if (node.kind === "binary") {
    const left = retype(p, node.left, scalar);
    const right = retype(p, node.right, scalar);
    return left && right && binary(node.operator, left, right);
  }
  if (node.kind === "unary" && node.operator === "-" && scalar !== "u32") {
    const operand = retype(p, node.operand, scalar);
    return operand && unary("-", operand);
  }
  if (node.kind !== "construct") return undefined;
  const args = mapped(node.args, (arg) => retype(p, arg, scalar));
  return args.every((arg) => arg !== undefined) ? construct(withLeaf(node.type, scalar), args) : undefined;
}

/** Keeps the expression's shape where that gives the same value. Nothing if the value does not fit. */
function retype(p: Parser, node: Expression, scalar: Scalar): Expression | undefined {
  if (node.kind === "variable") {
    let known = p.concreteConstants.get(node.variable);
    if (!known) p.concreteConstants.set(node.variable, (known = {}));
    return (known[scalar] ??= concreteConstant(p, node.variable, scalar));
  }
  const exact = node.value!;
  if (!fits(exact, scalar)) return undefined;
  const type = withLeaf(node.type, scalar);
  if (node.kind === "constant" && typeof exact === "number") return literal(type as ScalarType, exact);
  const value = fitValue(exact, scalar);
  const rebuilt = rebuild(p, node, scalar);
  return rebuilt && isSameValue(value, rebuilt.value) ? rebuilt : constant(type, value);
}

/** Converts an abstract operand to `scalar` if WGSL would, and leaves any other for the caller to refuse. */
export function toScalar(p: Parser, node: Expression, scalar: Scalar | undefined, at: number): Expression {
  if (node.value === undefined || !scalar) return node;
  const from = leafScalar(node.type);
  if (from === scalar || !converts(from, scalar)) return node;
  const what = typeof node.value === "number" ? node.value : "This constant";
  return retype(p, node, scalar) ?? p.fail(at, `${what} does not fit in ${scalar}.`);
}

export function toConcrete(p: Parser, node: Expression, at: number): Expression {
  const scalar = leafScalar(node.type);
  return toScalar(p, node, scalar && defaultScalar(scalar), at);
}

export function toType(p: Parser, node: Expression, type: Type, at: number): Expression {
  if (node.type === type) return node;
  const converted = toScalar(p, node, leafScalar(type), at);
  if (converted.type !== type) p.fail(at, `Expected ${typeName(type)}, but found ${typeName(node.type)}.`);
  return converted;
}

/** An index or a count, which is `i32` or `u32`; with `size`, a vector of them. */
export function toInteger(p: Parser, node: Expression, at: number, size = 1): Expression {
  const converted = toScalar(p, node, "i32", at);
  if (converted.type === plainType("i32", size) || converted.type === plainType("u32", size)) return converted;
  return p.fail(
    at,
    `Expected ${size > 1 ? `a vector of ${size} integers` : "an integer"}, but found ${typeName(node.type)}.`,
  );
}
