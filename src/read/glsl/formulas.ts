import { binary, builtin, call, constant, construct, index, part, reference, unary } from "../../ir/expressions.ts";
import type { Block, Expression, FunctionDeclaration } from "../../ir/nodes.ts";
import { assign, declare, ifElse, loop, returnValue, variable } from "../../ir/statements.ts";
import { bool, i32, isPlain, partCount, type MatrixType, type Type } from "../../ir/types.ts";
import { scalarsOf } from "../../ir/values.ts";
import type { Context } from "./context.ts";

// What GLSL has and the IR lacks, in the IR's terms.

export function times<Item>(length: number, item: (i: number) => Item): Item[] {
  const items: Item[] = [];
  for (let i = 0; i < length; i++) items.push(item(i));
  return items;
}

/** A formula that may repeat its operands. A constant result is only its value, or nested ones would multiply. */
export function spellOut(
  c: Context,
  name: string,
  operands: readonly Expression[],
  formula: (...operands: Expression[]) => Expression,
): Expression {
  const node = c.linkage.helpers.expand(name, operands, formula);
  return node.value === undefined ? node : constant(node.type, node.value);
}

export const matrixOf = (type: MatrixType, column: (i: number) => Expression): Expression =>
  construct(type, times(type.columns, column));

const byColumnNames = { "+": "add", "-": "subtract", "*": "matrixCompMult", "/": "divide" };

/** Arithmetic by component, on a matrix and either a scalar or a matrix of the same type. */
export function byColumns(
  c: Context,
  operator: "+" | "-" | "*" | "/",
  left: Expression,
  right: Expression,
): Expression {
  const type = (left.type.kind === "matrix" ? left.type : right.type) as MatrixType;
  const column = (node: Expression, i: number): Expression => (node.type === type ? part(node, i) : node);
  return spellOut(c, byColumnNames[operator], [left, right], (a, b) =>
    matrixOf(type, (i) => binary(operator, column(a, i), column(b, i))),
  );
}

export const not = (node: Expression): Expression =>
  node.kind === "unary" && node.operator === "!" ? node.operand : unary("!", node);

export function areEqualConstants(left: Expression, right: Expression): boolean {
  if (left.type !== right.type || left.value === undefined || right.value === undefined) return false;
  const others = scalarsOf(right.value);
  return scalarsOf(left.value).every((scalar, i) => scalar === others[i]);
}

/** GLSL's `==` and `!=`, which give one bool for any type. */
export function compare(c: Context, operator: "==" | "!=", left: Expression, right: Expression): Expression {
  const { type } = left;
  if (isPlain(type)) {
    const lanes = binary(operator, left, right);
    return type.size === 1 ? lanes : builtin(operator === "==" ? "all" : "any", [lanes]);
  }
  const isEqual =
    left.value !== undefined && right.value !== undefined
      ? constant(bool, Number(areEqualConstants(left, right)))
      : call(equality(c, type), [left, right]);
  return operator === "==" ? isEqual : not(isEqual);
}

function equality(c: Context, type: Type): FunctionDeclaration {
  let found = c.linkage.equalities.get(type);
  if (found) return found;
  const parameters = ["a", "b"].map((name) => variable(name, type, "parameter"));
  const [a, b] = parameters.map(reference);
  const check = (pick: (whole: Expression) => Expression): Block => [
    ifElse(compare(c, "!=", pick(a), pick(b)), [returnValue(constant(bool, 0))]),
  ];
  const checks =
    type.kind === "array"
      ? countTo(type.length, (i) => check((whole) => index(whole, i)))
      : times(partCount(type), (i) => check((whole) => part(whole, i))).flat();
  found = { name: "equal", parameters, result: bool, body: [...checks, returnValue(constant(bool, 1))] };
  c.linkage.equalities.set(type, found);
  return found;
}

function countTo(length: number, body: (counter: Expression) => Block): Block {
  const counter = variable("i", i32, "function");
  const i = reference(counter);
  const start = [declare(counter, constant(i32, 0))];
  const continuing = [assign(i, constant(i32, 1), "+")];
  return [loop({ start, condition: binary("<", i, constant(i32, length)), body: body(i), continuing })];
}
