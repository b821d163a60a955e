import type { Case, Outcome, Suite } from "./suite.ts";

export type Result = Case & Outcome & { suite: string };

function groupBy<T>(items: T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

function tally(results: Result[]) {
  const count = (status: Outcome["status"]) => results.filter((result) => result.status === status).length;
  const [passed, crashed, excluded] = [count("pass"), count("crash"), count("excluded")];
  const failed = count("fail") + crashed;
  return { passed, failed, excluded, rate: failed === 0 ? 1 : passed / (passed + failed) };
}

/** Rounds down, so that only a perfect rate shows as 100%. */
const percent = (share: number) => `${(Math.floor(share * 1000 + 1e-9) / 10).toFixed(1)}%`;

function row(label: string, results: Result[]) {
  const { passed, failed, excluded, rate } = tally(results);
  return [label, `${passed}`, `${failed}`, `${excluded}`, percent(rate)];
}

/** A row for each suite, and under it one for each of its groups. */
export function table(runs: [Suite, Result[]][]) {
  const rows = [["Suite", "Pass", "Fail", "Excluded", "Rate"]];
  for (const [suite, results] of runs) {
    rows.push(row(suite.name, results));
    const groups = groupBy(results, ({ group }) => group).sort(([a], [b]) => a.localeCompare(b));
    if (groups.length > 1) rows.push(...groups.map(([group, members]) => row(`  ${group}`, members)));
  }
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  const align = (cell: string, column: number) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]));
  return rows.map((cells) => cells.map(align).join("  ").trimEnd()).join("\n");
}

/** Messages that differ only in a name or a number have one cause. */
const kindOf = ({ status, cause = "" }: Result) => status + cause.replace(/(['"`]).*?\1|\d+/g, "_");

/** Each cause of a failure or an exclusion in a suite, commonest first, with up to `limit` of its cases. */
export function causes(suite: Suite, results: Result[], limit: number) {
  const kinds = groupBy(
    results.filter(({ cause }) => cause),
    kindOf,
  ).map(([, members]) => members);
  const lines = kinds
    .sort((a, b) => b.length - a.length)
    .flatMap((members) => [
      `  ${members.length} × ${members[0].status}: ${members[0].cause}`,
      ...members.slice(0, limit).map(({ name, detail = "" }) => `      ${name}  ${detail.slice(0, 200)}`.trimEnd()),
    ]);
  return lines.length > 0 ? [suite.name, ...lines, ""] : [];
}
