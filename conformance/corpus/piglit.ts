import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "../suite.ts";
import { cached } from "./cache.ts";

const wanted = ["tests/spec/glsl-*", "generated_tests/spec/glsl-*", "tests/glslparsertest"];

/** Installed, Debian's piglit is 2 GB. Its archive is 34 MB, and only the GLSL tests are unpacked. */
function unpack(folder: string) {
  const members = wanted.map((path) => `'./usr/lib/*/piglit/${path}'`).join(" ");
  const script = `set -o pipefail
    apt-get download -qq piglit || { echo "Run apt-get update, and try again." >&2; exit 1; }
    dpkg-deb --fsys-tarfile piglit_*.deb | tar -x --strip-components=5 --wildcards ${members} && rm piglit_*.deb`;
  execFileSync("bash", ["-c", script], { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });
}

export interface PiglitCase extends Case {
  path: string;
}

/** The files whose names match, for versions such as `1.10` or `es-3.00`. `glslparsertest` counts as a version. */
export async function piglitCases(versions: string[], pattern: RegExp): Promise<PiglitCase[]> {
  const root = await cached("piglit", unpack);
  return versions.flatMap((group) => {
    const folders = [`tests/${group}`, `tests/spec/glsl-${group}`, `generated_tests/spec/glsl-${group}`];
    const names = folders
      .filter((folder) => existsSync(join(root, folder)))
      .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => `${folder}/${file}`));
    return names
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => ({ group, name, path: join(root, name) }));
  });
}
