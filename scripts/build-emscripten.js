// Builds the files that `unfixed emcc-flags` names.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const source = (name) => fileURLToPath(new URL(`../src/plugins/emscripten/${name}`, import.meta.url));

async function bundle(name, output) {
  const options = { input: source(name), transform: { target: "es2022" }, write: false };
  return (await build({ ...options, output: { codeSplitting: false, ...output } })).output[0].code;
}

/** The global of each runtime. They differ so that one page can hold programs of both kinds. */
const globals = { complete: "unfixedRuntime", fixed: "unfixedFixedRuntime" };

/** `kind` is "complete" or "fixed". */
export const runtimeText = (kind, minify) =>
  bundle(`runtime-${kind}.ts`, { format: "iife", name: globals[kind], minify });

const importNames = async () => import(`data:text/javascript,${encodeURIComponent(await bundle("names.ts", {}))}`);

export async function libraryTexts() {
  const { names } = await importNames();
  const library = readFileSync(source("library.js"), "utf8");
  const textFor = (global) =>
    `var unfixedNames = ${JSON.stringify(names)};\nvar unfixedRuntimeName = "${global}";\n${library}`;
  return { complete: textFor(globals.complete), fixed: textFor(globals.fixed) };
}

export async function buildEmscripten(folder) {
  mkdirSync(folder, { recursive: true });
  for (const [kind, library] of Object.entries(await libraryTexts())) {
    writeFileSync(join(folder, `library-${kind}.js`), library);
    writeFileSync(join(folder, `runtime-${kind}.js`), `${await runtimeText(kind, true)}\n`);
  }
  writeFileSync(join(folder, "wrapped.o"), (await importNames()).declarationsObject());
  for (const backend of ["webgpu", "webgl2"])
    writeFileSync(join(folder, `${backend}.js`), `var unfixedBackend = "${backend}";\n`);
}
