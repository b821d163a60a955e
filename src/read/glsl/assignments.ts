import { literal } from "../../ir/expressions.ts";
import type { Expression, Variable } from "../../ir/nodes.ts";
import { assign } from "../../ir/statements.ts";
import { plainType } from "../../ir/types.ts";
import { hasEffects, rootOf } from "../../ir/walk.ts";
import { nothing, type Context } from "./context.ts";
import { coerce, isNumeric } from "./conversions.ts";
import { glslName } from "./keywords.ts";
import { isGlobalState } from "./late-reads.ts";
import { applyBinary } from "./operators.ts";
import type { Mutable, Storage, VariableSymbol } from "./symbols.ts";

const readOnlyKinds: Partial<Record<Storage, string>> = { const: "a constant", uniform: "a uniform", in: "an input" };

/** Checks that `target`, a part of `root`, may be assigned, and notes that it is. */
export function noteAssignment(c: Context, target: Expression, root: VariableSymbol | undefined): void {
  if (root && !root.isWritable) {
    c.fail(`"${root.name}" is ${readOnlyKinds[root.storage] ?? "read-only here"}, so it cannot be assigned.`);
  }
  const variable = rootOf(target);
  if (!root || !variable) c.fail("Only a variable, or parts of one with none twice, can be assigned.");
  if (variable.space === "handle") c.fail(`${glslName(target.type)} is opaque, so it cannot be assigned.`);
  // The function will start by copying the parameter to this variable.
  if (variable.space === "parameter" && !variable.reference) (variable as Mutable<Variable>).space = "function";
  if (root.isBuiltin) c.uses.builtins.add(root);
  root.isAssigned = true;
  c.assignsGlobal ||= isGlobalState(variable);
}

/** `target = value`, or `target operator= value`. Gives the new value, if that `isUsed`. */
export function store(
  c: Context,
  target: Expression,
  operator: string,
  value: Expression,
  isUsed: boolean,
): Expression {
  if (target.type.kind === "array") c.need("glsl120", "Assigning a whole array");
  const isRepeated = isUsed || (operator && (target.type.kind === "matrix" || hasEffects(target)));
  if (isRepeated) target = c.out.pin(target);
  c.assignments++;
  const result = operator ? applyBinary(c, operator, target, value) : value;
  const stored = coerce(c, result, target.type, "The value");
  const isCompound = operator && stored.kind === "binary" && stored.left === target;
  c.out.add(isCompound ? assign(target, stored.right, stored.operator) : assign(target, stored));
  return isUsed ? target : nothing;
}

/** `++` or `--`, on the expression that was just read. */
export function step(c: Context, target: Expression, operator: string, gives: "old" | "new" | "nothing"): Expression {
  const { type } = target;
  noteAssignment(c, target, c.root);
  if (!isNumeric(type) || type.scalar === "bool") c.fail(`"${operator}" cannot take ${glslName(type)}.`);
  const one = literal(plainType(type.scalar), 1);
  c.root = undefined;
  if (gives !== "old") return store(c, target, operator[0], one, gives === "new");
  const place = c.out.pin(target);
  const old = c.out.keep(place, "previous");
  store(c, place, operator[0], one, false);
  return old;
}
