import { reference } from "../ir/expressions.ts";
import type { Expression, Statement } from "../ir/nodes.ts";
import { declare, variable } from "../ir/statements.ts";
import { mapIndices } from "../legalize/places.ts";

/** Evaluates an expression now, by adding to `statements`, and gives what stands for its value. */
export function held(name: string, value: Expression, statements: Statement[]): Expression {
  if (value.value !== undefined) return value;
  const holder = variable(name, value.type, "let");
  statements.push(declare(holder, value));
  return reference(holder);
}

/** The same place, with its indices evaluated now. */
export const pinned = (place: Expression, statements: Statement[]): Expression =>
  mapIndices(place, (position) => held("index", position, statements));
