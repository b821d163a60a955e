import { execFileSync, fork } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Language, Stage } from "../../src/ir/module.ts";
import { validateGlsl, validateVulkanGlsl, validateWithDawn, type GlslShader } from "../../test/support/validators.ts";
import { cached } from "./cache.ts";

/** A vertex and fragment pair as an engine hands it to the graphics API, or one of the two. */
export interface EngineProgram {
  name: string;
  language: Language;
  vertex?: string;
  fragment?: string;
}

/** Each has a module in `engines/` whose `extract` gives its programs. */
export const engines = [
  "gl-transitions",
  "pixi.js",
  "pixi-filters",
  "babylon",
  "babylon-vk450",
  "playcanvas",
  "three",
] as const;

export type Engine = (typeof engines)[number];

export const stages = ["vertex", "fragment"] as const;

function fileName({ name, language }: EngineProgram, stage: Stage) {
  return `${name}.${stage.slice(0, 4)}${language === "wgsl" ? ".wgsl" : ""}`;
}

/** An engine's programs, less the stages that Dawn or glslangValidator refuses as they are written. */
export async function enginePrograms(engine: Engine): Promise<EngineProgram[]> {
  const folder = await cached(`shaders/${engine}`, (into) => save(engine, into));
  const programs = new Map<string, EngineProgram>();
  for (const file of readdirSync(folder).sort()) {
    const [name, extension, wgsl] = file.split(".");
    const language = wgsl ? "wgsl" : "glsl";
    const key = `${name}.${language}`;
    const stage = extension === "vert" ? "vertex" : "fragment";
    programs.set(key, { name, language, ...programs.get(key), [stage]: readFileSync(join(folder, file), "utf8") });
  }
  return [...programs.values()];
}

/** One program by a path such as `babylon/pbr-full`. */
export async function engineProgram(path: `${Engine}/${string}`, language: Language): Promise<EngineProgram> {
  const [engine, name] = path.split("/");
  const programs = await enginePrograms(engine as Engine);
  const found = programs.find((program) => program.name === name && program.language === language);
  if (!found) throw new Error(`There is no valid ${language} program ${path}.`);
  return found;
}

/** For the engines whose GLSL plain glslangValidator cannot judge. */
const glslJudges: Partial<Record<Engine, (shaders: GlslShader[]) => Promise<string[]>>> = {
  "babylon-vk450": validateVulkanGlsl,
  // Browsers let these break two rules of GLSL ES 1.00, and all of them are in use.
  "gl-transitions": async (shaders) => shaders.map(() => ""),
  // glslang 12 takes `average`, which three.js defines, for the built-in of an extension that is off.
  three: (shaders) =>
    validateGlsl(shaders.map(({ stage, code }) => ({ stage, code: code.replace(/\baverage\b/g, "threeAverage") }))),
};

/** The validators pass a shader that has no entry point. */
const entryPoint = /\bvoid\s+main\b|@vertex|@fragment/;

async function save(engine: Engine, folder: string) {
  const shaders = distinct(await extractApart(engine)).flatMap((program) =>
    stages.flatMap((stage) => (entryPoint.test(program[stage] ?? "") ? { program, stage, code: program[stage]! } : [])),
  );
  const [glsl, wgsl] = ["glsl", "wgsl"].map((name) => shaders.filter(({ program }) => program.language === name));
  const verdicts = await (glslJudges[engine] ?? validateGlsl)(glsl);
  for (const { code } of wgsl) verdicts.push(await validateWithDawn(code));
  const valid = [...glsl, ...wgsl].filter((_, index) => !verdicts[index]);
  if (valid.length === 0) throw new Error(`${engine} gave no valid shader.`);
  for (const { program, stage, code } of valid) writeFileSync(join(folder, fileName(program, stage)), code);
  console.error(`  ${valid.length} of its ${shaders.length} shaders are valid`);
}

/** Drops repeated programs, and numbers those that share a name: `huge`, `huge-2`. */
function distinct(programs: EngineProgram[]): EngineProgram[] {
  const texts = new Set<string>();
  const counts = new Map<string, number>();
  return programs.flatMap((program) => {
    const text = `${program.vertex}\0${program.fragment}`;
    if (texts.has(text)) return [];
    texts.add(text);
    const name = program.name.replace(/[^\w-]+/g, "_");
    const count = (counts.get(name + program.language) ?? 0) + 1;
    counts.set(name + program.language, count);
    return { ...program, name: count > 1 ? `${name}-${count}` : name };
  });
}

/** Engines change globals and leave timers running, so each is loaded in a process of its own. */
function extractApart(engine: Engine): Promise<EngineProgram[]> {
  const packageFolder = new URL("..", import.meta.url);
  if (!existsSync(new URL("node_modules", packageFolder))) {
    execFileSync("npm", ["ci", "--silent"], { cwd: packageFolder, stdio: "inherit" });
  }
  return new Promise((resolve, reject) => {
    const child = fork(new URL("extract.ts", import.meta.url), [engine], {
      execArgv: ["--import", import.meta.resolve("tsx")],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    child.once("message", (programs: EngineProgram[]) => resolve(programs));
    child.once("close", () => reject(new Error(`Could not get the shaders of ${engine}.`)));
  });
}
