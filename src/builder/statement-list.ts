// Collects the statements of generated code, and names each value that is used more than once.
import { reference, unary } from "../ir/expressions.ts";
import type { Block, Expression, Statement, Variable } from "../ir/nodes.ts";
import { assign, breakOut, declare, discard, ifElse, loop, returnValue, variable } from "../ir/statements.ts";
import { mapOperands } from "../ir/walk.ts";

/** A value gets a name once it is this deep, so that lines stay readable. */
const DEEPEST = 6;

/** Makes a statement once its value has its names. */
interface Step {
  readonly value: Expression;
  readonly statement: (value: Expression) => Statement;
}

/** Where variables change under values that already have names, so that those are computed again. */
const FORGET = Symbol();

type Steps = (Step | Block | typeof FORGET | { readonly loop: Steps })[];

const costsNothing = (node: Expression): boolean =>
  node.value !== undefined ||
  node.kind === "variable" ||
  ((node.kind === "swizzle" || node.kind === "member") && costsNothing(node.operand));

/**
 * The body of an entry point or of a formula. Its values form a graph, in which a value may be used many times. Printed as a tree
 * that would grow exponentially, so each such value becomes one `let`, just before its first use.
 */
export class StatementList {
  /** The variables that the steps read. */
  readonly reads = new Set<Variable>();
  #steps: Steps = [];
  readonly #uses = new Map<Expression, number>();

  /** WebGL refuses to draw with an output that is assigned only after a `discard`, so a certain one comes last. */
  #alwaysDiscards = false;

  assign(target: Expression, value: Expression): void {
    this.#add(value, (shared) => assign(target, shared));
  }

  discardIf(condition: Expression): void {
    if (condition.value === undefined) this.#add(condition, (shared) => ifElse(shared, [discard]));
    else if (condition.value) this.#alwaysDiscards = true;
  }

  /** `again` says that the block has run before, and now changes what earlier values were made of. */
  run(block: Block, again = false): void {
    this.#steps.push(block);
    if (again) this.#steps.push(FORGET);
  }

  /** The value as it is now, whatever runs later. */
  keep(value: Expression): Expression {
    if (value.value !== undefined) return value;
    return this.declare("kept", value, "let");
  }

  declare(name: string, value: Expression, space: "let" | "function" = "function"): Expression {
    const local = variable(name, value.type, space);
    this.#add(value, (shared) => declare(local, shared));
    return reference(local);
  }

  /** What `build` adds becomes the body of a loop. */
  repeatWhile(condition: Expression, build: () => void): void {
    const outer = this.#steps;
    this.#steps = [FORGET];
    this.#add(unary("!", condition), (shared) => ifElse(shared, [breakOut]));
    build();
    outer.push({ loop: this.#steps }, FORGET);
    this.#steps = outer;
  }

  return(value: Expression): void {
    this.#add(value, returnValue);
  }

  #add(value: Expression, statement: Step["statement"]): void {
    this.#count(value);
    this.#steps.push({ value, statement });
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
    let block: Statement[] = [];
    let count = 0;
    const named = new Map<Expression, Expression>();

    const share = (original: Expression): Expression => {
      if (original.value !== undefined || original.kind === "variable") return original;
      const uses = this.#uses.get(original)!;
      const known = uses > 1 ? named.get(original) : undefined;
      if (known) return known;
      const node = mapOperands(original, share);
      if (costsNothing(node) || (uses === 1 && node.depth < DEEPEST)) return node;

      const name = variable(`t${count++}`, node.type, "let");
      block.push(declare(name, node));
      const use = reference(name);
      named.set(original, use);
      return use;
    };

    const print = (steps: Steps): void => {
      for (const step of steps) {
        if (step === FORGET) named.clear();
        else if ("value" in step) block.push(step.statement(share(step.value)));
        else if ("loop" in step) {
          const outer = block;
          block = [];
          print(step.loop);
          outer.push(loop({ body: block }));
          block = outer;
        } else block.push(...step);
      }
    };
    print(this.#steps);
    if (this.#alwaysDiscards) block.push(discard);
    return block;
  }
}
