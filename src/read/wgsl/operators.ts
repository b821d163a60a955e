import { binary, scalarOf, unary } from "../../ir/expressions.ts";
import type { BinaryOperator, Expression, UnaryOperator } from "../../ir/nodes.ts";
import { binaryType, unaryType } from "../../ir/operators.ts";
import { isIntegerScalar, typeName } from "../../ir/types.ts";
import { scalarsOf, zipValues } from "../../ir/values.ts";
import { commonScalar, fits, leafScalar, toConcrete, toScalar } from "./conversion.ts";
import type { Parser } from "./parser.ts";

/** WGSL refuses a constant that overflows or is not a number. */
export function checkConstant(p: Parser, node: Expression, at: number): Expression {
  if (node.value === undefined || fits(node.value, scalarOf(node))) return node;
  return p.fail(at, `The result of this constant expression does not fit in ${scalarOf(node)}.`);
}

export function applyUnary(p: Parser, operator: UnaryOperator, operand: Expression, at: number): Expression {
  if (!unaryType(operator, operand.type)) p.fail(at, `"${operator}" does not take ${typeName(operand.type)}.`);
  return unary(operator, operand);
}

const isShift = (operator: BinaryOperator): boolean => operator === "<<" || operator === ">>";

/** Refuses a constant divisor or shift count that can give no result. */
function checkRightSide(p: Parser, operator: BinaryOperator, left: Expression, right: Expression, at: number): void {
  const scalar = scalarOf(left);
  if (right.value === undefined || !isIntegerScalar(scalar)) return;
  if ((operator === "/" || operator === "%") && scalarsOf(right.value).includes(0)) {
    p.fail(at, "This divides an integer by zero.");
  }
  if (isShift(operator) && scalar !== "abstract-int" && scalarsOf(right.value).some((count) => count > 31)) {
    p.fail(at, "A shift must be by fewer than 32 bits.");
  }
}

export function applyBinary(
  p: Parser,
  operator: BinaryOperator,
  first: Expression,
  second: Expression,
  at: number,
): Expression {
  let left = first;
  let right = second;
  if (isShift(operator)) {
    right = toScalar(p, right, "u32", at);
    if (right.value === undefined) left = toConcrete(p, left, at);
  } else if (left.type !== right.type) {
    const scalar = commonScalar(leafScalar(left.type), leafScalar(right.type));
    left = toScalar(p, left, scalar, at);
    right = toScalar(p, right, scalar, at);
  }
  if (!binaryType(operator, left.type, right.type)) {
    p.fail(at, `"${operator}" does not take ${typeName(first.type)} and ${typeName(second.type)}.`);
  }
  checkRightSide(p, operator, left, right, at);
  const node = binary(operator, left, right);
  if (operator === "<<" && node.value !== undefined) {
    const exact = zipValues([left.value!, right.value!], (bits, count) => bits && bits * 2 ** count);
    if (!fits(exact, scalarOf(node))) p.fail(at, `This shift loses bits that do not fit in ${scalarOf(node)}.`);
  }
  return checkConstant(p, node, at);
}
