import { index, literal, member, swizzle } from "../ir/expressions.ts";
import type { Expression, Index, MemberAccess, Swizzle } from "../ir/nodes.ts";
import { u32 } from "../ir/types.ts";

// A place is a variable under a chain of steps: members, indices and swizzles.

export type Step = MemberAccess | Index | Swizzle;

export const isStep = (node: Expression): node is Step =>
  node.kind === "member" || node.kind === "index" || node.kind === "swizzle";

export const unsigned = (value: number): Expression => literal(u32, value);

/** Rebuilds a chain with other indices, which are visited in the order of evaluation. */
export function mapIndices(place: Expression, change: (position: Expression) => Expression): Expression {
  if (!isStep(place)) return place;
  const operand = mapIndices(place.operand, change);
  if (place.kind === "index") return index(operand, change(place.index));
  return place.kind === "member" ? member(operand, place.member) : swizzle(operand, place.lanes);
}
