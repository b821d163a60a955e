/** How loosely an expression binds. One that is looser than its place allows gets parentheses. */
export const Level = { primary: 0, unary: 1, product: 2, sum: 3, comparison: 4, any: 5 } as const;

/** An operator's own level, the loosest that each of its operands may have, and its text with spaces. */
interface Binding {
  readonly level: number;
  readonly left: number;
  readonly right: number;
  readonly text: string;
}

/** WGSL's rules, under which bitwise and logical operators do not mix. They are safe and clear in GLSL too. */
const rules: [operators: string, level: number, left: number, right: number][] = [
  ["* / %", Level.product, Level.product, Level.unary],
  ["+ -", Level.sum, Level.sum, Level.product],
  ["== != < <= > >=", Level.comparison, Level.sum, Level.sum],
  ["& | ^ << >>", Level.any, Level.unary, Level.unary],
  ["&& ||", Level.any, Level.comparison, Level.comparison],
];

export const bindings = new Map<string, Binding>();
for (const [operators, level, left, right] of rules) {
  for (const operator of operators.split(" ")) bindings.set(operator, { level, left, right, text: ` ${operator} ` });
}

export const grouped = (text: string, level: number, limit: number): string => (level > limit ? `(${text})` : text);
