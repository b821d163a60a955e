import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const main = fileURLToPath(new URL("../../dist/node/cli/main.js", import.meta.url));

/** A folder with these files, which goes when the test ends. */
export function folderWith(files: Record<string, string | Uint8Array>) {
  const path = mkdtempSync(join(tmpdir(), "unfixed test "));
  onTestFinished(() => rmSync(path, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), contents);
  }

  /** Runs the built command there, in a 512 MB heap. Arguments in one string are split at spaces. */
  function run(args: string | string[], input = "") {
    const argv = ["--max-old-space-size=512", main, ...(typeof args === "string" ? args.split(" ") : args)];
    return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(process.execPath, argv, { cwd: path, maxBuffer: Infinity }, (error, stdout, stderr) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
      child.stdin.end(input || undefined);
    });
  }
  return {
    path,
    run,
    read: (name: string) => readFileSync(join(path, name)),
    list: (name = "") => readdirSync(join(path, name)).sort(),
  };
}
