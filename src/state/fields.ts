// Small checks, from which those of the state and of options are put together.
import { failField, UnfixedError } from "../base/error.ts";
import { didYouMean, nearest } from "../base/nearest.ts";
import { fold, spellingsOf, type Vocabulary } from "./spelling.ts";

/** Checks the value at `path` in the state, and gives a copy in our own spelling. */
export type Check<T> = (value: unknown, path: string) => T;

export const refuse = (path: string, message: string): never => failField("state", path, message);

const LONGEST_SHOWN = 60;

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, LONGEST_SHOWN));
  if (isList(value)) return `a list of ${value.length}`;
  if (value === undefined) return "nothing";
  return Object(value) === value ? "an object" : `${value as number}`;
}

export const expected = (what: string, value: unknown, path: string): never =>
  refuse(path, `Expected ${what}, but found ${typeof value === "symbol" ? "a symbol" : show(value)}.`);

export const boolean: Check<boolean> = (value, path) =>
  typeof value === "boolean" ? value : expected("true or false", value, path);

export const string: Check<string> = (value, path) =>
  typeof value === "string" ? value : expected("a string", value, path);

export const number: Check<number> = (value, path) =>
  Number.isFinite(value) ? (value as number) : expected("a finite number", value, path);

export const integer =
  (low: number, high: number): Check<number> =>
  (value, path) =>
    typeof value === "number" && Number.isInteger(value) && value >= low && value <= high
      ? value
      : expected(`a whole number from ${low} to ${high}`, value, path);

export const oneOf =
  <const Name extends string>(vocabulary: Vocabulary<Name>): Check<Name> =>
  (value, path) => {
    if (vocabulary.names.includes(value as Name)) return value as Name;
    if (typeof value !== "string") return expected(`the name of a ${vocabulary.noun}`, value, path);
    const spellings = spellingsOf(vocabulary);
    const word = fold(value);
    if (spellings.has(word)) return spellings.get(word)!;
    const guess = spellings.get(nearest(word, spellings.keys())!);
    return refuse(path, `${show(value)} is not a ${vocabulary.noun}. Did you mean "${guess}"?`);
  };

/** An array or a typed array, of exactly `most` items or of up to that many. */
export const list =
  <T>(item: Check<T>, most: number, exactly = false): Check<T[]> =>
  (value, path) => {
    if (!isList(value) || value.length > most || (exactly && value.length < most)) {
      return expected(`a list of ${exactly ? "" : "at most "}${most}`, value, path);
    }
    const items = [];
    for (let i = 0; i < value.length; i++) items.push(item(value[i], `${path}[${i}]`));
    return items;
  };

export type Fields<T> = { readonly [Key in keyof T]-?: Check<T[Key]> };

/** An object with these fields and no others. One that is `undefined` counts as absent. The copy has their order. */
export function record<T>(fields: Fields<T>, required: readonly (keyof T & string)[] = []): Check<T> {
  const checks = new Map<string, Check<unknown>>(Object.entries(fields));
  const ordered = [...checks].map(([key, check]) => ({ key, check, isRequired: required.includes(key as never) }));
  return (value, path) => {
    if (typeof value !== "object" || value === null || isList(value)) return expected("an object", value, path);
    const given = value as Record<string, unknown>;
    const copy: Record<string, unknown> = {};
    const prefix = path && `${path}.`;
    for (const key in given) {
      if (checks.has(key) || given[key] === undefined) continue;
      refuse(prefix + key, `There is no field ${show(key)}.${didYouMean(key, checks.keys())}`);
    }
    for (let i = 0; i < ordered.length; i++) {
      const { key, check, isRequired } = ordered[i];
      const field = given[key];
      if (field !== undefined || isRequired) copy[key] = check(field, prefix + key);
    }
    return copy as T;
  };
}

/** A value that the checks do not look into. */
export const untouched = <T>(value: unknown): T => value as T;

export const ofType =
  <T>(type: "object" | "function"): Check<T> =>
  (value, path) =>
    typeof value === type && value ? (value as T) : expected(`${type === "object" ? "an" : "a"} ${type}`, value, path);

/** Runs a check on options instead of state, and says so in its diagnostic. */
export function checkOptions<T>(check: Check<T>, value: unknown, path = ""): T {
  try {
    return check(value, path);
  } catch (error) {
    if (!(error instanceof UnfixedError)) throw error;
    throw new UnfixedError(error.diagnostics.map((diagnostic) => ({ ...diagnostic, file: "options" })));
  }
}
