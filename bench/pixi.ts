import type { Api } from "../test/plugins/pixi/kit.ts";
import { loadInPage } from "../test/support/browser.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { summary } from "./timing.js";

const WARM_UP_ROUNDS = 2;
const ROUNDS = 9;

const ways = [
  ["pixi", "normal"],
  ["pixi", "overlay"],
  ["unfixed", "overlay"],
] as const;

async function rowFor(api: Api) {
  const pages = [];
  for (const [library, mode] of ways) {
    const page = await loadInPage<typeof import("./pixi-page.ts")>(new URL("pixi-page.ts", import.meta.url));
    await page.prepare(api, library, mode);
    pages.push(page);
  }
  const samples: number[][] = pages.map(() => []);
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [at, page] of pages.entries()) samples[at].push(await page.timeFrame());
  }
  const [normal, own, ours] = samples.map((times) => summary(times.slice(WARM_UP_ROUNDS)));
  const difference = await pages[2].differenceFromOneByOne();
  for (const { page } of pages) await page.close();
  return [api, ...[normal, own, ours].map(withSpread), `${figure(own.median / ours.median)}×`, `${difference}/255`];
}

export async function pixi() {
  printTable(
    "PixiJS: milliseconds a frame for 1,000 sprites of 32 px at 512²",
    ["Renderer", "normal", "Pixi's overlay", "unfixed's overlay", "Speed-up", "From one by one"],
    [await rowFor("webgl"), await rowFor("webgpu")],
  );
}
