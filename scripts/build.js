// Builds dist/, and the declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { build } from "rolldown";
import { buildEmscripten } from "./build-emscripten.js";
import { buildForNode } from "./build-node.js";

const { exports, bin } = JSON.parse(readFileSync("package.json", "utf8"));
const outputs = [...Object.values(exports).map((entry) => entry.default), bin.unfixed].filter(Boolean);
const names = outputs.map((path) => path.replace(/^(\.\/)?dist\/(node\/)?|\.js$/g, ""));
for (const [subpath, entry] of Object.entries(exports)) {
  const node = entry.default?.replace("dist/", "dist/node/");
  if (entry.node !== node) throw new Error(`In package.json, "${subpath}" needs "node": "${node}" before "default".`);
}

// Each file costs a page a request, and a call from one file into another is slower than one within a
// file. So all that every compiler needs is one file, apart from what pages with no compiler need too. A bundler can leave
// out a whole file, but not the tables that one builds as it loads.
const groups = [
  {
    name: "base",
    test: /src[\\/](base[\\/](error|lists|nearest|source)|state[\\/](bitmap-state|device|formats|raster))\.ts$/,
  },
  { name: "names", test: /src[\\/]state[\\/](factors|names)\.ts$/ },
  { name: "state", test: /src[\\/]state[\\/](check|check-target|fields|spelling)\.ts$/ },
  { name: "blend", test: /src[\\/](blend[\\/](?!index|code|text|numbers)|state[\\/](hardware-blend|merge))/ },
  {
    name: "uniforms",
    test: /src[\\/](entry[\\/]draw-numbers|ir[\\/](types|values)|reflect[\\/](places|scalars|uniform-memory))\.ts$/,
  },
  {
    name: "compiler",
    test: /src[\\/](core|pass|(base|builder|entry|ir|legalize|link|passes|program|read|reflect|state|write)[\\/](?!gl|load|pool|store)[\w-]+)\.ts$/,
  },
];

const options = {
  input: Object.fromEntries(names.map((name) => [name, `./src/${name}.ts`])),
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  platform: "neutral",
  transform: { target: "es2022" },
  preserveEntrySignatures: "strict",
};

rmSync("dist", { recursive: true, force: true });
await build({
  ...options,
  output: {
    dir: "dist",
    chunkFileNames: "chunks/[name]-[hash].js",
    codeSplitting: { groups },
    minify: true,
    sourcemap: true,
  },
});
await buildEmscripten("dist/emscripten");
await buildForNode(options);
chmodSync(bin.unfixed, 0o755);
if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, [createRequire(import.meta.url).resolve("typescript/bin/tsc")], { stdio: "inherit" });
}
