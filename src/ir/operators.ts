import type { BinaryOperator, UnaryOperator } from "./nodes.ts";
import { bool, isIntegerScalar, isPlain, matrixType, plainType, type Type } from "./types.ts";

// The operators' type rules, which are WGSL's. Each gives the result's type, or nothing for bad operands.

type Rule = (left: Type, right: Type) => Type | undefined;

const arithmetic: Rule = (left, right) => {
  if (!isPlain(left) || !isPlain(right) || left.scalar !== right.scalar || left.scalar === "bool") return undefined;
  if (left === right || right.size === 1) return left;
  return left.size === 1 ? right : undefined;
};

const sum: Rule = (left, right) => (left.kind === "matrix" && left === right ? left : arithmetic(left, right));

const product: Rule = (left, right) => {
  if (left.kind !== "matrix") {
    if (right.kind !== "matrix") return arithmetic(left, right);
    if (!isPlain(left) || left.scalar !== right.scalar) return undefined;
    if (left.size === 1) return right;
    return left.size === right.rows ? plainType(left.scalar, right.columns) : undefined;
  }
  const { scalar, columns, rows } = left;
  if (right === plainType(scalar)) return left;
  if (right === plainType(scalar, columns)) return plainType(scalar, rows);
  const chains = right.kind === "matrix" && right.scalar === scalar && right.rows === columns;
  return chains ? matrixType(scalar, right.columns, rows) : undefined;
};

const isInteger = (type: Type): boolean => isPlain(type) && isIntegerScalar(type.scalar);
const isBoolean = (type: Type): boolean => isPlain(type) && type.scalar === "bool";

const exclusiveOr: Rule = (left, right) => (left === right && isInteger(left) ? left : undefined);
const bitwise: Rule = (left, right) => (left === right && isBoolean(left) ? left : exclusiveOr(left, right));
const shift: Rule = (left, right) =>
  isPlain(left) && isInteger(left) && right === plainType("u32", left.size) ? left : undefined;
const logical: Rule = (left, right) => (left === bool && right === bool ? bool : undefined);
const equality: Rule = (left, right) => (left === right && isPlain(left) ? plainType("bool", left.size) : undefined);
const order: Rule = (left, right) => (isBoolean(left) ? undefined : equality(left, right));

const binaryRules: Record<BinaryOperator, Rule> = {
  "+": sum,
  "-": sum,
  "*": product,
  "/": arithmetic,
  "%": arithmetic,
  "&": bitwise,
  "|": bitwise,
  "^": exclusiveOr,
  "<<": shift,
  ">>": shift,
  "&&": logical,
  "||": logical,
  "==": equality,
  "!=": equality,
  "<": order,
  "<=": order,
  ">": order,
  ">=": order,
};

/** Most of a shader's operators are these, on floats. */
export const isArithmetic = (operator: string): boolean =>
  operator === "*" || operator === "+" || operator === "-" || operator === "/";

export const binaryType = (operator: BinaryOperator, left: Type, right: Type): Type | undefined =>
  (isArithmetic(operator) ? arithmetic(left, right) : undefined) ?? binaryRules[operator](left, right);

const unaryRules: Record<UnaryOperator, (type: Type) => boolean> = {
  "-": (type) => isPlain(type) && type.scalar !== "bool" && type.scalar !== "u32",
  "!": isBoolean,
  "~": isInteger,
};

export const unaryType = (operator: UnaryOperator, operand: Type): Type | undefined =>
  unaryRules[operator](operand) ? operand : undefined;
