import { constant, reference } from "../ir/expressions.ts";
import type { Block, If } from "../ir/nodes.ts";
import { assign, declare, ifElse, variable } from "../ir/statements.ts";
import { bool } from "../ir/types.ts";

/** Browsers count each `else if` as a level of nesting, and Dawn allows 127 levels in all. */
const LONGEST_CHAIN = 40;

/** The arms of `if ... else if ...`. The last one's `otherwise` is the final `else`. */
export function armsOf(first: If): If[] {
  const arms = [first];
  for (let { otherwise } = first; otherwise.length === 1 && otherwise[0].kind === "if";) {
    arms.push(otherwise[0]);
    otherwise = otherwise[0].otherwise;
  }
  return arms;
}

/** Cuts a chain that is too long into short ones, each of which runs if those before it matched nothing. */
export function splitChain(arms: readonly If[]): Block | undefined {
  if (arms.length <= LONGEST_CHAIN) return undefined;
  const flag = variable("unmatched", bool, "function");
  const unmatched = reference(flag);
  const pieces = [];
  for (let first = 0; first < arms.length; first += LONGEST_CHAIN) {
    const end = first + LONGEST_CHAIN;
    const last: Block = end < arms.length ? [assign(unmatched, constant(bool, 1))] : arms.at(-1)!.otherwise;
    const chain = arms
      .slice(first, end)
      .reduceRight<Block>((rest, arm) => [ifElse(arm.condition, arm.then, rest)], last);
    pieces.push(first === 0 ? chain[0] : ifElse(unmatched, [assign(unmatched, constant(bool, 0)), ...chain]));
  }
  return [declare(flag), ...pieces];
}
