// One page of the built playground, which all its tests share, and the things that a visitor does on it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { build, preview } from "vite";
import { afterEach, beforeAll, expect } from "vitest";
import { hashOf } from "../../playground/link.ts";
import { blankSketch, defaultSettings, type Settings, type Sketch } from "../../playground/sketch.ts";
import { getBrowser } from "../support/browser.ts";
import { shared } from "../support/lifetime.ts";

export const apis = ["WebGPU", "WebGL2"];
/** No larger than it must be, since a software driver paints the page too. */
export const DESKTOP = { width: 820, height: 480 };

/** The playground, built to static files and served on loopback from a folder. */
export const getSite = shared(
  async () => {
    const outDir = mkdtempSync(join(tmpdir(), "unfixed-playground-"));
    const config = {
      root: fileURLToPath(new URL("../../playground", import.meta.url)),
      build: { outDir, reportCompressedSize: false },
      logLevel: "error" as const,
    };
    await build(config);
    const server = await preview({ ...config, base: "/some/folder/", preview: { host: "127.0.0.1", port: 0 } });
    return { outDir, server, url: server.resolvedUrls!.local[0] };
  },
  async ({ outDir, server }) => {
    await server.close();
    rmSync(outDir, { recursive: true });
  },
);

export let page: Page;

/** Opens the page before a file's tests, and fails any test during which it throws. */
export function sharePage() {
  const errors: Error[] = [];
  beforeAll(async () => {
    const [browser, { url }] = await Promise.all([getBrowser(), getSite()]);
    // With reduced motion, a moving picture starts paused.
    const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" });
    await context.grantPermissions(["clipboard-read", "clipboard-write"], { origin: new URL(url).origin });
    context.setDefaultTimeout(120_000);
    page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error));
    await act(page.goto(url));
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
}

/** Waits for an action, and then until the page shows what its controls say. */
export async function act(action: Promise<unknown>, on = page) {
  await action;
  await on.waitForFunction(() => document.body.ariaBusy === "false", null, { polling: 10 });
}

/** Goes to a hash, or to an entry of the history that is so many away, with no reload. */
export const go = (to: string | number) =>
  act(
    page.evaluate(async (to) => {
      const arrived = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      if (typeof to === "number") history.go(to);
      else {
        history.replaceState(null, "", "#");
        location.hash = to;
      }
      await arrived;
    }, to),
  );

type Fields = Partial<Omit<Sketch, "settings">> & { settings?: Partial<Settings> };

export const linkTo = (fields: Fields) =>
  hashOf({ ...blankSketch, ...fields, settings: { ...defaultSettings, ...fields.settings } });

export const open = async (fields: Fields) => go(await linkTo(fields));
export const choose = (selector: string, value: string) => act(page.selectOption(selector, value));
export const field = (label: string) => page.getByLabel(label, { exact: true });
export const fill = (label: string, text: string) => act(field(label).fill(text));

/** A click that does not wait for frames to show that the button stands still. */
export const press = (name: string) => act(page.getByRole("button", { name, exact: true }).click({ force: true }));

/** Does something, and waits until the address has it. */
export async function saved(action: () => Promise<unknown>) {
  const before = await page.evaluate(() => location.href);
  await action();
  await act(page.waitForFunction((before) => location.href !== before, before, { polling: 10 }));
}

export const textOf = async (selector: string) => (await page.textContent(selector))!;
export const codeOf = () => page.locator("#code pre").allTextContents();
export const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
export const markedLines = () =>
  page.locator(".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error):visible").allTextContents();

export const editorText = async (label: string) =>
  (await field(label).locator(".cm-line").allTextContents()).join("\n");

export const pixelAt = (x = 192, y = 192, on = page) =>
  on.evaluate(
    ([x, y]) => [...document.querySelector("canvas")!.getContext("2d")!.getImageData(x, y, 1, 1).data],
    [x, y],
  );

export const pictureOf = () => page.evaluate(() => document.querySelector("canvas")!.toDataURL());

/** Expects a picture from this API, with no error and no remark. */
export async function expectDrawn(api: string) {
  const shown = await page.evaluate(() => [
    document.querySelector("canvas")!.title,
    ...["problem", "notes", "caption"].map((id) => document.getElementById(id)!.textContent),
  ]);
  expect(shown).toEqual([`Drawn with ${api}`, "", "", ""]);
}
