// Runs piglit's tests in Chromium, through the Emscripten library as it is in `src/`. One page serves many tests.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { runtimeText } from "../../scripts/build-emscripten.js";
import { loadInPage, type Remote } from "../../test/support/browser.ts";
import { buildFolder, hostFolder } from "./build.ts";
import type { GlCase } from "./catalogue.ts";
import type * as Page from "./page.ts";
import { readResult, type Result } from "./result.ts";

/** In seconds. It is under the time for which a worker may be silent. */
const TIME_LIMIT = Number(process.env.PIGLIT_TIME_LIMIT ?? 150);

/** What a test leaves to the garbage collector is large, so the page is replaced now and then. */
const TESTS_PER_PAGE = 40;

let scripts: Promise<[string[], Uint8Array<ArrayBuffer>]> | undefined;
let open: { page: Remote<typeof Page>; uses: number } | undefined;
let dataFiles: string[] | undefined;

async function readScripts(): NonNullable<typeof scripts> {
  const read = async (name: string) => readFileSync(join((await hostFolder()).path, name));
  return [[await runtimeText("complete", false), `${await read("host.js")}`], new Uint8Array(await read("host.wasm"))];
}

async function openPage() {
  const page = await loadInPage<typeof Page>(new URL("page.ts", import.meta.url));
  await page.load(...(await (scripts ??= readScripts())));
  return { page, uses: 0 };
}

/** The test itself, and the shaders and pictures that it or its arguments name. */
function filesOf(piglit: string, { program, args }: GlCase) {
  const code = readFileSync(join(buildFolder("wasm"), `${program}.so`));
  dataFiles ??= readdirSync(join(piglit, "tests"), { recursive: true, encoding: "utf8" }).filter((path) =>
    /^(shaders|texturing|general|spec\/[^/]+)\/[^/]+\.(vert|frag|vpfp|ktx|bin|txt)$/.test(path),
  );
  const text = `${code.toString("latin1")} ${args.join(" ")}`;
  const named = dataFiles.filter((path) => text.includes(basename(path)));
  const files = named.map((path) => [`/tests/${path}`, new Uint8Array(readFileSync(join(piglit, "tests", path)))]);
  return { ...Object.fromEntries(files), [`/${program}.so`]: new Uint8Array(code) };
}

export async function runInBrowser(piglit: string, backend: string, item: GlCase): Promise<[Result, string]> {
  const { page } = (open ??= await openPage());
  const test = { backend, args: [`/${item.program}.so`, ...item.args, "-auto"], files: filesOf(piglit, item) };
  const running = page.run(test).catch((error) => `Crashed: ${error.message}`);
  const log = await Promise.race([running, setTimeout(TIME_LIMIT * 1000, undefined, { ref: false })]);
  const result = log === undefined ? "timeout" : readResult(log);
  if (result === "timeout" || result === "crash" || ++open.uses === TESTS_PER_PAGE) {
    open = undefined;
    await page.page.close();
  }
  return [result, log ?? ""];
}
