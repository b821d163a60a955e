import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { bundles, bundledSize } from "../test/package/bundles.ts";
import { figure, printTable } from "./table.ts";
import { peerFiles } from "./translators/index.js";

export async function sizes() {
  const rows = [];
  for (const [name, bundle] of Object.entries(bundles)) rows.push([name, figure(await bundledSize(bundle))]);
  for (const [name, files] of Object.entries(peerFiles)) {
    const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(new URL(file, import.meta.url))).length, 0);
    rows.push([name, figure(bytes / 1000)]);
  }
  printTable("Size, minified and gzipped", ["Bundle", "kB"], rows);
}
