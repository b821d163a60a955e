import { Has, type Block, type Expression, type Statement, type Value } from "./nodes.ts";
import type { Type } from "./types.ts";

// Nodes of many kinds share each of these shapes, and their constructors fill in the rest. Engines read a field quickly
// only where they meet at most four shapes.

export type Mutable<Fields> = { -readonly [Key in keyof Fields]: Fields[Key] };

/** With one operand. */
export function stepNode<Node extends Expression>(
  kind: Node["kind"],
  type: Type,
  value: Value | undefined,
  operand: Expression,
): Mutable<Node> {
  // prettier-ignore
  return {
    kind, type, value, depth: operand.depth + 1, has: operand.has, operand,
    operator: undefined, lanes: undefined, index: undefined, member: undefined,
  } as unknown as Node;
}

/** With any number of operands, or none. `has` is what the node itself is. */
export function listNode<Node extends Expression>(
  kind: Node["kind"],
  type: Type,
  value: Value | undefined,
  args: readonly Expression[],
  has: number,
): Mutable<Node> {
  let depth = 0;
  for (let i = 0; i < args.length; i++) {
    if (args[i].depth > depth) depth = args[i].depth;
    has |= args[i].has;
  }
  // prettier-ignore
  return {
    kind, type, value, depth: depth + 1, has: has | Has.anything, args,
    written: undefined, variable: undefined, name: undefined, callee: undefined, operation: undefined,
    operands: undefined, at: undefined,
  } as unknown as Node;
}

/** With no block. */
export function simpleStatement<Node extends Statement>(kind: Node["kind"], value?: Expression): Mutable<Node> {
  const has = value ? value.has : kind === "discard" ? Has.anything | Has.discard : Has.anything;
  return { kind, has, value, variable: undefined, target: undefined, operator: undefined } as unknown as Node;
}

/** A loop, a switch or a block. */
export function compoundStatement<Node extends Statement>(kind: Node["kind"], has: number): Mutable<Node> {
  // prettier-ignore
  return {
    kind, has: has | Has.anything, body: undefined,
    start: undefined, condition: undefined, continuing: undefined, breakIf: undefined,
    selector: undefined, cases: undefined,
  } as unknown as Node;
}

export function blockHas(block: Block): number {
  let has = 0;
  for (let i = 0; i < block.length; i++) has |= block[i].has;
  return has;
}
