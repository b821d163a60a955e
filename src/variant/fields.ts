import { failField } from "../base/error.ts";
import { didYouMean } from "../base/nearest.ts";

// Checks on the option objects that callers give. The state has its own, in state/check.ts.

/** Gives what is wrong with a value, if anything. */
export type FieldCheck = (value: unknown, field: string) => string | undefined;

const shown = (value: unknown): string =>
  typeof value === "string" ? JSON.stringify(value) : typeof value === "object" && value ? "an object" : String(value);

export const ofType =
  (type: "string" | "boolean" | "object" | "function"): FieldCheck =>
  (value) =>
    typeof value === type ? undefined : `Expected ${type === "object" ? "an" : "a"} ${type}, not ${shown(value)}.`;

export const oneOf =
  (valid: readonly (string | number)[]): FieldCheck =>
  (value) => {
    if (valid.includes(value as string)) return undefined;
    const hint = typeof value === "string" ? didYouMean(value, valid.map(String)) : "";
    return `Expected one of ${valid.join(", ")}, not ${shown(value)}.${hint}`;
  };

export const list: FieldCheck = (value) => (Array.isArray(value) ? undefined : "Expected a list.");

export const anything: FieldCheck = () => undefined;

export const wholeNumber: FieldCheck = (value) =>
  Number.isInteger(value) && (value as number) >= 0 ? undefined : `Expected a whole number, not ${shown(value)}.`;

/** Refuses unknown fields and bad values. A field that is undefined or null counts as absent. */
export function checkFields(object: unknown, checks: Readonly<Record<string, FieldCheck>>, path = ""): undefined {
  if (typeof object !== "object" || object === null) {
    failField("options", path, `Expected an object, not ${shown(object)}.`);
  }
  for (const [key, value] of Object.entries(object)) {
    if (value == null) continue;
    const field = path ? `${path}.${key}` : key;
    const problem = Object.hasOwn(checks, key)
      ? checks[key](value, field)
      : `There is no such option.${didYouMean(key, Object.keys(checks))}`;
    if (problem) failField("options", field, problem);
  }
}
