// Builds the tests' C programs with `unfixed emcc-flags`, and opens them in Emscripten's own page.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { BrowserContextOptions } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { emscriptenEnvironment, root } from "../../../scripts/toolchain.ts";
import { getBrowser } from "../../support/browser.ts";
import { watch, type Watched } from "./watch.ts";

export const run = promisify(execFile);

export const backends = ["webgpu", "webgl2"] as const;

export function newFolder(removeWith: (remove: () => void) => void = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "unfixed-emcc-"));
  removeWith(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Builds `index.html` in a folder, as a shell would. `ours` goes to `emcc-flags`. */
export async function compile(folder: string, name: string, flags = "", ours = "", env = emscriptenEnvironment()) {
  const variables = { SOURCE: fileURLToPath(new URL(name, import.meta.url)), CLI: join(root, "dist/node/cli/main.js") };
  const command = `emcc "$SOURCE" -o index.html $(node "$CLI" emcc-flags ${ours}) ${flags}`;
  return run("bash", ["-c", command], { cwd: folder, env: { ...env, ...variables } });
}

interface Visit extends BrowserContextOptions {
  /** A script to run before the page's own. */
  before?: string;
}

/** Opens a page of a folder. Its files never leave this process, though its origin counts as secure. */
export async function open(folder: string, path: string, { before = "", ...options }: Visit = {}) {
  const page = await (await getBrowser()).newPage(options);
  onTestFinished(() => page.close());
  await page.route("**", (route) => {
    const file = join(folder, new URL(route.request().url()).pathname);
    return route.fulfill({ path: file }).catch(() => route.fulfill({ status: 404 }));
  });
  await page.addInitScript(before);
  const watched = watch(page);
  await page.goto(`http://localhost/${path}`);
  return watched;
}

/** The kind of context that the canvas has. */
export const backendOf = ({ page }: Watched) =>
  page
    .locator("canvas")
    .first()
    .evaluate((canvas: HTMLCanvasElement) => (canvas.getContext("webgpu") ? "webgpu" : "webgl2"));

/** Waits for the picture of scene.h: a red quarter on blue, with none of the green that is drawn after the swap. */
export async function expectScene(program: Watched, index = 0) {
  const { colors } = await program.shown((colors) => colors.has("ff0000") && colors.has("0000ff"), index);
  const total = [...colors.values()].reduce((sum, count) => sum + count);
  expect(colors.get("ff0000")! / total).toBeCloseTo(0.25, 1);
  expect(colors.get("0000ff")! / total).toBeCloseTo(0.75, 1);
  expect(program.errors).toEqual([]);
}
