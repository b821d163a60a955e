// The baseline: which of piglit's tests llvmpipe passes when it is OpenGL 2.1 with only the extensions that count.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cached } from "../corpus/cache.ts";
import { buildFolder, buildTests, digest } from "./build.ts";
import type { GlCase } from "./catalogue.ts";
import { extensions } from "./extensions.ts";
import { readVerdict, type Verdict } from "./verdict.ts";

/** Seconds of CPU, so that a busy machine gives the same baseline. */
const TIME_LIMIT = 60;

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
  return new Promise<Verdict["result"]>((resolve) =>
    execFile("prlimit", command, { cwd, env, maxBuffer: 2 ** 28 }, (error, stdout) =>
      resolve(error?.signal === "SIGKILL" ? "timeout" : readVerdict(stdout).result),
    ),
  );
}

async function runAll(piglit: string, cases: GlCase[]) {
  await buildTests(piglit, "native", cases, ["host"]);
  // Windows overlap, so each job has a display of its own.
  const results: Record<string, Verdict["result"]> = {};
  const waiting = [...cases];
  const job = async () => {
    const server = spawn("Xvfb", ["-displayfd", "1", "-noreset", "-screen", "0", "2048x2048x24"]);
    try {
      const env = { ...process.env, ...asOpenGl21, DISPLAY: `:${await once(server.stdout, "data")}`.trim() };
      for (let item; (item = waiting.shift()); ) {
        results[item.name] = await runNatively(item, piglit, env);
        if (waiting.length % 100 === 0) console.error(`llvmpipe: ${cases.length - waiting.length} of ${cases.length}`);
      }
    } finally {
      server.kill();
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, job));
  return results;
}

/** llvmpipe's result for each case, by name. The first call runs them all, and later ones read what it kept. */
export async function llvmpipeResults(piglit: string, cases: GlCase[]): Promise<Record<string, Verdict["result"]>> {
  const key = digest(...extensions, ...cases.map(({ name }) => name));
  const folder = await cached(`piglit-gl/llvmpipe-${key}`, async (folder) =>
    writeFileSync(join(folder, "results.json"), JSON.stringify(await runAll(piglit, cases), null, 1)),
  );
  return JSON.parse(readFileSync(join(folder, "results.json"), "utf8"));
}
