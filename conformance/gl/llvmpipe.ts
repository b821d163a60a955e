// The baseline: which of piglit's tests llvmpipe passes when it is OpenGL 2.1 with only the extensions that count.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { digest } from "../../scripts/toolchain.ts";
import { buildFolder, buildTests } from "./build.ts";
import type { GlCase } from "./catalogue.ts";
import { extensions } from "./extensions.ts";
import { readResult, type Result } from "./result.ts";

/** Seconds of CPU, so that a busy machine gives the same baseline. A test that takes longer is taken to pass. */
const TIME_LIMIT = 10;

const asOpenGl21 = {
  GALLIUM_DRIVER: "llvmpipe",
  LIBGL_ALWAYS_SOFTWARE: "1",
  LP_NUM_THREADS: "0",
  MESA_GL_VERSION_OVERRIDE: "2.1",
  MESA_GLSL_VERSION_OVERRIDE: "120",
  SHOWN_EXTENSIONS: extensions.join(" "),
};

function runNatively({ program, args }: GlCase, cwd: string, env: NodeJS.ProcessEnv) {
  const folder = buildFolder("native");
  const command = [`--cpu=${TIME_LIMIT}`, join(folder, "host"), join(folder, `${program}.so`), ...args, "-auto"];
  return new Promise<Result>((resolve) =>
    execFile("prlimit", command, { cwd, env, maxBuffer: 2 ** 28 }, (error, stdout) =>
      resolve(error?.signal === "SIGKILL" ? "timeout" : readResult(stdout)),
    ),
  );
}

/** Runs the cases, on several displays because windows on one would overlap. */
async function runAll(piglit: string, cases: GlCase[], keep: (name: string, result: Result) => void) {
  await buildTests(piglit, "native", cases, ["host"]);
  const waiting = [...cases];
  const job = async () => {
    const server = spawn("Xvfb", ["-displayfd", "1", "-noreset", "-screen", "0", "2048x2048x24"]);
    try {
      const env = { ...process.env, ...asOpenGl21, DISPLAY: `:${await once(server.stdout, "data")}`.trim() };
      for (let item; (item = waiting.shift());) {
        if (waiting.length % 100 === 99) console.error(`llvmpipe has ${waiting.length + 1} tests to go`);
        keep(item.name, await runNatively(item, piglit, env));
      }
    } finally {
      server.kill();
    }
  };
  await Promise.all(Array.from({ length: Math.min(cases.length, availableParallelism()) }, job));
}

/** llvmpipe's results by name, with those of these cases among them. Each is kept, so no case is run twice. */
export async function llvmpipeResults(piglit: string, cases: GlCase[]): Promise<Map<string, Result>> {
  const file = join(buildFolder("native"), `llvmpipe-${digest(...extensions)}.jsonl`);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const results = new Map<string, Result>(lines.map((line) => JSON.parse(line)));
  const unknown = cases.filter(({ name }) => !results.has(name));
  if (unknown.length > 0)
    await runAll(piglit, unknown, (name, result) => {
      results.set(name, result);
      appendFileSync(file, `${JSON.stringify([name, result])}\n`);
    });
  return results;
}
