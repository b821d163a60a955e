import { fail } from "../base/error.ts";
import { limits } from "../base/limits.ts";
import type { Span } from "../base/source.ts";
import type { Expression } from "../ir/nodes.ts";
import { scalarCount, type Type } from "../ir/types.ts";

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

const typeDepths = new WeakMap<Type, number>();

function typeDepth(type: Type): number {
  if (type.kind === "array") return typeDepth(type.element) + 1;
  if (type.kind !== "struct") return 0;
  let depth = typeDepths.get(type);
  if (depth === undefined) {
    depth = type.members.reduce((deepest, member) => Math.max(deepest, typeDepth(member.type)), 0) + 1;
    typeDepths.set(type, depth);
  }
  return depth;
}

/** Call it on each array and struct as it is made. */
export function checkType<Checked extends Type>(type: Checked, here: Here): Checked {
  if (typeDepth(type) > limits.nesting) fail(here(), `The type is nested more than ${limits.nesting} deep.`);
  if (scalarCount(type) > limits.typeSize) fail(here(), `The type holds more than ${limits.typeSize} values.`);
  return type;
}
