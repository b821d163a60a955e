import {
  binary,
  bitcast,
  builtin,
  call,
  construct,
  convert,
  index,
  member,
  scalarOf,
  swizzle,
  texture,
  unary,
} from "./expressions.ts";
import { Has, type Block, type Expression, type Statement, type TextureOperands, type Variable } from "./nodes.ts";
import type { PlainType } from "./types.ts";

const none: readonly never[] = [];

/** In the order of evaluation. */
export function operandsOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "constant":
    case "variable":
      return none;
    case "binary":
      return [node.left, node.right];
    case "index":
      return [node.operand, node.index];
    case "construct":
    case "builtin":
    case "call":
    case "texture":
      return node.args;
    default:
      return [node.operand];
  }
}

/** The same list if `change` changes nothing. */
export function mapList<Item>(list: readonly Item[], change: (item: Item) => Item): readonly Item[] {
  let changed: Item[] | undefined;
  for (let i = 0; i < list.length; i++) {
    const item = change(list[i]);
    if (item !== list[i]) (changed ??= list.slice())[i] = item;
  }
  return changed ?? list;
}

/** The same node if `change` changes no operand. */
export function mapOperands(node: Expression, change: (operand: Expression) => Expression): Expression {
  switch (node.kind) {
    case "constant":
    case "variable":
      return node;
    case "binary": {
      const left = change(node.left);
      const right = change(node.right);
      return left === node.left && right === node.right ? node : binary(node.operator, left, right);
    }
    case "index": {
      const operand = change(node.operand);
      const position = change(node.index);
      return operand === node.operand && position === node.index ? node : index(operand, position);
    }
    case "construct":
    case "builtin":
    case "call": {
      const args = mapList(node.args, change);
      if (args === node.args) return node;
      if (node.kind === "builtin") return builtin(node.name, args, node.at);
      return node.kind === "call" ? call(node.callee, args) : construct(node.type, args);
    }
    case "texture": {
      const args = mapList(node.args, change);
      if (args === node.args) return node;
      const operands = { ...node.operands };
      let i = 0;
      for (const role in operands) operands[role as keyof TextureOperands] &&= args[i++];
      return texture(node.operation, operands, node.at);
    }
  }
  const operand = change(node.operand);
  if (operand === node.operand) return node;
  switch (node.kind) {
    case "unary":
      return unary(node.operator, operand);
    case "convert":
      return convert(operand, scalarOf(node));
    case "bitcast":
      return bitcast(operand, node.type as PlainType);
    case "swizzle":
      return swizzle(operand, node.lanes);
    case "member":
      return member(operand, node.member);
  }
}

export const someNode = (node: Expression, test: (node: Expression) => boolean): boolean =>
  node.value === undefined && (test(node) || operandsOf(node).some((operand) => someNode(operand, test)));

/** Whether evaluating it may do more than give a value. Every call counts. */
export const hasEffects = (node: Expression): boolean => (node.has & Has.effect) !== 0;

/** The variable under a chain of members, indices and swizzles, if there is one. */
export function rootOf(node: Expression): Variable | undefined {
  while (node.kind === "member" || node.kind === "index" || node.kind === "swizzle") node = node.operand;
  return node.kind === "variable" ? node.variable : undefined;
}

/** The blocks directly inside a statement. */
export function blocksOf(statement: Statement): readonly Block[] {
  switch (statement.kind) {
    case "block":
      return [statement.body];
    case "if":
      return [statement.then, statement.otherwise];
    case "loop":
      return [statement.start, statement.body, statement.continuing];
    case "switch":
      return statement.cases.map(({ body }) => body);
    default:
      return none;
  }
}
