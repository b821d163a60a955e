// Opens the gallery's programs in Chromium, for their pictures and for the tests.
import { preview } from "vite";
import { getBrowser } from "../test/support/browser.ts";
import { watch, type Watched } from "../test/plugins/emscripten/watch.ts";

export const serve = (outDir: string, port: number) =>
  preview({ configFile: false, appType: "mpa", build: { outDir }, preview: { host: "127.0.0.1", port } });

export async function visit(url: string): Promise<Watched> {
  const watched = watch(await (await getBrowser()).newPage({ viewport: { width: 1024, height: 900 } }));
  await watched.page.goto(url, { timeout: 120_000 });
  return watched;
}

/** Takes GLtron from its first menu into a race. */
export async function startRace({ page, printed }: Watched) {
  await printed("Screen: gui");
  // "Game", and then "Start Game".
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await printed("Screen: pause");
  await page.keyboard.press("Space");
  await printed("Screen: game");
}
