import { expect, it } from "vitest";
import { bundledSize, bundles } from "./bundles.ts";

it.each(Object.entries(bundles))("keeps the bundle of %s within its size", async (_, { code, limit }) => {
  expect(await bundledSize(code)).toBeLessThanOrEqual(limit);
});
