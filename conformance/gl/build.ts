// Builds piglit's tests for llvmpipe or for a page, into a folder under `.cache` that later runs reuse.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { libraryTexts } from "../../scripts/build-emscripten.js";
import { digest, emscriptenEnvironment, make, root } from "../../scripts/toolchain.ts";
import { linkerFlags } from "../../src/cli/emcc-flags.ts";
import { listSources, type GlCase } from "./catalogue.ts";

export const buildFolder = (target: "native" | "wasm") => join(root, ".cache/piglit-gl", target);

/** Builds the cases' programs, and then whatever else `args` asks of the Makefile. */
export async function buildTests(piglit: string, target: "native" | "wasm", cases: GlCase[], args: string[]) {
  const sources = listSources(piglit);
  const programs = [...new Set(cases.map(({ program }) => program))];
  const objectsOf = (program: string) => sources.get(program)!.map((file) => `objects/${file}.o`);
  const rules = [
    `programs := ${programs.join(" ")}`,
    `objects := ${[...new Set(programs.flatMap(objectsOf))].join(" ")}`,
    "tests: $(programs:%=%.so)",
    ...programs.map((program) => `${program}.so: ${objectsOf(program).join(" ")}`),
  ];
  const folder = buildFolder(target);
  mkdirSync(folder, { recursive: true });
  const list = `programs-${digest(...rules)}.mk`;
  if (!existsSync(join(folder, list))) writeFileSync(join(folder, list), `${rules.join("\n")}\n`);
  const variables = [`PIGLIT=${piglit}`, `TARGET=${target}`, `PROGRAMS=${list}`];
  await make("conformance/gl/Makefile", folder, [...variables, "tests", ...args], emscriptenEnvironment("3"));
}

/** The page's host is linked with the library's link-time half, so each version of that has a host of its own. */
export async function hostFolder() {
  const library = (await libraryTexts()).complete;
  return { path: join(buildFolder("wasm"), `host-${digest(library, ...linkerFlags)}`), library };
}

/** The runtime is left out of the link. The page loads it from the source, so a change to OpenGL needs no build. */
export async function buildForPage(piglit: string, cases: GlCase[]) {
  const { path, library } = await hostFolder();
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, "library.js"), library);
  const flags = [`--js-library=${join(path, "library.js")}`, ...linkerFlags];
  await buildTests(piglit, "wasm", cases, [`${basename(path)}/host.js`, `UNFIXED_FLAGS=${flags.join(" ")}`]);
}
