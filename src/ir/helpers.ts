import { call, reference } from "./expressions.ts";
import type { Expression, FunctionDeclaration } from "./nodes.ts";
import { returnValue, variable } from "./statements.ts";

/** Cheap to repeat, and sure to give the same value each time within one expression that has no effects. */
export function isSimple(node: Expression): boolean {
  if (node.value !== undefined || node.kind === "variable") return true;
  if (node.kind === "index") return isSimple(node.operand) && isSimple(node.index);
  return (node.kind === "member" || node.kind === "swizzle") && isSimple(node.operand);
}

type Formula = (...operands: Expression[]) => Expression;

/** Spells out operations that a language lacks, without evaluating an operand twice. */
export class Helpers {
  readonly #functions = new Map<string, FunctionDeclaration>();

  /** Gives `formula` in place if its operands are simple, so that constants still fold, and otherwise a call. */
  expand(name: string, operands: readonly Expression[], formula: Formula): Expression {
    return operands.every(isSimple) ? formula(...operands) : this.call(name, operands, formula);
  }

  /** Calls a function that returns `formula`. The name and the operands' types must determine the formula. */
  call(name: string, operands: readonly Expression[], formula: Formula): Expression {
    const key = `${name} ${operands.map(({ type }) => type.id).join()}`;
    let callee = this.#functions.get(key);
    if (!callee) {
      const parameters = operands.map(({ type }, i) => variable(String.fromCharCode(97 + i), type, "parameter"));
      const result = formula(...parameters.map(reference));
      callee = { name, parameters, result: result.type, body: [returnValue(result)] };
      this.#functions.set(key, callee);
    }
    return call(callee, operands);
  }
}
