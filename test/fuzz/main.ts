import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { piglitCases } from "../../conformance/corpus/piglit.ts";
import { closeHosts } from "../support/lifetime.ts";
import { fuzz, type Find, type Report } from "./fuzz.ts";
import type { Shader } from "./inputs.ts";

const usage = `Usage: npm run fuzz -- [options]
  --count N   how many inputs to try (100000)
  --seed S    which inputs they are (1)
  --from I    the first input's index (0); with --count 1, tries one find again
  --piglit    also mutate piglit's compiler tests
  --out DIR   where the smallest input of each kind of find goes (out/fuzz)
Ctrl-C ends the run and reports on what was tried.`;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    from: { type: "string", default: "0" },
    piglit: { type: "boolean" },
    out: { type: "string", default: "out/fuzz" },
    help: { type: "boolean" },
  },
});

const [count, seed, from] = [values.count, values.seed, values.from].map(Number);
if (values.help || ![count, seed, from].every((number) => Number.isInteger(number) && number >= 0)) {
  console.log(usage);
  process.exit(values.help ? 0 : 2);
}

/** Only the tests that people wrote: the generated ones are many, and much alike. */
async function piglitSamples(): Promise<Shader[]> {
  const versions = ["1.10", "1.20", "1.30", "1.50", "3.30", "es-1.00", "es-3.00", "glslparsertest"];
  const cases = await piglitCases(versions, /^tests.*\.(vert|frag)$/);
  return cases.map(({ path }) => ({
    language: "glsl",
    stage: path.endsWith("vert") ? "vertex" : "fragment",
    code: readFileSync(path, "utf8").replace(/\/\*[^]*?\*\/|\/\/.*/g, ""),
  }));
}

const summary = ({ inputs, refused, validated: { wgsl, glsl, spirv }, finds }: Report) =>
  `${inputs} inputs, ${refused} refused; validated ${wgsl} WGSL, ${glsl} GLSL, ${spirv} SPIR-V; ${finds.length} finds`;

/** Finds whose logs differ only in names and numbers are one kind. */
function causeOf({ kind, input, log }: Find) {
  const message = log.split("\n").find((line) => /error|^shader/i.test(line)) ?? log.split("\n")[0];
  return `${input.language}, ${kind}: ${message.replace(/'.*?'|".*?"|[\d.]+/g, "_").slice(0, 160)}`;
}

function save(finds: Find[]) {
  const byCause = new Map<string, Find[]>();
  for (const find of finds.toSorted((a, b) => a.input.code.length - b.input.code.length)) {
    if (!byCause.get(causeOf(find))?.push(find)) byCause.set(causeOf(find), [find]);
  }
  for (const [cause, [{ input, log }, ...others]] of byCause) {
    const path = join(values.out, `${seed}-${input.index}.${input.stage.slice(0, 4)}.${input.language}`);
    mkdirSync(values.out, { recursive: true });
    writeFileSync(path, input.code);
    writeFileSync(`${path}.log`, log);
    console.log(`${others.length + 1} × ${cause}\n    ${path}`);
  }
}

// Most inputs are refused, and a deep stack trace would be most of what that costs.
Error.stackTraceLimit = 4;
const samples = values.piglit ? await piglitSamples() : [];
const interruption = new AbortController();
process.once("SIGINT", () => interruption.abort());
const report = await fuzz({
  seed,
  count,
  from,
  samples,
  signal: interruption.signal,
  progress: (soFar) => process.stderr.write(`\r${summary(soFar)}`),
});
await closeHosts();
process.stderr.write("\n");
save(report.finds);
console.log(summary(report));
process.exitCode = report.finds.length > 0 ? 1 : 0;
