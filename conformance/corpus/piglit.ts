import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "../suite.ts";
import { cached } from "./cache.ts";
import { unpackDebian } from "./debian.ts";

const wanted = ["tests/spec/glsl-*", "generated_tests/spec/glsl-*", "tests/glslparsertest"];

/** Installed, Debian's piglit is 2 GB. Its archive is 34 MB, and only the GLSL tests are unpacked. */
const unpack = (folder: string) =>
  unpackDebian(
    "piglit",
    wanted.map((path) => `./usr/lib/*/piglit/${path}`),
    5,
    folder,
  );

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
