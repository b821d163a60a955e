// `unfixed emcc-flags`: the flags that link an Emscripten program with OpenGL 2.1.
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { FLAGS_FILE } from "../files/flags.ts";
import { didYouMean, failField } from "../internal.ts";
import { wrapped } from "../plugins/emscripten/wrapped.ts";

export const emccFlags = {
  "no-shaders": { value: undefined, help: "leave out GLSL and assembly programs, for a smaller download" },
  backend: { value: "webgpu|webgl2", help: "the default is WebGPU where it works, and WebGL2 otherwise" },
};

export const linkerFlags = ["-sALLOW_TABLE_GROWTH", "-Wl,--export=malloc,--export=free"];

const refuse = (message: string): never => failField(FLAGS_FILE, "", message);

/** A shell splits what `$(...)` prints at spaces and expands its wildcards, whatever the quoting. `-Wl` splits at commas. */
function asOneWord(path: string): string {
  const word = [path, relative("", path)].find((each) => !/[\s*?[,]/.test(each));
  return (
    word ?? refuse(`A shell would split the path "${path}". Run this in the project that unfixed is installed in.`)
  );
}

export function printEmccFlags(given: [string, string | undefined][], paths: string[]): void {
  for (const [name] of given.filter(([name]) => !Object.hasOwn(emccFlags, name)))
    refuse(`emcc-flags has no flag --${name}.${didYouMean(name, Object.keys(emccFlags))}`);
  if (paths.length > 0) refuse(`emcc-flags takes no file, and was given "${paths[0]}".`);
  const flags = new Map(given);
  const backend = flags.get("backend");
  if (flags.has("backend") && backend !== "webgpu" && backend !== "webgl2") refuse("--backend is webgpu or webgl2.");

  const folder = join(dirname(createRequire(import.meta.url).resolve("unfixed/package.json")), "dist/emscripten");
  const file = (name: string): string => asOneWord(join(folder, name));
  const kind = flags.has("no-shaders") ? "fixed" : "complete";
  const files = [`--js-library=${file(`library-${kind}.js`)}`, `--extern-pre-js=${file(`runtime-${kind}.js`)}`];
  const wraps = `-Wl,${file("wrapped.o")},${wrapped.map((name) => `--wrap=${name}`).join()}`;
  // Debian's Emscripten fails in its HTML minifier, at -O1 and above.
  const page = "-sMINIFY_HTML=0";
  console.log(
    [...files, wraps, ...(backend ? [`--pre-js=${file(`${backend}.js`)}`] : []), ...linkerFlags, page].join(" "),
  );
}
