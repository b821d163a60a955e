import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { build, preview } from "vite";
import { getBrowser } from "../support/browser.ts";
import { shared } from "../support/lifetime.ts";

/** The playground, built to static files and served on loopback. */
const getSite = shared(
  async () => {
    const outDir = mkdtempSync(join(tmpdir(), "unfixed-playground-"));
    const config = {
      root: fileURLToPath(new URL("../../playground", import.meta.url)),
      build: { outDir },
      logLevel: "error" as const,
    };
    await build(config);
    return { outDir, server: await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } }) };
  },
  async ({ outDir, server }) => {
    await server.close();
    rmSync(outDir, { recursive: true });
  },
);

/** Waits until the page shows what its controls say. */
export const settled = (page: Page) => page.waitForSelector('body[aria-busy="false"]');

export async function openPlayground({ api = "WebGPU", hash = "", width = 1440 } = {}): Promise<Page> {
  const [browser, { server }] = await Promise.all([getBrowser(), getSite()]);
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  page.setDefaultTimeout(120_000);
  if (api === "WebGL2") await page.addInitScript("delete Navigator.prototype.gpu");
  await page.goto(server.resolvedUrls.local[0] + hash);
  await settled(page);
  return page;
}

export async function choose(page: Page, selector: string, value: string) {
  await page.selectOption(selector, value);
  await settled(page);
}

export async function typeFragment(page: Page, text: string) {
  await page.getByLabel("Fragment shader").fill(text);
  await page.waitForSelector('body[aria-busy="true"]', { timeout: 150 }).catch(() => {});
  await settled(page);
}

export const pixelAt = (page: Page, x: number, y: number) =>
  page.$eval(
    "#picture",
    (canvas: HTMLCanvasElement, at) => [...canvas.getContext("2d").getImageData(at[0], at[1], 1, 1).data],
    [x, y],
  );

export const pictureOf = (page: Page) => page.$eval("#picture", (canvas: HTMLCanvasElement) => canvas.toDataURL());

export const problemOf = (page: Page) => page.textContent("#problem");
