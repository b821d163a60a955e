import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { badInputs } from "../test/cli/extremes.ts";
import { figure, printTable } from "./table.ts";

const command = [
  "--max-old-space-size=512",
  fileURLToPath(new URL("../dist/node/cli/main.js", import.meta.url)),
  "lower",
];

export function refusals() {
  const rows = Object.entries(badInputs).map(([name, { files }]) => {
    const cwd = mkdtempSync(join(tmpdir(), "unfixed-"));
    for (const [file, text] of Object.entries(files)) writeFileSync(join(cwd, file), text);
    const start = performance.now();
    const { status } = spawnSync(
      process.execPath,
      [...command, ...Object.keys(files).filter((file) => file.startsWith("a."))],
      { cwd },
    );
    const milliseconds = performance.now() - start;
    rmSync(cwd, { recursive: true });
    return [name, figure(milliseconds), `${status}`];
  });
  printTable("The command line on bad input, in a 512 MB heap", ["Input", "ms", "Exit status"], rows);
}
