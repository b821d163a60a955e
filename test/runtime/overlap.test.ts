import { expect, test } from "vitest";
import { checkBoxCount, checkHint, createCounters, intersect, resetCounters } from "../../src/draw/overlap/hints.ts";

test.each([
  ["none", "A hint is an object"],
  [{ bound: [] }, 'Did you mean "bounds"?'],
  [{ bounds: [1, 2, 3] }, "one flat list"],
  [{ bounds: Array(4).fill([0, 0, 1, 1]) }, "one flat list"],
  [{ region: [0, 0, -1, 1] }, "no negative size"],
  [{ primitivesPerBox: 0 }, "whole number above 0"],
])("the hint %j is refused", (hint, message) => {
  expect(() => checkHint(hint)).toThrow(message);
});

test("the boxes must account for every primitive", () => {
  expect(() => checkBoxCount({ bounds: [0, 0, 1, 1] }, 2)).toThrow("The draw has 2 primitives");
  expect(() => checkBoxCount({ bounds: [0, 0, 1, 1], primitivesPerBox: 2 }, 2)).not.toThrow();
});

test("an intersection is rounded outward", () => {
  expect(intersect([1.5, 1.5, 2, 20], [0, 0, 8, 8])).toEqual([1, 1, 3, 7]);
  expect(intersect([9, 0, 2, 2], [0, 0, 8, 8])[2]).toBe(0);
});

test("resetting counters keeps their methods", () => {
  const counters = createCounters(["levels"]);
  counters.copies = counters.methods.levels = 3;
  resetCounters(counters);
  expect(counters).toEqual(createCounters(["levels"]));
});
