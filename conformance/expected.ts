// The cases that are known not to pass, each with its cause. Every other case must pass, and these must not.
import { readdirSync, readFileSync } from "node:fs";
import type { Result } from "./report.ts";
import type { Case } from "./suite.ts";

/** An entry of one of the JSON lists in `expected/`. */
export interface Expectation {
  suites: string[];
  /** A crash is never expected. */
  status: "fail" | "excluded";
  /** Why, for a reader. */
  cause: string;
  /** Words that the run's own account of the failure must have, so that a new fault cannot hide behind an old one. */
  reports: string;
  cases: string[];
}

export function readExpectations(): Expectation[] {
  const folder = new URL("expected/", import.meta.url);
  return readdirSync(folder).flatMap((file) => JSON.parse(readFileSync(new URL(file, folder), "utf8")));
}

export const expectationOf = (list: Expectation[], { suite, name }: Pick<Result, "suite" | "name">) =>
  list.find(({ suites, cases }) => suites.includes(suite) && cases.includes(name));

/** How a result departs from the list, for better or worse, if it does. */
export function surpriseOf(list: Expectation[], result: Result): string | undefined {
  const { suite, name, status, cause = "", detail = "" } = result;
  const expected = expectationOf(list, result);
  const account = `${cause} ${detail}`.trim();
  if (status === (expected?.status ?? "pass") && account.includes(expected?.reports ?? "")) return undefined;
  if (status === "pass") return `${suite} ${name}: it passes now, so take it off the list.`;
  return `${suite} ${name}: expected ${expected ? `${expected.status} (${expected.reports})` : "pass"}, got ${status}: ${account}`;
}

/** The listed names that a suite does not have. `cases` is all of it, and not a sample. */
export function staleEntries(list: Expectation[], suite: string, cases: Case[]): string[] {
  const names = new Set(cases.map(({ name }) => name));
  return list
    .filter(({ suites }) => suites.includes(suite))
    .flatMap((entry) => entry.cases.filter((name) => !names.has(name)))
    .map((name) => `${suite} ${name}: it is on the list, but there is no such case.`);
}
