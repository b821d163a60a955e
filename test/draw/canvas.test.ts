import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { loadInPage } from "../support/browser.ts";

const page = await loadInPage<typeof import("./canvas-page.ts")>(new URL("canvas-page.ts", import.meta.url));

test.each(["WebGPU", "WebGL2"] as const)(
  "%s reads at once at every alpha, and shows row 0 opaque at the bottom",
  async (api) => {
    const { written, whole, pixel } = await page.showAndRead(api);
    expect(whole).toEqual(written);
    expect(pixel).toEqual([34, 200, 220, 35]);
    const { data } = PNG.sync.read(await page.page.locator("canvas").screenshot());
    expect([...data.subarray(0, 4), ...data.subarray(-4)]).toEqual([255, 200, 15, 255, 0, 200, 240, 255]);
  },
);
