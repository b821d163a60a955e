import { literal, reference, zero } from "../ir/expressions.ts";
import type { Module } from "../ir/module.ts";
import { Has, type Block, type Expression, type Loop, type Statement, type Variable } from "../ir/nodes.ts";
import type { Rewriter, Rule } from "../ir/rewrite.ts";
import { blockHas } from "../ir/shapes.ts";
import { assign, blockExits, breakOut, discard, Exit, ifElse, loop, returnValue, variable } from "../ir/statements.ts";
import { bool, voidType } from "../ir/types.ts";
import { blocksOf, rootOf, someNode } from "../ir/walk.ts";

// GLSL's discard ends the invocation. WGSL's lets it run on as a helper, for its neighbours' derivatives.

/** Whether the invocation has met a discard that was deferred. */
export const discarded: Variable = variable("discarded", bool, "private");

/** Whether it has met one of GLSL's, and yet runs on. */
const killed = variable("killed", bool, "private");

const raise = (flag: Variable): Statement => assign(reference(flag), literal(bool, 1));

const contains = (block: Block, test: (node: Statement) => boolean): boolean =>
  block.some((node) => test(node) || blocksOf(node).some((inner) => contains(inner, test)));

/** Whether a loop runs up to a bound, by a constant step that its body does not undo. */
function isCounted({ condition, body, continuing: [step] }: Loop): boolean {
  if (condition?.kind !== "binary" || !/^[<>]/.test(condition.operator)) return false;
  if (step?.kind !== "assign" || !step.operator || !step.value.value) return false;
  const counter = rootOf(step.target);
  const isBounded = [condition.left, condition.right].some((side) => rootOf(side) === counter);
  return isBounded && !contains(body, (node) => node.kind === "assign" && rootOf(node.target) === counter);
}

/** The expressions directly inside a statement. */
const expressionsOf = (node: Statement): Expression[] =>
  (Object.values(node) as (Expression | undefined)[]).filter((field): field is Expression => !!field?.depth);

/**
 * For GLSL in a browser: a discarded invocation leaves each loop that its discard would have ended, or have kept it from.
 * It still runs other counted loops, in which shaders often sample textures.
 */
export function endLoopsOnDiscard({ conventions, functions }: Module): Rule | undefined {
  const has = functions.reduce((all, { body }) => all | blockHas(body), 0);
  if (!conventions.discardEnds || !(has & Has.discard) || !(has & Has.loop)) return undefined;

  const known = new WeakMap<Block, boolean>();
  const callDiscards = (node: Expression): boolean => node.kind === "call" && blockDiscards(node.callee.body);
  const discards = (node: Statement): boolean =>
    node.kind === "discard" ||
    blocksOf(node).some(blockDiscards) ||
    expressionsOf(node).some((operand) => someNode(operand, callDiscards));
  const blockDiscards = (block: Block): boolean =>
    known.get(block) ?? known.set(block, block.some(discards)).get(block)!;

  return {
    concerns: Has.discard | Has.loop,
    statement(node) {
      if (node.kind === "discard") return [raise(killed), node];
      if (node.kind !== "loop" || (isCounted(node) && !discards(node))) return undefined;
      return [loop({ ...node, body: [ifElse(reference(killed), [breakOut]), ...node.body] })];
    },
    function(node) {
      // Callees come first, so knowing each one now keeps the search shallow.
      blockDiscards(node.body);
      const fallsOut = node.result !== voidType && blockExits(node.body) & Exit.next;
      return fallsOut ? { ...node, body: [...node.body, returnValue(zero(node.result))] } : undefined;
    },
  };
}

/**
 * For GLSL and SPIR-V output: a discard that must leave derivatives valid only raises a flag, and the entry point
 * discards once the user's shader has run. The writer must skip writes to storage while the flag is up.
 */
export class DeferredDiscard implements Rule {
  readonly concerns = Has.discard;
  readonly #last: Statement | undefined;
  #isDeferring: boolean;
  #isRaised = false;

  constructor({ conventions, run }: Module) {
    this.#last = run.at(-1);
    this.#isDeferring = !conventions.discardEnds;
  }

  statement(node: Statement): Block | undefined {
    if (node.kind !== "discard" || !this.#isDeferring) return undefined;
    this.#isRaised = true;
    return [raise(discarded)];
  }

  /** Rewrites an entry point's body. `rewriter` has this rule, and has seen the module. */
  entry(body: Block, rewriter: Rewriter): Block {
    const end = body.lastIndexOf(this.#last!) + 1 || body.length;
    const moduleRaises = this.#isRaised;
    this.#isDeferring = true;
    const head = rewriter.block(body.slice(0, end));
    const check = this.#isRaised ? [ifElse(reference(discarded), [discard])] : [];
    this.#isDeferring = false;
    this.#isRaised = moduleRaises;
    return [...head, ...check, ...rewriter.block(body.slice(end))];
  }
}
