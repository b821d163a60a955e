import { readFileSync } from "node:fs";
import { loadInPage } from "../../test/support/browser.ts";
import { shared } from "../../test/support/lifetime.ts";
import { piglitCases, type PiglitCase } from "../corpus/piglit.ts";
import { eachInTurn, type Suite } from "../suite.ts";

const getPage = shared(
  () => loadInPage<typeof import("../piglit/webgl2.ts")>(new URL("../piglit/webgl2.ts", import.meta.url)),
  ({ page }) => page.close(),
);

export const runners = { webgpu: () => import("../piglit/webgpu.ts"), webgl2: getPage };

/** Draws piglit's `shader_test` files through a runtime, and checks their probes. */
export function shaderTests(name: string, api: keyof typeof runners, versions: string[]): Suite<PiglitCase> {
  return {
    name,
    batchSize: 10,
    cases: () => piglitCases(versions, /\.shader_test$/),
    run: eachInTurn(async ({ path }) => (await runners[api]()).run(readFileSync(path, "utf8"))),
  };
}
