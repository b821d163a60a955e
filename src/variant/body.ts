import { reference } from "../ir/expressions.ts";
import type { Block, Expression, Statement, Variable } from "../ir/nodes.ts";
import { assign, declare, discard, ifElse, variable } from "../ir/statements.ts";
import { mapOperands } from "../ir/walk.ts";

/** A value gets a name once it is this deep, so that lines stay readable. */
const DEEPEST = 6;

interface Step {
  readonly value: Expression | undefined;
  readonly statements: (value: Expression) => Block;
}

const costsNothing = (node: Expression): boolean =>
  node.value !== undefined ||
  node.kind === "variable" ||
  ((node.kind === "swizzle" || node.kind === "member") && costsNothing(node.operand));

/**
 * The body of an entry point. Its values form a graph, in which a value may be used many times. Printed as a tree
 * that would grow exponentially, so each such value becomes one `let`, just before its first use.
 */
export class Body {
  /** The variables that the steps read. */
  readonly reads = new Set<Variable>();
  readonly #steps: Step[] = [];
  readonly #uses = new Map<Expression, number>();

  /** WebGL refuses to draw with an output that is assigned only after a `discard`, so a certain one comes last. */
  #last: Block = [];

  assign(target: Expression, value: Expression): void {
    this.#add(value, (shared) => [assign(target, shared)]);
  }

  discardIf(condition: Expression): void {
    if (condition.value === undefined) this.#add(condition, (shared) => [ifElse(shared, [discard])]);
    else if (condition.value) this.#last = [discard];
  }

  run(block: Block): void {
    this.#steps.push({ value: undefined, statements: () => block });
  }

  #add(value: Expression, statements: Step["statements"]): void {
    this.#count(value);
    this.#steps.push({ value, statements });
  }

  readonly #counted = (node: Expression): Expression => {
    this.#count(node);
    return node;
  };

  #count(node: Expression): void {
    if (node.value !== undefined) return;
    if (node.kind === "variable") return void this.reads.add(node.variable);
    const uses = this.#uses.get(node) ?? 0;
    this.#uses.set(node, uses + 1);
    if (uses === 0) mapOperands(node, this.#counted);
    // A swizzle is repeated rather than named, so each use of it is a use of its operand.
    else if (node.kind === "swizzle") this.#count(node.operand);
  }

  finish(): Block {
    const block: Statement[] = [];
    const named = new Map<Expression, Expression>();

    const share = (original: Expression): Expression => {
      if (original.value !== undefined || original.kind === "variable") return original;
      const uses = this.#uses.get(original)!;
      const known = uses > 1 ? named.get(original) : undefined;
      if (known) return known;
      const node = mapOperands(original, share);
      if (costsNothing(node) || (uses === 1 && node.depth < DEEPEST)) return node;

      const name = variable(`t${named.size}`, node.type, "let");
      block.push(declare(name, node));
      const use = reference(name);
      named.set(original, use);
      return use;
    };

    for (const { value, statements } of this.#steps) block.push(...statements((value && share(value))!));
    return [...block, ...this.#last];
  }
}
