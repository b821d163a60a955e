// `npm run bench -- gl [--recordings FOLDER --peer MODULE] [--only REGEX]`. docs/performance.md has the method.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { loadInPage, type Remote } from "../../test/support/browser.ts";
import { figure, printTable } from "../table.ts";
import { workloads } from "./workloads.ts";

type Page = Remote<typeof import("./page.ts")>;
type Times = Awaited<ReturnType<Page["timeRecording"]>>;

const backends = ["webgl2", "webgpu"] as const;
const measures = ["first", "issued", "drawn"] as const;
const COUNT = 2000;

async function inNewPage<T>(work: (page: Page) => Promise<T>) {
  const remote = await loadInPage<typeof import("./page.ts")>(new URL("page.ts", import.meta.url));
  try {
    return await work(remote);
  } finally {
    await remote.page.close();
  }
}

/** In bytes, of objects and of typed arrays. */
async function memoryOf({ page }: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  return usedSize + backingStorageSize;
}

const ratios = (over: Times, under: Times) => measures.map((measure) => over[measure] / under[measure]);

async function againstHandWritten(names: string[]) {
  const [costs, growth] = [[], []];
  for (const name of names) {
    for (const backend of backends) {
      const run = (count: number, isByHand: boolean) =>
        inNewPage(async (page) => {
          const before = await memoryOf(page);
          return {
            ...(await page.timeWorkload(name, count, backend, isByHand)),
            memory: (await memoryOf(page)) - before,
          };
        });
      const [ours, theirs, tenTimes] = [await run(COUNT, false), await run(COUNT, true), await run(10 * COUNT, false)];
      if (ours.checksum !== theirs.checksum)
        throw new Error(`"${name}" on ${backend} does not draw what the hand-written code does.`);
      costs.push([
        name,
        backend,
        ...measures.map((measure) => `${figure(ours[measure])} (${figure(theirs[measure])})`),
      ]);
      growth.push([name, backend, ...[...ratios(tenTimes, ours), tenTimes.memory / ours.memory].map(figure)]);
    }
  }
  printTable(
    `OpenGL: milliseconds for ${COUNT} squares, and in brackets written by hand`,
    ["Workload", "API", ...measures],
    costs,
  );
  printTable("Ten times the squares take this many times as much", ["Workload", "API", ...measures, "memory"], growth);
}

async function againstPeer(names: string[], folder: string, peer: string | undefined) {
  const run = (name: string, implementation: "peer" | (typeof backends)[number]) =>
    inNewPage(async ({ page, timeRecording }) => {
      const fileOf = (route) => basename(route.request().url());
      await page.route("**/recording/*", (route) =>
        route.fulfill({ body: brotliDecompressSync(readFileSync(join(folder, name, `${fileOf(route)}.br`))) }),
      );
      await page.route("**/peer/*", (route) =>
        route.fulfill({ path: fileOf(route) === "module.mjs" ? peer : join(dirname(peer), fileOf(route)) }),
      );
      return timeRecording(implementation);
    });

  const rows: number[][] = [];
  for (const name of names) {
    const theirs = peer && (await run(name, "peer"));
    const both = [await run(name, backends[0]), await run(name, backends[1])];
    rows.push(both.flatMap((ours) => (theirs ? ratios(theirs, ours) : measures.map((measure) => ours[measure]))));
  }
  const means = rows[0].map((_, column) =>
    Math.exp(rows.reduce((sum, row) => sum + Math.log(row[column]), 0) / rows.length),
  );
  printTable(
    peer ? "OpenGL: how many times as fast as the peer" : "OpenGL: milliseconds",
    ["Program", ...backends.flatMap((backend) => measures.map((measure) => `${backend} ${measure}`))],
    [...rows, means].map((row, i) => [names[i] ?? "Geometric mean", ...row.map(figure)]),
  );
}

export function compareOpenGl({ recordings, peer, only = "" }: { recordings?: string; peer?: string; only?: string }) {
  const names = (recordings ? readdirSync(recordings) : Object.keys(workloads)).filter((name) =>
    new RegExp(only).test(name),
  );
  if (names.length === 0) throw new Error(`No program matches "${only}".`);
  return recordings ? againstPeer(names, recordings, peer) : againstHandWritten(names);
}
