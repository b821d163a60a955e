// UPDATE_SCREENSHOTS=1 rewrites the picture that the examples' index and the docs show.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { sourceAliases } from "../../support/aliases.ts";
import { openPage } from "../../support/browser.ts";

const inProject = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

test("the example is like Canvas2D after the import, and not before", async () => {
  const entryPoints = [inProject("examples/pixi/main.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, format: "esm", alias: sourceAliases });
  const page = await openPage();
  await page.setContent('<canvas width="640" height="400"></canvas>');
  await page.addScriptTag({ type: "module", content: `${outputFiles[0].text};document.body.dataset.drawn = "";` });
  await page.waitForSelector("[data-drawn]");
  const url = await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const file = Buffer.from(url.split(",")[1], "base64");
  if (process.env.UPDATE_SCREENSHOTS) {
    for (const path of ["examples/pixi/screenshot.png", "docs/pictures/pixi.png"]) writeFileSync(inProject(path), file);
  }

  const picture = PNG.sync.read(file);
  const [before, after, reference] = [36, 156, 276].map((top) => {
    const row = new PNG({ width: 540, height: 100 });
    PNG.bitblt(picture, row, 88, top, row.width, row.height, 0, 0);
    return row.data;
  });
  const distance = (row: Buffer) => row.reduce((most, value, at) => Math.max(most, Math.abs(value - reference[at])), 0);
  expect(distance(before)).toBeGreaterThan(100);
  expect(distance(after)).toBeLessThanOrEqual(4);
});
