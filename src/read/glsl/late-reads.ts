// GLSL does not say whether `x + f()` reads `x` before or after `f` changes it. Mesa and ANGLE read it after, and
// shaders rely on that. The IR goes from left to right, so such a call is made ahead of the operation.
import { Has, type Expression, type Variable } from "../../ir/nodes.ts";
import { rootOf, someNode } from "../../ir/walk.ts";
import type { Context } from "./context.ts";

export const isGlobalState = ({ space }: Variable): boolean => space === "private" || space === "storage";

function mayChange(c: Context, node: Expression, variable: Variable): boolean {
  if (node.kind !== "call") return false;
  if (isGlobalState(variable)) return c.linkage.globalWriters.has(node.callee);
  return (
    node.args.some((arg) => arg.kind === "variable" && arg.variable === variable) &&
    c.linkage.argumentWriters.has(node.callee)
  );
}

/** Gives the right operand, evaluated now if that may change the variable, or part of one, that `left` is. */
export function aheadOfRead(c: Context, left: Expression, right: Expression): Expression {
  const variable = right.has & Has.call && rootOf(left);
  return variable && someNode(right, (node) => mayChange(c, node, variable)) ? c.out.keep(right, "result") : right;
}
