import { expect } from "vitest";

type Nested = number | ArrayLike<Nested>;

/** Expects numbers, or nested lists of them, to be within `tolerance`. A failure shows only those that are not. */
export function expectNear(actual: Nested, expected: Nested, tolerance = 1e-4) {
  const snap = (value: Nested, goal: Nested | undefined): unknown => {
    if (typeof value === "number") return Math.abs(value - (goal as number)) <= tolerance ? goal : value;
    return Array.from(value, (item, index) => snap(item, (goal as ArrayLike<Nested> | undefined)?.[index]));
  };
  expect(snap(actual, expected)).toEqual(snap(expected, expected));
}
