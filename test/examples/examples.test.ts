// UPDATE_SCREENSHOTS=1 rewrites each example's screenshot.png, which the index page also shows.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { createServer } from "vite";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { getBrowser } from "../support/browser.ts";

const root = fileURLToPath(new URL("../../examples/", import.meta.url));
const server = await createServer({
  root,
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0, watch: null, hmr: false },
  optimizeDeps: { noDiscovery: true },
});
await server.listen();
afterAll(() => server.close());

const browser = await getBrowser();
const session = await browser.newContext({ reducedMotion: "reduce", baseURL: server.resolvedUrls!.local[0] });

/** Opens an example, with its animation still. `edit` changes the text of its script on the way. */
async function open(name: string, edit?: (code: string) => string) {
  const page = await session.newPage();
  onTestFinished(() => page.close());
  if (edit) {
    await page.route(`**/${name}/main.ts`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: edit(await response.text()) });
    });
  }
  await page.goto(`${name}/`, { timeout: 120_000 });
  // The page's own script is the same module, so this waits until it has drawn, and throws what it threw.
  await page.evaluate(`import("/${name}/main.ts").then(() => {})`);
  return { page, screenshot: () => page.locator("canvas").screenshot({ timeout: 120_000 }) };
}

/** How many pixels differ by more than `tolerance` in some channel. */
function countDifferences(first: Buffer, second: Buffer, tolerance: number) {
  const [a, b] = [first, second].map((bytes) => PNG.sync.read(bytes));
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  const pixels = new Set();
  a.data.forEach((value, i) => Math.abs(value - b.data[i]) > tolerance && pixels.add(i >> 2));
  return pixels.size;
}

/** Drivers may differ on the edges of triangles. */
const EDGE_PIXELS = 500;

const reference = (name: string) => `${root}${name}/screenshot.png`;
const differences = (name: string, picture: Buffer) => countDifferences(readFileSync(reference(name)), picture, 12);

const examples = ["gears", "plain-wasm", "foliage", "particles", "text", "rubber-band", "raw-webgpu", "three"];

test.each(examples)("%s matches its screenshot", async (name) => {
  const picture = await (await open(name)).screenshot();
  if (process.env.UPDATE_SCREENSHOTS) writeFileSync(reference(name), picture);
  expect(differences(name, picture)).toBeLessThan(EDGE_PIXELS);
});

test("the comparison notices when only the inside of the gears is wrong", async () => {
  const { screenshot } = await open("gears", (code) => code.replace("TWO_SIDE, gl.TRUE", "TWO_SIDE, gl.FALSE"));
  expect(differences("gears", await screenshot())).toBeGreaterThan(4 * EDGE_PIXELS);
});

test("the rubber band leaves no trace where it has been", async () => {
  const { page, screenshot } = await open("rubber-band");
  const { x, y } = (await page.locator("canvas").boundingBox())!;
  const before = await screenshot();
  await page.mouse.move(x + 300, y + 110);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 380, { steps: 3 });
  expect(countDifferences(before, await screenshot(), 0)).toBeGreaterThan(50_000);
  await page.mouse.move(x + 530, y + 290, { steps: 3 });
  expect(countDifferences(before, await screenshot(), 0)).toBe(0);
});

test("the index page leads to every example", async () => {
  const page = await session.newPage();
  await page.goto("./");
  const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(links).toEqual(expect.arrayContaining(examples.map((name) => `${name}/`)));
});
