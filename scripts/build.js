// Builds dist/: one bundle for each entry point, since many small modules are slow to import, and the declarations.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

const { exports, bin } = JSON.parse(readFileSync("package.json", "utf8"));
const outputs = [...Object.values(exports).map((entry) => entry.default), bin.unfixed].filter(Boolean);

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: outputs.map((path) => path.replace("dist/", "src/").replace(/\.js$/, ".ts")),
  outbase: "src",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  format: "esm",
  platform: "neutral",
  target: "es2022",
});
if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, [createRequire(import.meta.url).resolve("typescript/bin/tsc")], { stdio: "inherit" });
}
