// Which of piglit's C tests there are, as its own profile lists them, and which source files each program is built from.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Case } from "../suite.ts";
import { extensions } from "./extensions.ts";

export interface GlCase extends Case {
  program: string;
  args: string[];
}

/**
 * Leaves out what needs GLX or EGL, and what takes its test from a data file. The quick profile has every test of the full
 * one, and runs the two that try each blend and each combiner on a part of their cases.
 */
const listProfile = `
import json
from tests.quick_gl import profile, PiglitGLTest
tests = profile.test_list.items()
print(json.dumps([[name, test._command] for name, test in tests if type(test) is PiglitGLTest and not test.require_platforms]))`;

const generalGroups =
  /^(gl-(1\.\d|2\.\d)|glsl-1\.[12]0|shaders|hiz|security|fast_color_clear|object namespace pollution)$/;
const extensionGroups = new Set(extensions.map((name) => name.slice("GL_".length).toLowerCase()));

/** Every test of OpenGL 1.0 to 2.1 and of the extensions that count, named like `gl-1.0/gl-1.0-rastercolor`. */
export function listCases(piglit: string): GlCase[] {
  // A program that has no sources here is for OpenGL ES.
  const sources = listSources(piglit);
  const listed = execFileSync("/usr/bin/python3", ["-c", listProfile], { cwd: piglit, maxBuffer: 2 ** 26 });
  return (JSON.parse(`${listed}`) as [string, string[]][])
    .map(([path, [program, ...args]]) => {
      const parts = path
        .replace(/^spec@/, "")
        .replace("!opengl ", "gl-")
        .split("@");
      return { group: parts[0], name: parts.join("/"), program, args };
    })
    .filter(({ group, program }) => (generalGroups.test(group) || extensionGroups.has(group)) && sources.has(program));
}

/** Each program's source files, from `tests/`. A library that a folder declares is linked into all its programs. */
export function listSources(piglit: string): Map<string, string[]> {
  const tests = join(piglit, "tests");
  const lists = readdirSync(tests, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith("CMakeLists.gl.txt"),
  );
  const programs = lists.flatMap((list) => {
    const text = readFileSync(join(tests, list), "utf8").replaceAll("${piglit_target_api}", "gl");
    const targets = (kind: string) =>
      [...text.matchAll(new RegExp(`piglit_add_${kind}\\s*\\(\\s*(\\S+)([^)]*)\\)`, "g"))].map(([, name, files]) => {
        const sources = files.split(/\s+/).filter((file) => /\.c(pp)?$/.test(file));
        return { name, sources: sources.map((file) => join(dirname(list), file)) };
      });
    const shared = targets("library").flatMap(({ sources }) => sources);
    return targets("executable").map(({ name, sources }) => [name, [...sources, ...shared]] as const);
  });
  return new Map(programs);
}
