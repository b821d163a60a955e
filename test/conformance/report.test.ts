import { expect, test } from "vitest";
import { readExpectations, staleEntries, surpriseOf } from "../../conformance/expected.ts";
import { sample } from "../../conformance/sample.ts";
import { suites } from "../../conformance/suites/index.ts";

const list = [
  { suites: ["one", "two"], status: "fail" as const, cause: "A reason.", reports: "old", cases: ["known"] },
];

test.each([
  ["one", "other", "pass", undefined, undefined],
  ["two", "known", "fail", "The old fault.", undefined],
  ["one", "other", "fail", "The old fault.", "expected pass, got fail"],
  ["three", "known", "fail", "The old fault.", "expected pass, got fail"],
  ["one", "other", "excluded", "A rule.", "expected pass, got excluded"],
  ["one", "known", "pass", undefined, "take it off the list"],
  ["one", "known", "fail", "A new fault.", "expected fail (old), got fail: A new fault."],
  ["one", "known", "crash", "The old fault.", "got crash"],
] as const)("in suite %s, the case %s with %s (%s) is a surprise: %s", (suite, name, status, cause, words) => {
  expect(surpriseOf(list, { suite, group: "", name, status, cause })).toEqual(words && expect.stringContaining(words));
});

test("a listed case that its suite lacks is reported", () => {
  expect(staleEntries(list, "one", [{ group: "", name: "known" }])).toEqual([]);
  expect(staleEntries(list, "one", [{ group: "", name: "renamed" }])).toHaveLength(1);
});

test("each entry of the lists has a cause, and names suites that exist", () => {
  for (const entry of readExpectations()) {
    expect(entry).toEqual({
      suites: expect.any(Array),
      status: expect.stringMatching(/^(fail|excluded)$/),
      cause: expect.stringMatching(/\w+ \w+/),
      reports: expect.stringMatching(/\w/),
      cases: expect.any(Array),
    });
    expect(suites.map(({ name }) => name)).toEqual(expect.arrayContaining(entry.suites));
  }
});

test("a sample depends only on its seed and size", () => {
  const cases = Array.from({ length: 100 }, (_, index) => ({ group: "", name: `case ${index}` }));
  expect(sample(cases, 10, "a")).toHaveLength(10);
  expect(sample(cases, 20, "a")).toEqual(expect.arrayContaining(sample(cases, 10, "a")));
  expect(sample(cases, 10, "b")).not.toEqual(sample(cases, 10, "a"));
});
