// The times that a user meets: an import and the first translations, each in a new process or page.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { loadInputs, type Input } from "./inputs.ts";
import { callInNewPage } from "./project-page.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { summary } from "./timing.js";
import { BUNDLED, bundleFile, US } from "./translators/index.js";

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

/** A site bundles the package. A page may also load its files as they are. */
const ours = { "Node process": [US], "Chromium page": [BUNDLED, US] };

/** Every run of each translator. They take turns, so that whatever else the machine does falls on all alike. */
async function runsOf(host: Host, { language, code, peerCode }: Input, counts: number[]) {
  const runs = new Map([...ours[host], ...peers[language]].map((translator) => [translator, []]));
  for (let run = 0; run < RUNS; run++) {
    for (const [translator, results] of runs) {
      const source = ours[host].includes(translator) ? code : peerCode;
      results.push(await hosts[host]({ translator, language, code: source, counts }));
    }
  }
  /** One of ours by a measure, the best peer by the same, and the ratio. */
  return (translator: string, measure: (result) => number) => {
    const [own, ...others] = [translator, ...peers[language]].map((name) => summary(runs.get(name).map(measure)));
    const [best] = others.sort((a, b) => a.median - b.median);
    return [withSpread(own), withSpread(best), `${figure(best.median / own.median)}×`];
  };
}

const label = ({ name, lines, language }: Input) =>
  `${name.split("/")[1]}, ${lines} lines of ${language.toUpperCase()}`;

const measures = {
  "Import and first, ms": ({ importMs, totals }) => importMs + totals[1],
  "First 20, ms": ({ totals }) => totals[20],
  "Import and first, main thread's ms": ({ threadMs }) => threadMs,
  "Peak MB": ({ megabytes }) => megabytes,
};

export async function coldStart(host: Host) {
  const outfile = fileURLToPath(new URL(bundleFile, import.meta.url));
  const stdin = { contents: 'export { createProgram } from "unfixed";', resolveDir: import.meta.dirname + "/.." };
  await build({ stdin, outfile, bundle: true, minify: true, format: "esm" });

  const results = [];
  for (const input of await loadInputs()) results.push([label(input), await runsOf(host, input, [1, 20])]);
  const shown = Object.entries(measures).slice(0, host === "Node process" ? 4 : 2);
  for (const translator of ours[host]) {
    printTable(
      `${translator} in a new ${host}`,
      ["Shader", ...shown.flatMap(([name]) => [name, "Best peer", "Better by"])],
      results.map(([name, compare]) => [name, ...shown.flatMap(([, measure]) => compare(translator, measure))]),
    );
  }
}

/** The stretch in which the engine is still optimising. The two largest shaders are past it much sooner. */
export async function warmingUp() {
  const rows = [];
  for (const input of (await loadInputs()).filter(({ lines }) => lines < 1000)) {
    const compare = await runsOf("Node process", input, [300]);
    rows.push([label(input), ...compare(US, ({ totals }) => totals[300])]);
  }
  printTable("In a new Node process", ["Shader", "First 300, ms", "Best peer", "Better by"], rows);
}
