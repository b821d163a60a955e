import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { loadInputs } from "./inputs.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { summary } from "./timing.js";
import { US } from "./translators/index.js";

const RUNS = 15;
const script = fileURLToPath(new URL("cold.js", import.meta.url));

/** Import and first translation, each in a new process. The empty name is Node alone. */
export async function coldStart() {
  const { code, peerCode, name } = (await loadInputs())[1];
  const runs = new Map([US, "naga-wasm", "web-naga", "glslang-twgsl", ""].map((translator) => [translator, []]));
  for (let run = 0; run < RUNS; run++) {
    for (const [translator, results] of runs) {
      const input = translator === US ? code : peerCode;
      results.push(JSON.parse(execFileSync(process.execPath, [script, translator], { input, encoding: "utf8" })));
    }
  }
  const of = (translator: string, key: string) => summary(runs.get(translator).map((result) => result[key]));
  const rows = [...runs.keys()].map((translator) => [
    translator || "Node alone",
    ...["ms", "megabytes", "nextMs"].flatMap((key) =>
      translator || key === "megabytes"
        ? [withSpread(of(translator, key)), `${figure(of(translator, key).median / of(US, key).median)}×`]
        : ["", ""],
    ),
  ]);
  printTable(
    `Import and first translation of ${name}, in a new process`,
    ["Translator", "ms", "Of ours", "Peak MB", "Of ours", "Each of the next 20, ms", "Of ours"],
    rows,
  );
}
