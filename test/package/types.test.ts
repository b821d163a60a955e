// The declarations under each generation of TypeScript, whose DOM libraries have none, part or all of WebGPU.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, it } from "vitest";
import { cached } from "../../conformance/corpus/cache.ts";
import { folderWith } from "../cli/run.ts";
import { samplesIn } from "./manual.ts";

const { files, exports } = JSON.parse(readFileSync("package.json", "utf8"));
/** The engines and Vite bring declarations of their own, which are theirs to get right. */
const subpaths = Object.keys(exports).filter(
  (name) => exports[name].default && !/pixi|three|vite|emscripten/.test(name),
);
const snippets = samplesIn("ts")
  .filter(({ page }) => ["README.md", "docs/webgpu.md"].includes(page))
  .map(({ code }) => code);

const sources = {
  ...Object.fromEntries(snippets.map((code, i) => [`sample-${i}.ts`, `${code}\nexport {};`])),
  "page.d.ts": `declare const device: GPUDevice, canvas: HTMLCanvasElement;
    declare module "vite" { interface Plugin {} }`,
  "all.ts": `${subpaths.map((name, i) => `export * as entry${i} from "unfixed${name.slice(1)}";`).join("\n")}
    import text from "./a.frag?blend=overlay&unfixed";
    import binary from "./a.frag?blend=overlay&to=spirv&unfixed";
    device.createShaderModule({ code: text.fragment.code });
    device.createBuffer({ size: binary.fragment.code.byteLength, usage: GPUBufferUsage.VERTEX });`,
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      strict: true,
      noEmit: true,
      module: "preserve",
      target: "es2022",
      types: ["unfixed/vite/client"],
    },
  }),
};

const install = (version: string) => (folder: string) =>
  execFileSync("npm", ["install", "--silent", "--no-audit", "--prefix", folder, `typescript@${version}`]);

it.each(["5.9", "7.0.2", "7.1.2"])("has types that TypeScript %s takes without skipLibCheck", async (version) => {
  const home = version === "5.9" ? "." : await cached(`typescript-${version}`, install(version));
  const { path } = folderWith(sources);
  for (const name of [...files, "package.json"]) {
    cpSync(name, `${path}/node_modules/unfixed/${name}`, {
      recursive: true,
      filter: (file) => !/\.(js|map)$/.test(file),
    });
  }
  symlinkSync(resolve("node_modules/@webgpu"), `${path}/node_modules/@webgpu`);
  const tsc = resolve(home, "node_modules/typescript/bin/tsc");
  expect(spawnSync(process.execPath, [tsc], { cwd: path, encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
});
