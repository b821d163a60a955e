// Checks of what the caller gives. WebGL would drop a bad call in silence, so the adapter refuses it in words.

import { failField } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";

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

export function checkCount(call: string, name: string, count: number, least = 0): void {
  if (Number.isInteger(count) && count >= least) return;
  failField(call, name, `${count} is not a whole number${least === 0 ? " from 0 up" : ""}.`);
}

export function checkRect(call: string, x: number, y: number, width: number, height: number): void {
  checkCount(call, "x", x, -Infinity);
  checkCount(call, "y", y, -Infinity);
  checkCount(call, "width", width);
  checkCount(call, "height", height);
}

export function checkBuffer(call: string, buffer: WebGLBuffer | null, offset: number, alignment = 1): void {
  checkCount(call, "offset", offset);
  if (buffer && (typeof buffer !== "object" || ArrayBuffer.isView(buffer) || Array.isArray(buffer))) {
    failField(call, "buffer", "It must be a WebGLBuffer.");
  }
  if (offset % alignment !== 0) failField(call, "offset", `${offset} is not a multiple of ${alignment}.`);
}
