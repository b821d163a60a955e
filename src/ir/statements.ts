import type {
  Assign,
  BinaryOperator,
  Block,
  Declare,
  Evaluate,
  Expression,
  If,
  Jump,
  Loop,
  Return,
  Space,
  Statement,
  Variable,
} from "./nodes.ts";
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

export const declare = (variable: Variable, value?: Expression): Declare => ({ kind: "declare", variable, value });

export const assign = (target: Expression, value: Expression, operator?: BinaryOperator): Assign => ({
  kind: "assign",
  target,
  operator,
  value,
});

export const evaluate = (value: Expression): Evaluate => ({ kind: "evaluate", value });

export const ifElse = (condition: Expression, then: Block, otherwise: Block = []): If => ({
  kind: "if",
  condition,
  then,
  otherwise,
});

export const loop = ({ start = [], condition, body = [], continuing = [], breakIf }: Partial<Loop>): Loop => ({
  kind: "loop",
  start,
  condition,
  body,
  continuing,
  breakIf,
});

export const returnValue = (value?: Expression): Return => ({ kind: "return", value });

export const breakOut: Jump = { kind: "break" };
export const continueLoop: Jump = { kind: "continue" };
export const discard: Jump = { kind: "discard" };

/** The ways in which a statement can end, as bits: WGSL's behaviour analysis, in which `discard` goes on. */
export const Exit = { next: 1, break: 2, continue: 4, return: 8 } as const;

export function blockExits(block: Block): number {
  let exits: number = Exit.next;
  for (const statement of block) {
    if (!(exits & Exit.next)) break;
    exits = (exits & ~Exit.next) | statementExits(statement);
  }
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
