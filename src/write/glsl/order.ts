import { binary } from "../../ir/expressions.ts";
import { Helpers } from "../../ir/helpers.ts";
import type { Block, Call, Expression, FunctionDeclaration, Statement } from "../../ir/nodes.ts";
import type { Rule } from "../../ir/rewrite.ts";
import { assign } from "../../ir/statements.ts";
import { isHandle } from "../../ir/types.ts";
import { mapOperands, operandsOf, rootOf, someNode } from "../../ir/walk.ts";
import { pinned } from "../places.ts";

/** What a call may change, or an expression reads, as bits. */
const PRIVATES = 1;
const LOCALS = 2;

function reads(node: Expression, changed: number): boolean {
  return someNode(node, (inner) => {
    if (inner.kind !== "variable") return false;
    const { space, reference } = inner.variable;
    const kind = space === "private" ? PRIVATES : space === "function" || reference ? LOCALS : 0;
    return (changed & kind) !== 0;
  });
}

/**
 * The IR evaluates `x + f()` from left to right, but GLSL may read `x` after `f` has changed it. Calls do happen in
 * order, so such a read goes through one.
 */
export class EvaluationOrder implements Rule {
  readonly #helpers = new Helpers();
  readonly #writers = new WeakSet<FunctionDeclaration>();
  /** What the calls inside each expression may change. */
  readonly #changes = new WeakMap<Expression, number>();
  #functionWrites = false;
  /** Until there is a call that writes, there is nothing to look for. */
  #callWrites = false;

  expression(original: Expression): Expression | undefined {
    const own = original.kind === "call" ? this.#changedBy(original) : 0;
    if (own) this.#callWrites = this.#functionWrites = true;
    if (!this.#callWrites) return undefined;

    const operands = operandsOf(original);
    const changedAfter = new Array<number>(operands.length);
    let changed = 0;
    for (let i = operands.length - 1; i >= 0; i--) {
      changedAfter[i] = changed;
      changed |= this.#changes.get(operands[i]) ?? 0;
    }
    let position = 0;
    const node = mapOperands(original, (operand) => {
      const i = position++;
      return staysInPlace(original, i) ? operand : this.#readNow(operand, changedAfter[i]);
    });
    if (changed | own) this.#changes.set(node, changed | own);
    return node;
  }

  statement(node: Statement): Block | undefined {
    if (node.kind !== "assign") return undefined;
    const { target, operator, value } = node;
    if (rootOf(target)!.space === "private") this.#functionWrites = true;
    const changed = this.#changes.get(value) ?? 0;
    if (!changed) return undefined;
    const statements: Statement[] = [];
    const place = pinned(target, statements);
    const before = operator && this.#readNow(place, changed);
    const stored =
      before && before !== place ? assign(place, binary(operator, before, value)) : assign(place, node.value, operator);
    return [...statements, stored];
  }

  function(node: FunctionDeclaration): undefined {
    if (this.#functionWrites) this.#writers.add(node);
    this.#functionWrites = false;
  }

  #changedBy({ callee }: Call): number {
    if (callee.parameters.some(({ reference }) => reference)) return PRIVATES | LOCALS;
    return this.#writers.has(callee) ? PRIVATES : 0;
  }

  #readNow(operand: Expression, changed: number): Expression {
    const isAtRisk = changed > 0 && operand.kind !== "call" && !isHandle(operand.type) && reads(operand, changed);
    return isAtRisk ? this.#helpers.call("read_now", [operand], (value) => value) : operand;
  }
}

/** An operand that is a place, or that GLSL already evaluates first. */
function staysInPlace(node: Expression, operand: number): boolean {
  if (node.kind === "call") return !!node.callee.parameters[operand].reference;
  return node.kind === "index" || (node.kind === "binary" && (node.operator === "&&" || node.operator === "||"));
}
