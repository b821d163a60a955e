// dist/node/, in which the compiler is one script with a code cache.
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";
import { folderWith } from "../cli/run.ts";

const fragment = "void main() { gl_FragColor = gl_Color; }";
const state = { targets: [{ format: "rgba8unorm" as const, blend: { mode: "hue" as const } }] };
const expected = createProgram({ fragment }).lower(state, { target: "wgsl" }).fragment.code;
const lowering = `createProgram({ fragment: "${fragment}" }).lower(${JSON.stringify(state)}, { target: "wgsl" }).fragment.code`;

const run = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8" });

/** What a module lowers, and whether V8 refused the cache. */
function lowerWith(specifier: string) {
  const script = `import vm from "node:vm";
    import { syncBuiltinESMExports } from "node:module";
    let script;
    vm.Script = class extends vm.Script { constructor(...args) { script = super(...args); } };
    syncBuiltinESMExports();
    const { createProgram } = await import(${JSON.stringify(specifier)});
    console.log(JSON.stringify([${lowering}, script.cachedDataRejected]));`;
  return JSON.parse(run("--input-type=module", "--eval", script));
}

it("starts from its code cache", () => {
  expect(lowerWith("unfixed")).toEqual([expected, false]);
});

it("works with a cache that this V8 cannot use", () => {
  const { path } = folderWith({ "package.json": '{ "type": "module" }' });
  cpSync("dist/node", path, { recursive: true });
  writeFileSync(`${path}/chunks/compiler.cache`, Buffer.alloc(1000, 1));
  expect(lowerWith(`${path}/index.js`)).toEqual([expected, true]);
});

it("works in a bundle for Node, which has no cache, and shares one compiler among its entry points", async () => {
  const contents = `import { createProgram, UnfixedError } from "unfixed";
    import { UnfixedError as FromCore } from "unfixed/core";
    process.stdout.write(UnfixedError === FromCore ? ${lowering} : "two classes");`;
  const outfile = `${folderWith({}).path}/bundle.cjs`;
  await build({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", outfile, logLevel: "error" });
  expect(run(outfile)).toBe(expected);
});
