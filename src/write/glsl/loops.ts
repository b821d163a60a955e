import { constant, reference, unary } from "../../ir/expressions.ts";
import type { Block, Expression, Loop, Statement } from "../../ir/nodes.ts";
import { assign, blockExits, breakOut, declare, Exit, ifElse, loop, variable } from "../../ir/statements.ts";
import { bool, isPlain } from "../../ir/types.ts";

/** WebGL's comma operator takes no void call and no array. */
const isStep = (node: Statement, _: number, all: Block): boolean =>
  all.length === 1
    ? node.kind === "assign" || node.kind === "evaluate"
    : node.kind === "assign" && isPlain(node.target.type);

export const isDoWhile = ({ start, condition, continuing, breakIf }: Loop): boolean =>
  !!breakIf && !condition && start.length + continuing.length === 0;

const breakWhen = (condition: Expression | undefined): Block => (condition ? [ifElse(condition, [breakOut])] : []);

/** GLSL has no `continuing` block. Gives statements that need none, unless the loop's head can hold it. */
export function withoutContinuing(node: Loop): Block | undefined {
  const { start, condition, body, continuing, breakIf } = node;
  if (isDoWhile(node) || (!breakIf && continuing.every(isStep))) return undefined;
  const end = [...continuing, ...breakWhen(breakIf)];
  if (!(blockExits(body) & Exit.continue)) return [loop({ start, condition, body: [...body, ...end] })];

  // A `continue` would skip the end of the body, so that goes at the top of the next iteration.
  const flag = variable("repeating", bool, "function");
  const repeating = reference(flag);
  return [
    loop({
      start: [...start, declare(flag)],
      body: [ifElse(repeating, end), ...breakWhen(condition && unary("!", condition)), ...body],
      continuing: [assign(repeating, constant(bool, 1))],
    }),
  ];
}
