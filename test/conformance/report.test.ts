import { expect, test } from "vitest";
import { meetsThreshold, type Result } from "../../conformance/report.ts";
import { sample } from "../../conformance/sample.ts";

function results(counts: Partial<Record<Result["status"], number>>): Result[] {
  return Object.entries(counts).flatMap(([status, count]) => Array(count).fill({ status }));
}

test.each([
  [{ pass: 98, fail: 2 }, true],
  [{ pass: 97, fail: 2 }, false],
  [{ pass: 97, fail: 2, excluded: 50 }, false],
  [{ pass: 999, crash: 1 }, false],
])("%o meets a threshold of 0.98: %s", (counts, expected) => {
  expect(meetsThreshold({ threshold: 0.98 }, results(counts))).toBe(expected);
});

test("a sample depends only on its seed and size", () => {
  const cases = Array.from({ length: 100 }, (_, index) => ({ group: "", name: `case ${index}` }));
  expect(sample(cases, 10, "a")).toHaveLength(10);
  expect(sample(cases, 20, "a")).toEqual(expect.arrayContaining(sample(cases, 10, "a")));
  expect(sample(cases, 10, "b")).not.toEqual(sample(cases, 10, "a"));
});
