import { expect, it } from "vitest";
import { bundledSize, bundles } from "./bundles.ts";

it.each(Object.entries(bundles))("keeps the bundle of %s within its size", async (_, bundle) => {
  expect(await bundledSize(bundle)).toBeLessThanOrEqual(bundle.limit);
});

// The build joins the sources into larger files, which a bundler cannot always take apart again.
it.each(["createGlState", "webgpu with no compiler", "webgl2 with no compiler", "the PixiJS plugin"])(
  "leaves the compiler out of the bundle of %s from the built package",
  async (name) => expect(await bundledSize(bundles[name], {})).toBeLessThanOrEqual(bundles[name].limit),
);
