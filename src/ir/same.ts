// Tells whether two expressions are spelled alike.
import type { Expression } from "./nodes.ts";

type Field = keyof { [Node in Expression as keyof Node]: unknown };

/** The fields that tell nodes of one kind apart. A node lacks those of other kinds. */
const fields = ["operator", "operand", "left", "right", "index", "member", "lanes", "name", "args"] as const;

function areAlike(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (!Array.isArray(a)) return isSameExpression(a as Expression, b as Expression);
  return a.length === (b as unknown[]).length && a.every((item, i) => areAlike(item, (b as unknown[])[i]));
}

/** True only if the two are sure to have one value. Calls and texture lookups never count as the same. */
export function isSameExpression(a: Expression, b: Expression): boolean {
  if (a.kind !== b.kind || a.type !== b.type || a.kind === "call" || a.kind === "texture") return false;
  if (a.value !== undefined) return areAlike(a.value, b.value);
  if (a.kind === "variable") return a.variable === (b as typeof a).variable;
  const [first, second] = [a, b] as Partial<Record<Field, unknown>>[];
  return fields.every((field) => areAlike(first[field], second[field]));
}
