// Builds dist/node/, which Node takes in place of dist/. Most of a new process's first translation goes on finding,
// parsing and compiling the compiler. So there it is one script, and V8's bytecode for that is made in advance.
import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "rolldown";

const CHUNK = "dist/node/chunks/compiler.js";

/** Only a script can have a code cache. One that is lost in bundling, or made by another V8, just costs the time. */
const loaderOf = (source, names) => `import { createRequire } from "node:module";
import { Script } from "node:vm";
let cachedData;
try {
  cachedData = createRequire(import.meta.url)("node:fs").readFileSync(new URL("compiler.cache", import.meta.url));
} catch {}
export const { ${names.join(", ")} } = new Script(${JSON.stringify(source)}, { filename: "unfixed", cachedData }).runInThisContext();
`;

/** V8 compiles a function when it is first called, unless it is told not to wait. */
function bytecodeOf(source) {
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename: "unfixed" });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** `options` are those of the build for browsers. Every entry point is built, since all must share the one compiler. */
export async function buildForNode(options) {
  await build({
    ...options,
    output: {
      dir: "dist/node",
      chunkFileNames: ({ name }) => (name === "compiler" ? "chunks/[name].js" : "chunks/[name]-[hash].js"),
      codeSplitting: { groups: [{ name: "compiler", test: /src[\\/]index\.ts$/ }] },
      minify: true,
      minifyInternalExports: false,
    },
  });
  // V8 holds a text in one byte for each character only if all of them fit.
  const { output } = await build({
    input: CHUNK,
    write: false,
    output: { format: "cjs", minify: true, charset: "ascii" },
  });
  const source = `(function (exports) {"use strict";${output[0].code};return exports})({})`;
  writeFileSync(CHUNK.replace(/js$/, "cache"), bytecodeOf(source));
  writeFileSync(CHUNK, loaderOf(source, output[0].exports));
}
