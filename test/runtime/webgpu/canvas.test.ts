import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { loadInPage } from "../../support/browser.ts";

const page = await loadInPage<typeof import("./canvas-page.ts")>(new URL("canvas-page.ts", import.meta.url));

test.each([
  [false, "sub-draws"],
  [true, "measured"],
] as const)("a canvas with buffered %s is exact, by %s", async (buffered, method) => {
  const { methods, error } = await page.invertTopHalf(buffered);
  expect(error).toBeUndefined();
  const { data } = PNG.sync.read(await page.page.locator("canvas").screenshot());
  expect([...data.subarray(4, 12)]).toEqual([204, 51, 51, 255, 51, 51, 51, 255]);
  expect(methods[method]).toBe(1);
});
