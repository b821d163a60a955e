import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { closeHosts } from "../test/support/lifetime.ts";
import { expectationOf, readExpectations, staleEntries, surpriseOf } from "./expected.ts";
import { runBatches, type Batch } from "./pool.ts";
import { causes, table, type Result } from "./report.ts";
import { sample } from "./sample.ts";
import type { Case, Suite } from "./suite.ts";
import { glSuites, shaderSuites, suites } from "./suites/index.ts";

const usage = `Usage: npm run conformance -- [gl] [options] [pattern...]

Runs the cases whose names match any of the patterns, or all of them. It fails unless each passes, or fails as the
lists in conformance/expected say that it does. With "gl" first, the cases are piglit's C tests of OpenGL.

  --suite PATTERN  only the suites whose names match
  --sample N       at most N cases of each suite
  --listed         also the cases that are expected not to pass, whatever the sample
  --seed TEXT      chooses the sample
  --save FILE      writes every result as JSON
  --retry FILE     only the cases that failed in a saved run
  --list N         names N cases of each cause (default 3)
  --jobs N         worker processes (default: one for each core, up to 4)

Suites: ${suites.map(({ name }) => name).join(", ")}`;

function refuse(message: string): never {
  console.error(`${message}\n\n${usage}`);
  process.exit(2);
}

function readOptions() {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      suite: text,
      sample: text,
      seed: text,
      save: text,
      retry: text,
      list: text,
      jobs: text,
      listed: { type: "boolean" },
      help: { type: "boolean" },
    },
  });
  const count = (name: "sample" | "list" | "jobs", otherwise: number) => {
    const value = values[name];
    if (value !== undefined && !/^[1-9]\d*$/.test(value)) throw new Error(`--${name} takes a positive whole number.`);
    return Number(value ?? otherwise);
  };
  const earlier: Result[] | undefined = values.retry && JSON.parse(readFileSync(values.retry, "utf8"));
  const failed = earlier?.filter(({ status }) => status === "fail" || status === "crash");
  const isGl = positionals[0] === "gl";
  return {
    ...values,
    suites: isGl ? glSuites : shaderSuites,
    suite: new RegExp(values.suite ?? ""),
    pattern: new RegExp(positionals.slice(isGl ? 1 : 0).join("|")),
    retry: failed && new Set(failed.map(({ suite, name }) => `${suite} ${name}`)),
    sample: count("sample", Infinity),
    list: count("list", 3),
    jobs: count("jobs", Math.min(4, availableParallelism())),
  };
}

const expectations = readExpectations();

function batchesOf(suite: Suite, all: Case[], options: ReturnType<typeof readOptions>): Batch[] {
  const wanted = all.filter(
    ({ name }) => options.pattern.test(name) && (options.retry?.has(`${suite.name} ${name}`) ?? true),
  );
  const sampled = new Set(sample(wanted, options.sample, options.seed ?? ""));
  const isListed = ({ name }: Case) => options.listed && expectationOf(expectations, { suite: suite.name, name });
  const cases = wanted.filter((item) => sampled.has(item) || isListed(item));
  return Array.from({ length: Math.ceil(cases.length / suite.batchSize) }, (_, index) => ({
    suite: suite.name,
    cases: cases.slice(index * suite.batchSize, (index + 1) * suite.batchSize),
  }));
}

/** On a terminal, one line that changes. In a log, a line every 15 seconds. */
function progressOf(total: number) {
  let shown = Date.now();
  return (done: number, suite: string) => {
    const line = `${done} of ${total} cases: ${suite}`;
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${done < total ? line : ""}`);
    else if (Date.now() - shown > 15_000) {
      console.error(line);
      shown = Date.now();
    }
  };
}

async function main(options: ReturnType<typeof readOptions>) {
  const batches: Batch[] = [];
  const surprises: string[] = [];
  for (const suite of options.suites.filter(({ name }) => options.suite.test(name))) {
    const cases = await suite.cases(options.pattern);
    surprises.push(...staleEntries(expectations, suite.name, cases));
    batches.push(...batchesOf(suite, cases, options));
  }
  await closeHosts();
  if (batches.length === 0) refuse("No case matches.");

  const results: Result[] = [];
  const showProgress = progressOf(batches.reduce((sum, { cases }) => sum + cases.length, 0));
  await runBatches(batches, options.jobs, ({ suite, cases }, outcomes) => {
    results.push(...cases.map(({ group, name }, index) => ({ suite, group, name, ...outcomes[index] })));
    showProgress(results.length, suite);
  });
  results.sort((a, b) => a.name.localeCompare(b.name));
  if (options.save) writeFileSync(options.save, JSON.stringify(results, null, 1));

  const runs = suites
    .map((suite): [Suite, Result[]] => [suite, results.filter((result) => result.suite === suite.name)])
    .filter(([, own]) => own.length > 0);
  console.log([...runs.flatMap(([suite, own]) => causes(suite, own, options.list)), table(runs)].join("\n"));
  surprises.push(...results.flatMap((result) => surpriseOf(expectations, result) ?? []));
  const verdict = surprises.length > 0 ? "These differ from conformance/expected:" : "Every result is as expected.";
  console.log(["", verdict, ...surprises.map((line) => `  ${line.slice(0, 400)}`)].join("\n"));
  process.exitCode = surprises.length > 0 ? 1 : 0;
}

let options;
try {
  options = readOptions();
} catch (error) {
  refuse((error as Error).message);
}
if (options.help) console.log(usage);
else await main(options);
