import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { publint } from "publint";
import { expect, it } from "vitest";
import { folderWith } from "../cli/run.ts";
import { validateWgsl } from "../support/validators.ts";

const { exports, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const subpaths = Object.keys(exports)
  .filter((subpath) => exports[subpath].default)
  .map((subpath) => `unfixed${subpath.slice(1)}`);
const importsOf = (names: string[]) => `${names.map((name, i) => `import * as m${i} from "${name}";`).join("\n")}
  console.log([${names.map((_, i) => `m${i}`)}].length);`;

async function run(cwd: string, program: string, ...args: string[]) {
  const failure = (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`));
  return (await promisify(execFile)(program, args, { cwd }).catch(failure)).stdout;
}

it("installs from its tarball, and works there from the command line, in Node, with types and through Vite", async () => {
  const { path, list, read } = folderWith({
    "package.json": '{ "type": "module" }',
    "a.frag": '#include "tint.glsl"\nvoid main() { gl_FragColor = tint; }',
    "tint.glsl": "uniform vec4 tint;",
    "node.js": importsOf(subpaths),
    "page.ts": importsOf(subpaths.filter((name) => name !== "unfixed/vite")),
    "ahead.ts": `import shader from "./a.frag?blend=overlay&alpha-test=greater:0.5&unfixed";
      import words from "./a.frag?to=spirv&unfixed";
      const code: string | Uint32Array = shader.fragment.code;
      console.log(JSON.stringify([code, shader.bindings.length, words.fragment.code instanceof Uint32Array]));`,
    "tsconfig.json": JSON.stringify({
      compilerOptions: {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: "preserve",
        target: "es2022",
        types: ["unfixed/vite/client"],
      },
      files: ["page.ts", "ahead.ts", "wrong.ts"],
    }),
    "wrong.ts": `import { createProgram } from "unfixed";
      // @ts-expect-error There is no such comparison.
      createProgram({ fragment: "" }).lower({ targets: [], alphaTest: { compare: "bigger", reference: 0 } }, { target: "wgsl" });`,
    "vite.config.js": `import { unfixed } from "unfixed/vite";
      const output = { entryFileNames: "[name].js" };
      export default { plugins: [unfixed()], build: { minify: false, rollupOptions: { input: ["page.ts", "ahead.ts"], external: /^(pixi|three)/, output } } };`,
  });
  await run(".", "npm", "pack", "--ignore-scripts", "--pack-destination", path);
  const tarball = list().find((name) => name.endsWith(".tgz"));
  const { messages } = await publint({ pack: { tarball: new Uint8Array(read(tarball)).buffer } });
  expect(messages).toEqual([]);

  await run(path, "npm", "install", "--offline", "--legacy-peer-deps", "--no-audit", `./${tarball}`);
  for (const peer of [...Object.keys(peerDependencies), "@types/three"]) {
    mkdirSync(dirname(join(path, "node_modules", peer)), { recursive: true });
    symlinkSync(resolve("node_modules", peer), join(path, "node_modules", peer));
  }

  const printed = await run(
    path,
    "npx",
    ..."--offline unfixed lower a.frag --alpha-test greater:0.5 --blend overlay --to wgsl".split(" "),
  );
  expect([printed.includes("discard"), await validateWgsl(printed)]).toEqual([true, ""]);
  // PixiJS reads `navigator` as it loads, which Node 20 lacks.
  writeFileSync(join(path, "navigator.js"), 'globalThis.navigator ??= { userAgent: "" };');
  expect(await run(path, process.execPath, "--import", "./navigator.js", "node.js")).toBe(`${subpaths.length}\n`);
  await run(path, process.execPath, resolve("node_modules/typescript/bin/tsc"));

  await run(path, process.execPath, resolve("node_modules/vite/bin/vite.js"), "build");
  const [code, ...rest] = JSON.parse(await run(path, process.execPath, "dist/ahead.js"));
  expect([code.includes("> 0.5"), await validateWgsl(code), ...rest]).toEqual([true, "", 2, true]);
  expect(read("dist/ahead.js").length).toBeLessThan(10_000);
});
