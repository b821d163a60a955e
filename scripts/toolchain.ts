// What builds C for the tests, the conformance run and the ports: Debian's sources, either Emscripten, and make.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached } from "../conformance/corpus/cache.ts";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** A short name for some texts, which changes when they do. */
export const digest = (...texts: string[]) => createHash("sha1").update(texts.join()).digest("hex").slice(0, 8);

/** The folder of a Debian package's upstream source, which is fetched once. */
export function debianSource(suite: "bookworm" | "trixie", name: string) {
  const script = join(root, "scripts/debian-source.sh");
  return cached(`sources/${name}`, (cwd) => execFileSync(script, [suite, name], { cwd, stdio: "inherit" }));
}

/** Installs whichever of these Debian packages are missing, and those that `npm test` needs. */
export function installPackages(...packages: string[]) {
  execFileSync("bash", [join(root, "scripts/setup.sh"), ...packages], { stdio: "inherit" });
}

/** A conda prefix cannot be moved, so it is made in place. */
function condaPrefix(name: string, specification: string, program: string) {
  const prefix = join(root, ".cache", name);
  const create = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", specification];
  if (!existsSync(join(prefix, "bin", program))) execFileSync("micromamba", create, { stdio: "inherit" });
  return prefix;
}

/** The environment in which `emcc` is Debian's Emscripten 3.1.6, or conda-forge's 4.0.9. */
export function emscriptenEnvironment(version = process.env.EMSCRIPTEN_VERSION ?? "3"): NodeJS.ProcessEnv {
  // Its optimiser needs Debian's Node modules, where only Debian's own Node looks.
  if (version === "3") return { ...process.env, NODE_PATH: "/usr/share/nodejs" };
  if (version !== "4") throw new Error(`EMSCRIPTEN_VERSION is 3 or 4, not "${version}".`);
  const bin = join(condaPrefix("emscripten-4", "emscripten=4.0.9", "emcc"), "bin");
  // The Binaryen that comes with it is too old for its own -O2.
  const binaryen = condaPrefix("binaryen-121", "binaryen=121", "wasm-opt");
  return { ...process.env, PATH: bin + delimiter + process.env.PATH, EM_BINARYEN_ROOT: binaryen };
}

/** Runs a Makefile in a folder, on every core. Its messages go to standard error. */
export async function make(makefile: string, folder: string, args: string[], env = process.env) {
  const options = ["--silent", `--jobs=${availableParallelism()}`, `--file=${join(root, makefile)}`];
  const [status] = await once(
    spawn("make", [...options, ...args], { cwd: folder, env, stdio: ["ignore", 2, 2] }),
    "exit",
  );
  if (status !== 0) throw new Error(`${makefile} failed in ${folder}.`);
}
