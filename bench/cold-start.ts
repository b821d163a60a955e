// The times that a user meets: an import and the first translations, each in a new process or page.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { loadInputs, type Input } from "./inputs.ts";
import { callInNewPage } from "./project-page.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { summary } from "./timing.js";
import { US } from "./translators/index.js";

const RUNS = Number(process.env.RUNS ?? 15);
const script = fileURLToPath(new URL("cold.js", import.meta.url));

/** glslang with twgsl is left out, since it takes ten times as long as the others to start. */
const peers = { glsl: ["naga-wasm", "web-naga"], wgsl: ["naga-wasm", "web-naga", "wgsl-wasm-transpiler"] };

const hosts = {
  "Node process": (job: object) =>
    JSON.parse(execFileSync(process.execPath, [script], { input: JSON.stringify(job), encoding: "utf8" })),
  "Chromium page": (job: object) => callInNewPage("first-runs.js", "timeFirstRuns", job),
};
type Host = keyof typeof hosts;

/** Every run of each translator, ours first. They take turns, so that whatever else the machine does falls on all. */
async function runsOf(host: Host, { language, code, peerCode }: Input, counts: number[]) {
  const runs = [US, ...peers[language]].map((translator) => ({ translator, results: [] }));
  for (let run = 0; run < RUNS; run++) {
    for (const { translator, results } of runs) {
      results.push(await hosts[host]({ translator, language, code: translator === US ? code : peerCode, counts }));
    }
  }
  return runs;
}

/** Our time by a measure, the fastest peer's, and how many times as fast we are. */
function compare(runs: Awaited<ReturnType<typeof runsOf>>, measure: (result) => number) {
  const [ours, ...others] = runs.map(({ results }) => summary(results.map(measure)));
  const [best] = others.sort((a, b) => a.median - b.median);
  return [withSpread(ours), withSpread(best), `${figure(best.median / ours.median)}×`];
}

const label = ({ name, lines, language }: Input) => `${name.split("/")[1]}, ${lines} lines of ${language.toUpperCase()}`;

export async function coldStart(host: Host) {
  const rows = [];
  for (const input of await loadInputs()) {
    const runs = await runsOf(host, input, [1, 20]);
    rows.push([
      label(input),
      ...compare(runs, ({ importMs, totals }) => importMs + totals[1]),
      ...compare(runs, ({ totals }) => totals[20]),
      ...(host === "Node process" ? [compare(runs, ({ megabytes }) => megabytes).slice(0, 2).join(", ")] : []),
    ]);
  }
  const header = ["Shader", "Import and first", "Fastest peer", "Faster by", "First 20", "Fastest peer", "Faster by"];
  printTable(`In a new ${host}, ms`, host === "Node process" ? [...header, "Peak MB: ours, least peer"] : header, rows);
}

/** The stretch in which the engine is still optimising. The two largest shaders are past it much sooner. */
export async function warmingUp() {
  const rows = [];
  for (const input of (await loadInputs()).filter(({ lines }) => lines < 1000)) {
    rows.push([label(input), ...compare(await runsOf("Node process", input, [300]), ({ totals }) => totals[300])]);
  }
  printTable("The first 300 translations in a new Node process, ms", ["Shader", "Ours", "Fastest peer", "Faster by"], rows);
}
