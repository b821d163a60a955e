// `npm run bench -- [name...]`. With no name it runs the compiler's benchmarks; `all` adds the runtimes' and plugins'.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { closeHosts } from "../test/support/lifetime.ts";

const text = { type: "string" } as const;
const { positionals: asked, values: options } = parseArgs({
  allowPositionals: true,
  options: { recordings: text, peer: text, only: text },
});

const compiler = {
  cold: async () => (await import("./cold-start.ts")).coldStart("Node process"),
  page: async () => (await import("./cold-start.ts")).coldStart("Chromium page"),
  warming: async () => (await import("./cold-start.ts")).warmingUp(),
  node: async () => (await import("./translation.ts")).translateInNode(),
  chromium: async () => (await import("./translation.ts")).translateInChromium(),
  size: async () => (await import("./sizes.ts")).sizes(),
  scaling: async () => (await import("./scaling.ts")).scaling(),
  fill: async () => (await import("./fill.ts")).fill(),
  refusals: async () => (await import("./refusals.ts")).refusals(),
};
const benchmarks = {
  ...compiler,
  draws: async () => (await import("./draw-calls.ts")).drawCalls(),
  overlap: async () => (await import("./overlap.ts")).overlap(),
  gl: async () => (await import("./gl/compare.ts")).compareOpenGl(options),
  pixi: async () => (await import("./pixi.ts")).pixi(),
};

const names = asked.includes("all") ? Object.keys(benchmarks) : asked.length > 0 ? asked : Object.keys(compiler);
if (names.some((name) => !Object.hasOwn(benchmarks, name))) {
  console.error(`The benchmarks are: all, ${Object.keys(benchmarks).join(", ")}.`);
  process.exit(1);
}

const run = (folder: string, ...command: string[]) =>
  execFileSync(command[0], command.slice(1), { cwd: new URL(folder, import.meta.url), stdio: ["ignore", 2, 2] });
for (const folder of ["./", "../conformance/"]) {
  if (!existsSync(new URL(`${folder}node_modules`, import.meta.url))) run(folder, "npm", "ci", "--silent");
}
run("../", "bash", "scripts/setup.sh");
run("../", process.execPath, "scripts/build.js", "--no-types");

console.log(`${cpus().length} × ${cpus()[0].model}. Medians, ± half the range between the quartiles.`);
for (const name of names) await benchmarks[name]();
await closeHosts();
