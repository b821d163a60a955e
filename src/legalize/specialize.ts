import { fail } from "../base/error.ts";
import { call, reference } from "../ir/expressions.ts";
import { Has, type Call, type Expression, type FunctionDeclaration, type Variable } from "../ir/nodes.ts";
import { Rewriter, type Rule } from "../ir/rewrite.ts";
import { variable } from "../ir/statements.ts";
import { rootOf } from "../ir/walk.ts";
import { isStep, mapIndices } from "./places.ts";

/** Expressions in all the copies of one module. Copies can double at each level of calls. */
const GROWTH_LIMIT = 500_000;

type Copy = { -readonly [Key in keyof FunctionDeclaration]: FunctionDeclaration[Key] };

/**
 * Copies a function for each handle or place that is passed to it, so that the copy names the resource itself.
 * A place's indices become parameters of the copy.
 */
export function specialize(isBound: (parameter: Variable) => boolean): Rule {
  const copies = new Map<string, Copy>();
  const unfinished = new Map<FunctionDeclaration, Map<Variable, Expression>>();
  const ids = new Map<object, number>();
  let growth = 0;

  const idOf = (key: object): number => ids.get(key) ?? ids.set(key, ids.size).get(key)!;

  function pathOf(place: Expression): string {
    if (!isStep(place)) return `${idOf(rootOf(place)!)}`;
    const step = place.kind === "member" ? place.member : place.kind === "index" ? place.index.type.id : place.lanes;
    return `${pathOf(place.operand)}.${String(step)}`;
  }

  /** The call of a copy, whose body may still be the original's. */
  function bind({ callee, args }: Call): Call {
    const places = new Map<Variable, Expression>();
    const parameters: Variable[] = [];
    const passed: Expression[] = [];
    const pass = (parameter: Variable, arg: Expression): Expression => {
      parameters.push(parameter);
      passed.push(arg);
      return reference(parameter);
    };
    const passIndex = (position: Expression): Expression => pass(variable("i", position.type, "parameter"), position);
    callee.parameters.forEach((parameter, i) => {
      if (isBound(parameter)) places.set(parameter, mapIndices(args[i], passIndex));
      else pass(parameter, args[i]);
    });

    const key = [idOf(callee), ...[...places.values()].map(pathOf)].join();
    let copy = copies.get(key);
    if (!copy) {
      copies.set(key, (copy = { ...callee, parameters }));
      unfinished.set(copy, places);
    }
    return call(copy, passed) as Call;
  }

  /** Callees are finished after the walk and not during it, which keeps the stack shallow. */
  function finish(copy: Copy, rewriter: Rewriter): void {
    const places = unfinished.get(copy);
    if (!places) return;
    unfinished.delete(copy);
    const callees: FunctionDeclaration[] = [];
    const enter = (node: Expression, substituter: Rewriter): Expression | undefined => {
      if (++growth > GROWTH_LIMIT) fail(copy.at, `"${copy.name}" is called with too many combinations of resources.`);
      if (node.kind === "variable") return places.get(node.variable);
      if (node.kind !== "call") return undefined;
      let result = call(node.callee, node.args.map(substituter.expression)) as Call;
      if (node.callee.parameters.some(isBound)) result = bind(result);
      callees.push(result.callee);
      return result;
    };
    copy.body = new Rewriter([{ enter }]).block(copy.body);
    for (const callee of callees) finish(callee, rewriter);
    rewriter.function(copy);
  }

  return {
    concerns: Has.call,
    enter(node, rewriter) {
      if (node.kind !== "call" || !node.callee.parameters.some(isBound)) return undefined;
      // Only an original passes its own parameter on, and no original is reached in the end.
      const isOpen = (parameter: Variable, i: number): boolean =>
        isBound(parameter) && rootOf(node.args[i])!.space === "parameter";
      if (node.callee.parameters.some(isOpen)) return node;
      const bound = bind(node);
      finish(bound.callee, rewriter);
      return rewriter.expression(bound);
    },
  };
}
