import { binary, constant, convert, splat, unary, zero } from "../../ir/expressions.ts";
import type { BinaryOperator, Expression, UnaryOperator } from "../../ir/nodes.ts";
import { binaryType, isArithmetic, unaryType } from "../../ir/operators.ts";
import { bool, f32, isPlain, voidType, type PlainType } from "../../ir/types.ts";
import type { Context } from "./context.ts";
import { isInteger, isNumeric, promoteToMatch } from "./conversions.ts";
import { byColumns, compare } from "./formulas.ts";
import { glslName } from "./keywords.ts";

// GLSL's rules for operators, where they differ from the IR's. Each gives nothing for bad operands.

type Rule = (c: Context, operator: BinaryOperator, left: Expression, right: Expression) => Expression | undefined;

const asInIr: Rule = (_, operator, left, right) =>
  binaryType(operator, left.type, right.type) && binary(operator, left, right);

const arithmetic: Rule = (c, operator, left, right) => {
  const direct = asInIr(c, operator, left, right);
  if (direct) return direct;
  const [matrix, other] = left.type.kind === "matrix" ? [left.type, right.type] : [right.type, left.type];
  const isByComponent = matrix.kind === "matrix" && operator !== "*" && (other === f32 || other === matrix);
  return isByComponent ? byColumns(c, operator as "+" | "-" | "/", left, right) : undefined;
};

const integral: Rule = (c, operator, left, right) => {
  c.need("glsl130", `The operator "${operator}"`);
  if (!isInteger(left.type) || !isInteger(right.type)) return undefined;
  if (operator === "%") return asInIr(c, operator, left, right);
  if (operator === "<<" || operator === ">>") {
    return asInIr(c, operator, left, splat(convert(right, "u32"), left.type.size));
  }
  return asInIr(c, operator, splat(left, right.type.size), splat(right, left.type.size));
};

const order: Rule = (c, operator, left, right) =>
  left.type.kind === "scalar" ? asInIr(c, operator, left, right) : undefined;

const equality: Rule = (c, operator, left, right) => {
  const { type } = left;
  if (type !== right.type || type === voidType || type.handleCount > 0) return undefined;
  if (type.kind === "array") c.need("glsl120", "Comparing arrays");
  return compare(c, operator as "==" | "!=", left, right);
};

const exclusiveOr: Rule = (c, _, left, right) => (left.type === bool ? asInIr(c, "!=", left, right) : undefined);

const rules = new Map<string, Rule>(
  (
    [
      ["+ - * /", arithmetic],
      ["% & | ^ << >>", integral],
      ["< > <= >=", order],
      ["== !=", equality],
      ["&& ||", asInIr],
      ["^^", exclusiveOr],
    ] as const
  ).flatMap(([operators, rule]) => operators.split(" ").map((operator) => [operator, rule] as const)),
);

export function applyBinary(c: Context, operator: string, left: Expression, right: Expression): Expression {
  const isCommon = isArithmetic(operator) && binaryType(operator as BinaryOperator, left.type, right.type);
  return isCommon ? binary(operator as BinaryOperator, left, right) : applyRule(c, operator, left, right);
}

function applyRule(c: Context, operator: string, left: Expression, right: Expression): Expression {
  let a = left;
  let b = right;
  const areMixed = isNumeric(a.type) && isNumeric(b.type) && a.type.scalar !== b.type.scalar;
  if (areMixed && operator !== "<<" && operator !== ">>") {
    a = promoteToMatch(c, a, b);
    b = promoteToMatch(c, b, a);
  }
  return (
    rules.get(operator)!(c, operator as BinaryOperator, a, b) ??
    c.fail(`"${operator}" cannot take ${glslName(left.type)} and ${glslName(right.type)}.`)
  );
}

function sign(operator: "+" | "-", operand: Expression): Expression | undefined {
  const { type } = operand;
  if (!isNumeric(type) || type.scalar === "bool") return undefined;
  if (operator === "+") return operand;
  if (!isPlain(type)) return binary("*", operand, constant(f32, -1));
  return type.scalar === "u32" ? binary("-", zero(type), operand) : unary("-", operand);
}

export function applyUnary(c: Context, operator: UnaryOperator | "+", operand: Expression): Expression {
  if (operator === "~") c.need("glsl130", 'The operator "~"');
  let result: Expression | undefined;
  if (operator === "+" || operator === "-") result = sign(operator, operand);
  else if (unaryType(operator, operand.type) && (operator === "~" || (operand.type as PlainType).size === 1)) {
    result = unary(operator, operand);
  }
  return result ?? c.fail(`"${operator}" cannot take ${glslName(operand.type)}.`);
}
