import { convert } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { isPlain, type MatrixType, type PlainType, type Scalar, type Type } from "../../ir/types.ts";
import type { Context } from "./context.ts";
import { glslName } from "./keywords.ts";

export const isNumeric = (type: Type): type is PlainType | MatrixType => isPlain(type) || type.kind === "matrix";
export const isInteger = (type: Type): type is PlainType =>
  isPlain(type) && (type.scalar === "i32" || type.scalar === "u32");

export function scalarConverts(c: Context, from: Scalar, to: Scalar): boolean {
  if (from === to) return true;
  if (from === "bool" || !c.has("conversions")) return false;
  return to === "f32" || (from === "i32" && to === "u32" && c.has("glsl400"));
}

export const converts = (c: Context, from: Type, to: Type): boolean =>
  from === to || (isPlain(from) && isPlain(to) && from.size === to.size && scalarConverts(c, from.scalar, to.scalar));

/** The node with its scalars converted, where the language does that unasked, and otherwise as it is. */
export const promote = (c: Context, node: Expression, scalar: Scalar): Expression =>
  isPlain(node.type) && scalarConverts(c, node.type.scalar, scalar) ? convert(node, scalar) : node;

/** Promotes one operand towards the other's scalar type. */
export const promoteToMatch = (c: Context, node: Expression, other: Expression): Expression =>
  isNumeric(other.type) ? promote(c, node, other.type.scalar) : node;

/** `what` starts the sentence of the fault. */
export function coerce(c: Context, node: Expression, type: Type, what: string): Expression {
  if (node.type === type) return node;
  if (!converts(c, node.type, type)) c.fail(`${what} must be ${glslName(type)}, not ${glslName(node.type)}.`);
  return convert(node, (type as PlainType).scalar);
}

export const typeList = (nodes: readonly Expression[]): string =>
  `(${nodes.map(({ type }) => glslName(type)).join(", ")})`;
