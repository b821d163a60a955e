import { join } from "node:path";
import { FLAGS_FILE } from "../files/flags.ts";
import { idleStateWarning, programOf, readJson } from "../files/job.ts";
import type { JsonFile } from "../files/json.ts";
import { stagesOf, stageSuffixes, targetSuffixes, withoutCode, writeAll, type Contents } from "../files/outputs.ts";
import { beside, Files } from "../files/text.ts";
import type { State, Variant } from "../index.ts";
import { failField } from "../internal.ts";
import { manifestOf, type ManifestShader } from "./manifest.ts";
import { warn } from "./report.ts";

const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\x1b[K";

/** A terminal gets one line that moves, and a log a line for each step. */
function showProgress(done: number, total: number, label: string): void {
  const bar = "#".repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "-");
  const line = `[${bar}] ${done}/${total} ${label}`;
  process.stderr.write(
    process.stderr.isTTY ? `${CLEAR_LINE}${line.slice(0, process.stderr.columns - 1)}` : `${line}\n`,
  );
}

/** Each variant of a shader, with the name and the suffix of its files. */
function* variantsOf(
  shader: ManifestShader,
  manifest: JsonFile,
  files: Files,
  warnings: Set<string>,
): Generator<[string, string, Variant]> {
  const program = programOf(files, shader, [], { defines: shader.defines });
  const path = `shaders.${shader.name}`;
  for (const [name, state] of shader.states) {
    const own = typeof state === "string" ? readJson(files, beside(manifest.name, state)) : undefined;
    const given = (own ? own.value : state) as State;
    for (const target of shader.to) {
      // With no compiler in the page, nothing would fill in the state's numbers.
      const lower = (): Variant => program.lower(given, { bake: true, ...shader.options, target });
      const located = (): Variant =>
        own ? own.locating("state", "", lower) : manifest.locating("state", `${path}.states.${name}`, lower);
      const variant = manifest.locating("options", `${path}.options`, located);
      const warning = idleStateWarning(variant, given);
      if (warning) warnings.add(`${shader.name}.${name}: ${warning}`);
      yield [`${shader.name}.${name}`, targetSuffixes[target], variant];
    }
  }
}

/** `unfixed build`. Nothing is written unless every variant compiles. */
export function build(given: readonly [string, string | undefined][], paths: readonly string[]): void {
  const stray = given.find(([name, value]) => name !== "out" || !value);
  if (stray || paths.length !== 1) failField(FLAGS_FILE, "", "Expected: unfixed build MANIFEST [--out FOLDER]");

  const files = new Files();
  const json = readJson(files, paths[0]);
  const { shaders, out } = manifestOf(json);
  const folder = given.at(-1)?.[1] ?? out;
  const total = shaders.reduce((count, { states, to }) => count + states.length * to.length, 0);
  const outputs = new Map<string, Contents>();
  const warnings = new Set<string>();
  let done = 0;
  try {
    for (const shader of shaders) {
      for (const [name, suffix, variant] of variantsOf(shader, json, files, warnings)) {
        for (const [stage, code] of stagesOf(variant))
          outputs.set(join(folder, `${name}.${stageSuffixes[stage]}.${suffix}`), code);
        outputs.set(join(folder, `${name}.${suffix}.json`), `${JSON.stringify(withoutCode(variant), null, 2)}\n`);
        showProgress(++done, total, `${name}.${suffix}`);
      }
    }
  } finally {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
  for (const warning of warnings) warn(warning);
  writeAll(outputs, files);
  console.error(`Wrote ${outputs.size} files to ${folder}.`);
}
