import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { apis, openBackend, type Backend } from "./backend.ts";
import { imageSuffix, readRecording, replayPixels, replayScene } from "./files.ts";

const USAGE = `Usage: npm run -s replay -- --api ${apis.join("|")} [--no-native] --out DIR FILE...`;

/** npm runs scripts in the package's root, but paths are meant from where it was called. */
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? "", path);

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function parseCommandLine() {
  const { values, positionals } = parseArgs({
    options: { api: { type: "string" }, "no-native": { type: "boolean" }, out: { type: "string" } },
    allowPositionals: true,
  });
  const api = apis.find((name) => name === values.api);
  if (!api || !values.out || positionals.length === 0) throw new Error(USAGE);
  return { api, native: !values["no-native"], out: fromCaller(values.out), files: positionals.map(fromCaller) };
}

async function replayFile(backend: Backend, file: string, out: string) {
  const stem = join(out, basename(file).replace(/\.json(\.gz)?$/, ""));
  const recording = readRecording(file);
  if ("groups" in recording) {
    writeFileSync(`${stem}.json`, JSON.stringify(await replayPixels(backend, recording.groups)));
    return;
  }
  const images = await replayScene(backend, file, recording);
  images.forEach(({ width, height, data }, target) => {
    const png = Object.assign(new PNG({ width, height }), { data: Buffer.from(data) });
    writeFileSync(stem + imageSuffix(target), PNG.sync.write(png));
  });
}

async function main() {
  const { api, native, out, files } = parseCommandLine();
  mkdirSync(out, { recursive: true });
  const backend = await openBackend(api, { native });
  for (const file of files) {
    try {
      await replayFile(backend, file, out);
    } catch (error) {
      console.error(`${file}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
  await backend.close();
}

await main().catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
