import { didYouMean, failField } from "../../internal.ts";
import type { Rect } from "../../draw/overlap/hints.ts";
import type { BufferAt } from "./draw.ts";

/** Looks up a word that the caller gave in `field` of `file`. */
export function lookUp<Value>(
  table: Readonly<Record<string, Value>>,
  word: string,
  file: string,
  field: string,
): Value {
  if (Object.hasOwn(table, word)) return table[word];
  return failField(file, field, `WebGL2 has no "${word}" here.${didYouMean(String(word), Object.keys(table))}`);
}

/** Refuses a misspelt field, which would otherwise be passed over in silence. */
export function checkFields(object: object, known: readonly string[], file: string, path = ""): void {
  const unknown = Object.keys(object).find((field) => !known.includes(field));
  if (unknown !== undefined) failField(file, path + unknown, `There is no such field.${didYouMean(unknown, known)}`);
}

/** Checks a call's arguments, by their names. */
export function checkCounts(call: string, counts: Record<string, number>, least = 0): void {
  for (const name in counts) {
    if (Number.isInteger(counts[name]) && counts[name] >= least) continue;
    failField(call, name, `${counts[name]} is not a whole number${least === 0 ? " from 0 up" : ""}.`);
  }
}

export function checkRect(call: string, ...[x, y, width, height]: Rect): Rect {
  checkCounts(call, { x, y }, -Infinity);
  checkCounts(call, { width, height });
  return [x, y, width, height];
}

export function bufferAt(
  call: string,
  buffer: WebGLBuffer | null,
  offset: number,
  alignment = 1,
): BufferAt | undefined {
  checkCounts(call, { offset });
  if (ArrayBuffer.isView(buffer) || Array.isArray(buffer)) failField(call, "buffer", "It must be a WebGLBuffer.");
  if (offset % alignment !== 0) failField(call, "offset", `${offset} is not a multiple of ${alignment}.`);
  return buffer ? { buffer, offset } : undefined;
}
