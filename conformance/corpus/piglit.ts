import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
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

export interface PiglitFile {
  /** Its path inside piglit. */
  name: string;
  path: string;
}

/** The files under these folders of piglit whose names match, in a fixed order. */
export async function piglitFiles(folders: string[], pattern: RegExp): Promise<PiglitFile[]> {
  const root = await cached("piglit", unpack);
  const names = readdirSync(root, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => pattern.test(name) && folders.some((folder) => name.startsWith(`${folder}/`)))
    .sort()
    .map((name) => ({ name, path: join(root, name) }));
}

/** The folders of the tests of one version, such as `1.10` or `es-3.00`: those written by hand, and those generated. */
export function foldersOf(version: string) {
  return [`tests/spec/glsl-${version}`, `generated_tests/spec/glsl-${version}`];
}
