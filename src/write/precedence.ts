import type { BinaryOperator } from "../ir/nodes.ts";

/** How loosely an expression binds. One that is looser than its place allows gets parentheses. */
export const Level = { primary: 0, unary: 1, product: 2, sum: 3, comparison: 4, any: 5 } as const;

/** An operator's own level, and the loosest that each of its operands may have. */
type Binding = readonly [level: number, left: number, right: number];

const product: Binding = [Level.product, Level.product, Level.unary];
const sum: Binding = [Level.sum, Level.sum, Level.product];
const comparison: Binding = [Level.comparison, Level.sum, Level.sum];
const bitwise: Binding = [Level.any, Level.unary, Level.unary];
const logical: Binding = [Level.any, Level.comparison, Level.comparison];

/** WGSL's rules, under which bitwise and logical operators do not mix. They are safe and clear in GLSL too. */
// prettier-ignore
export const bindings: Record<BinaryOperator, Binding> = {
  "*": product, "/": product, "%": product, "+": sum, "-": sum,
  "==": comparison, "!=": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison,
  "&": bitwise, "|": bitwise, "^": bitwise, "<<": bitwise, ">>": bitwise, "&&": logical, "||": logical,
};

export const grouped = (text: string, level: number, limit: number): string => (level > limit ? `(${text})` : text);
