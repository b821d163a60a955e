import { fail } from "../base/error.ts";
import { limits } from "../base/limits.ts";
import type { Span } from "../base/source.ts";

interface Callable {
  readonly name: string;
  readonly at?: Span;
}

/** The functions that `roots` reach, each after those that it calls. Refuses recursion and overlong chains. */
export function orderCalls<Node extends Callable>(
  roots: Iterable<Node>,
  calleesOf: (caller: Node) => Iterable<Node>,
): Node[] {
  const order: Node[] = [];
  /** The longest chain that starts at each function; 0 while it is being visited. */
  const heights = new Map<Node, number>();

  function visit(node: Node, callers: number): number {
    let height = heights.get(node);
    if (height === 0) fail(node.at, `"${node.name}" calls itself, directly or not, and shaders cannot recurse.`);
    if (callers + (height ?? 1) > limits.callDepth) {
      fail(node.at, `More than ${limits.callDepth} functions call one another in a chain.`);
    }
    if (height) return height;
    heights.set(node, 0);
    height = 1;
    for (const callee of calleesOf(node)) height = Math.max(height, visit(callee, callers + 1) + 1);
    heights.set(node, height);
    order.push(node);
    return height;
  }

  for (const root of roots) visit(root, 0);
  return order;
}
