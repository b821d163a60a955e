// piglit's C tests of OpenGL, unchanged, in a page. Those that llvmpipe passes count, and any result but a pass fails.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { debianSource, installPackages, root } from "../../scripts/toolchain.ts";
import { runInBrowser } from "../gl/browser.ts";
import { buildForPage } from "../gl/build.ts";
import { listCases, type GlCase } from "../gl/catalogue.ts";
import { llvmpipeResults } from "../gl/llvmpipe.ts";
import type { Result } from "../gl/result.ts";
import { eachInTurn, type Outcome, type Suite } from "../suite.ts";

const source = () => debianSource("trixie", "piglit");

async function prepare(wanted: RegExp) {
  installPackages("python3-mako", "python3-numpy", "freeglut3-dev", "xvfb");
  const piglit = await source();
  const all = listCases(piglit);
  const matching = all.filter(({ name }) => wanted.test(name));
  const baseline = await llvmpipeResults(piglit, matching);
  await buildForPage(piglit, all);
  // A case that llvmpipe has not been asked about does not match, so it will not run.
  return all.filter(({ name }) => ["pass", "timeout", undefined].includes(baseline.get(name)));
}

/** The cause is the result, and the detail the start of the log, without the subtests that passed. */
function outcomeOf(result: Result, log: string): Outcome {
  if (result === "pass") return { status: "pass" };
  const lines = log.split("\n").filter((line) => line.trim() && !/PIGLIT: (?!.*subtest.*"fail")/.test(line));
  const start = Math.max(
    0,
    lines.findIndex((line) => /^Crashed|fail|probe|error|expected/i.test(line)),
  );
  const detail = lines.slice(start, start + 4).map((line) => line.trim());
  return { status: result === "crash" ? "crash" : "fail", cause: result, detail: detail.join(" | ").slice(0, 400) };
}

let cases: Promise<GlCase[]> | undefined;

export function glTests(backend: "webgpu" | "webgl2"): Suite<GlCase> {
  return {
    name: `gl-${backend}`,
    batchSize: 1,
    cases: (wanted = /(?:)/) => (cases ??= prepare(wanted)),
    run: eachInTurn(async (item: GlCase) => {
      const started = performance.now();
      const [result, log] = await runInBrowser(await source(), backend, item);
      const file = join(root, `out/gl-${backend}`, `${item.name.replaceAll(" ", "_")}.log`);
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${[item.program, ...item.args].join(" ")}\n${log}\n${result} in ${seconds} s\n`);
      return outcomeOf(result, log);
    }),
  };
}
