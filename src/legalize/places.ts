import { binary, index, literal, member, part, reference, swizzle } from "../ir/expressions.ts";
import type { Block, Expression, Index, MemberAccess, Swizzle } from "../ir/nodes.ts";
import { assign, declare, loop, variable } from "../ir/statements.ts";
import { partCount, u32, type Type } from "../ir/types.ts";

// A place is a variable under a chain of steps: members, indices and swizzles.

export type Step = MemberAccess | Index | Swizzle;

export const isStep = (node: Expression): node is Step =>
  node.kind === "member" || node.kind === "index" || node.kind === "swizzle";

export const isAggregate = ({ kind }: Type): boolean => kind === "array" || kind === "struct";

export const unsigned = (value: number): Expression => literal(u32, value);

/** Rebuilds a chain with other indices, which are visited in the order of evaluation. */
export function mapIndices(place: Expression, change: (position: Expression) => Expression): Expression {
  if (!isStep(place)) return place;
  const operand = mapIndices(place.operand, change);
  if (place.kind === "index") return index(operand, change(place.index));
  return place.kind === "member" ? member(operand, place.member) : swizzle(operand, place.lanes);
}

/** Assigns a composite part by part, with a loop for an array. Both sides are evaluated many times. */
export function copyParts(target: Expression, source: Expression): Block {
  const count = partCount(target.type);
  if (target.type.kind !== "array") {
    return Array.from({ length: count }, (_, i) => assign(part(target, i), part(source, i)));
  }
  const counter = variable("i", u32, "function");
  const i = reference(counter);
  return [
    loop({
      start: [declare(counter, unsigned(0))],
      condition: binary("<", i, unsigned(count)),
      body: [assign(index(target, i), index(source, i))],
      continuing: [assign(i, unsigned(1), "+")],
    }),
  ];
}
