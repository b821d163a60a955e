// Opens the gallery's programs in Chromium, for their pictures and for the tests.
import { preview } from "vite";
import { getBrowser } from "../test/support/browser.ts";
import { watch, type Watched } from "../test/plugins/emscripten/watch.ts";
import { framesBeforePicture, startingWithHelp } from "./programs.ts";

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

/** Many demos start dark, small or edge on, so each first runs for some frames, or fewer if it is slow. */
const runAWhile = (frames = 40) => `(async () => {
  for (let frame = 0, end = Date.now() + ${75 * frames}; frame < ${frames} && Date.now() < end; frame++)
    await new Promise(requestAnimationFrame);
})()`;

/** A picture of a program in full swing, as a PNG file. */
export async function portrait(gallery: string, name: string): Promise<Buffer> {
  const program = await visit(`${gallery}${name}.html`);
  const picture = async () => (await program.shown((colors) => colors.size > 3)).png;
  await (name === "gltron" ? startRace(program) : picture());
  if (startingWithHelp.includes(name)) await program.page.keyboard.press("h");
  await program.page.evaluate(runAWhile(framesBeforePicture[name]));
  return picture().finally(() => program.page.close());
}
