// Bundles the runtimes as they are now and as they were released, so that one run can time both.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

export const RELEASE = "aa6e7be";

export type Build = typeof import("../src/index.ts") &
  typeof import("../src/api/webgpu/index.ts") &
  typeof import("../src/api/webgl2/index.ts");

const root = fileURLToPath(new URL("..", import.meta.url));

function bundle(folder: string): string {
  const runtime = (api: string) => (existsSync(join(folder, `src/api/${api}`)) ? `api/${api}` : `runtime/${api}`);
  const contents = `export { createProgram } from "./src/index.ts";
    export { wrapDevice } from "./src/${runtime("webgpu")}/index.ts";
    export { wrapContext } from "./src/${runtime("webgl2")}/index.ts";`;
  const options = { bundle: true, write: false, format: "esm", target: "es2022" } as const;
  return buildSync({ ...options, stdin: { contents, resolveDir: folder } }).outputFiles[0].text;
}

async function load(isRelease: boolean): Promise<{ code: string; module: Build }> {
  const folder = mkdtempSync(join(tmpdir(), "unfixed-build-"));
  try {
    if (isRelease) {
      execFileSync("git", ["archive", "--output", join(folder, "src.tar"), RELEASE, "src"], { cwd: root });
      execFileSync("tar", ["-xf", "src.tar"], { cwd: folder });
    }
    const code = bundle(isRelease ? folder : root);
    writeFileSync(join(folder, "build.mjs"), code);
    return { code, module: await import(pathToFileURL(join(folder, "build.mjs")).href) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const builds = { now: await load(false), released: await load(true) };
