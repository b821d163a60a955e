// Builds piglit's tests for llvmpipe or for a page, into a folder under `.cache` that later runs reuse.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emscriptenEnvironment, make, root } from "../../scripts/toolchain.ts";
import { listSources, type GlCase } from "./catalogue.ts";

export const digest = (...texts: string[]) => createHash("sha1").update(texts.join()).digest("hex").slice(0, 8);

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
  writeFileSync(join(folder, "programs.mk"), `${rules.join("\n")}\n`);
  const variables = [`PIGLIT=${piglit}`, `TARGET=${target}`];
  await make("conformance/gl/Makefile", folder, [...variables, "tests", ...args], emscriptenEnvironment("3"));
}
