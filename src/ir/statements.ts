import {
  Has,
  type Assign,
  type BinaryOperator,
  type Block,
  type Case,
  type Declare,
  type Evaluate,
  type Expression,
  type If,
  type Jump,
  type Loop,
  type Return,
  type Scope,
  type Space,
  type Statement,
  type Switch,
  type Variable,
} from "./nodes.ts";
import { blockHas, compoundStatement, simpleStatement } from "./shapes.ts";
import type { Type } from "./types.ts";

type VariableDetails = Omit<Variable, "name" | "type" | "space">;

/** Gives every variable the same shape, which keeps the engine's property caches warm. */
export const variable = (name: string, type: Type, space: Space, details?: VariableDetails): Variable => ({
  name,
  type,
  space,
  value: details?.value,
  initial: details?.initial,
  reference: details?.reference,
  resource: details?.resource,
  io: details?.io,
  overrideId: details?.overrideId,
  at: details?.at,
});

export function declare(variable: Variable, value?: Expression): Declare {
  const node = simpleStatement<Declare>("declare", value);
  node.variable = variable;
  return node;
}

export function assign(target: Expression, value: Expression, operator?: BinaryOperator): Assign {
  const node = simpleStatement<Assign>("assign", value);
  node.target = target;
  node.operator = operator;
  node.has |= target.has;
  return node;
}

export const evaluate = (value: Expression): Evaluate => simpleStatement<Evaluate>("evaluate", value);

export const ifElse = (condition: Expression, then: Block, otherwise: Block = []): If => ({
  kind: "if",
  has: condition.has | blockHas(then) | blockHas(otherwise),
  condition,
  then,
  otherwise,
});

export function loop({ start = [], condition, body = [], continuing = [], breakIf }: Partial<Loop>): Loop {
  const has = blockHas(start) | (condition?.has ?? 0) | blockHas(body) | blockHas(continuing) | (breakIf?.has ?? 0);
  const node = compoundStatement<Loop>("loop", has | Has.loop);
  node.start = start;
  node.condition = condition;
  node.body = body;
  node.continuing = continuing;
  node.breakIf = breakIf;
  return node;
}

export function switchOn(selector: Expression, cases: readonly Case[]): Switch {
  const has = cases.reduce((all, { body }) => all | blockHas(body), selector.has);
  const node = compoundStatement<Switch>("switch", has);
  node.selector = selector;
  node.cases = cases;
  return node;
}

export function scope(body: Block): Scope {
  const node = compoundStatement<Scope>("block", blockHas(body));
  node.body = body;
  return node;
}

export const returnValue = (value?: Expression): Return => simpleStatement<Return>("return", value);

export const breakOut: Jump = simpleStatement<Jump>("break");
export const continueLoop: Jump = simpleStatement<Jump>("continue");
export const discard: Jump = simpleStatement<Jump>("discard");

/** The ways in which a statement can end, as bits: WGSL's behaviour analysis, in which `discard` goes on. */
export const Exit = { next: 1, break: 2, continue: 4, return: 8 } as const;

export function blockExits(block: Block): number {
  let exits: number = Exit.next;
  for (let i = 0; i < block.length && exits & Exit.next; i++) exits = (exits & ~Exit.next) | statementExits(block[i]);
  return exits;
}

export function statementExits(statement: Statement): number {
  switch (statement.kind) {
    case "break":
    case "continue":
    case "return":
      return Exit[statement.kind];
    case "block":
      return blockExits(statement.body);
    case "if":
      return blockExits(statement.then) | blockExits(statement.otherwise);
    case "switch": {
      const exits = statement.cases.reduce((all, { body }) => all | blockExits(body), 0);
      return exits & Exit.break ? (exits & ~Exit.break) | Exit.next : exits;
    }
    case "loop": {
      const exits = blockExits(statement.body);
      const repeats = exits & (Exit.next | Exit.continue);
      const stops = statement.condition || exits & Exit.break || (statement.breakIf && repeats);
      return (exits & Exit.return) | (stops ? Exit.next : 0);
    }
    default:
      return Exit.next;
  }
}
