import { fail } from "../base/error.ts";
import { limits } from "../base/limits.ts";
import type { Span } from "../base/source.ts";
import type { Expression } from "../ir/nodes.ts";
import type { Type } from "../ir/types.ts";

// The limits of base/limits.ts, as both readers enforce them. `here` is asked for a span only on a fault.

type Here = () => Span;

/** Counts how deep a recursive parser is. */
export class Nesting {
  #depth = 0;
  readonly #here: Here;

  constructor(here: Here) {
    this.#here = here;
  }

  enter(): void {
    if (++this.#depth > limits.nesting) fail(this.#here(), `The code is nested more than ${limits.nesting} deep.`);
  }

  leave(): void {
    this.#depth--;
  }
}

export function checkSourceLength(length: number, here: Here): void {
  if (length > limits.sourceLength) fail(here(), `The shader is longer than ${limits.sourceLength} characters.`);
}

export function checkTokenCount(count: number, here: Here): void {
  if (count > limits.tokens) fail(here(), `The shader has more than ${limits.tokens} tokens.`);
}

export function checkDepth(node: Expression, here: Here): Expression {
  if (node.depth > limits.expressionDepth) {
    fail(here(), `The expression applies more than ${limits.expressionDepth} operators one to another.`);
  }
  return node;
}

/** Call it on each array and struct as it is made. */
export function checkType<Checked extends Type>(type: Checked, here: Here): Checked {
  if (type.depth > limits.nesting) fail(here(), `The type is nested more than ${limits.nesting} deep.`);
  if (type.scalarCount > limits.typeSize) fail(here(), `The type holds more than ${limits.typeSize} values.`);
  return type;
}
