// Turns the files and flags of one command or import into a program, and then into a variant.
import { basename } from "node:path";
import {
  createProgram,
  type LowerOptions,
  type Program,
  type StageSource,
  type State,
  type Variant,
} from "../index.ts";
import { checkState, failField, glslStageOf, maxTargets, storeProgram, type LoweredProgram } from "../internal.ts";
import { FLAGS_FILE, type Request } from "./flags.ts";
import { JsonFile } from "./json.ts";
import { displayName, type Files } from "./text.ts";

export type { LoweredProgram };

type Stage = "vertex" | "fragment";

const nameHints: [Stage, RegExp][] = [
  ["vertex", /(^|[._-])(vert|vertex|vs|vsh|vp|glslv)(\.|$)/i],
  ["fragment", /(^|[._-])(frag|fragment|fs|fsh|fp|glslf)(\.|$)/i],
];

/** By the file's name; or else by the entry points of WGSL; or else by what is left of GLSL after preprocessing. */
function stagesIn(path: string, { code, defines }: StageSource, files: Files): Stage[] {
  const named = nameHints.filter(([, hint]) => hint.test(basename(path))).map(([stage]) => stage);
  if (named.length === 1) return named;
  const uncommented = code.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, "");
  const entries = (["vertex", "fragment"] as const).filter((stage) => new RegExp(`@\\s*${stage}\\b`).test(uncommented));
  if (entries.length > 0) return entries;
  const include = (included: string, from: string): { name: string; text: string } | undefined => {
    const found = files.include(included, from);
    return found && { name: found.fileName, text: found.code };
  };
  return [glslStageOf({ source: { name: displayName(path), text: code }, defines, include })];
}

export type ShaderPaths = Readonly<Record<Stage, readonly string[]>>;

/** `unsorted` are files that are not said to be of one stage or the other. */
export function programOf(
  files: Files,
  paths: ShaderPaths,
  unsorted: readonly string[],
  common: Omit<StageSource, "code">,
): Program {
  const load = (path: string): StageSource => ({ ...common, code: files.text(path), fileName: displayName(path) });
  const stages = { vertex: paths.vertex.map(load), fragment: paths.fragment.map(load) };
  for (const path of unsorted) {
    const source = load(path);
    for (const stage of stagesIn(path, source, files)) stages[stage].push(source);
  }
  const [vertex, fragment] = [stages.vertex, stages.fragment].map((list) => (list.length > 0 ? list : undefined));
  if (!vertex && !fragment) failField(FLAGS_FILE, "", "Name a shader file, or - for standard input.");
  return createProgram({ vertex, fragment, include: files.include });
}

export const readJson = (files: Files, path: string): JsonFile => new JsonFile(displayName(path), files.text(path));

function stateOf({ state, target, mode, targetCount }: Request, base: State | undefined): State {
  if (targetCount !== undefined && !(Number.isInteger(targetCount) && targetCount >= 0 && targetCount <= maxTargets)) {
    failField(FLAGS_FILE, "--targets", `Expected a whole number from 0 to ${maxTargets}.`);
  }
  const targets = Array.from({ length: targetCount ?? base?.targets.length ?? 1 }, (_, i) => {
    if (base?.targets[i] === null) return null;
    const merged = { format: "rgba8unorm", ...base?.targets[i], ...target };
    return Object.keys(mode).length > 0 ? { ...merged, blend: { ...merged.blend, ...mode } } : merged;
  });
  return { ...base, ...state, targets } as State;
}

/** State that only points or lines have says what is drawn, unless a polygon mode makes those out of triangles. */
function topologyFor(state: State, { options }: Request): LowerOptions["topology"] {
  if (state.polygonMode) return undefined;
  if (state.pointSize ?? state.point ?? options.pointSizeOutput ?? options.pointsAsQuads) return "point-list";
  return (state.lineWidth ?? state.lineStipple ?? state.lineSmooth) ? "line-list" : undefined;
}

/**
 * Names the state that did nothing while one of the stages was absent. That is no error, since the two stages of a
 * pair may be lowered apart with the same state.
 */
export function idleStateWarning({ vertex, fragment, decisions }: Variant, state: State): string | undefined {
  if (vertex && fragment) return undefined;
  const idle = decisions.filter(({ where, field }) => where === "nowhere" && !field.startsWith("targets"));
  const merging = state.targets.flatMap((target, i) =>
    (["blend", "writeMask"] as const).filter((key) => target?.[key] !== undefined).map((key) => `targets[${i}].${key}`),
  );
  if (state.logicOp) merging.push("logicOp");
  const fields = new Set([...(fragment ? [] : merging), ...idle.map(({ field }) => field)]);
  if (fields.size === 0) return undefined;
  return `Only a ${vertex ? "vertex" : "fragment"} shader was given, and this state does nothing to it: ${[...fields].join(", ")}.`;
}

/** Gives `use` the program, state and options that flags ask for. A fault in a state file is reported at its line. */
function withRequest<Result>(
  files: Files,
  request: Request,
  unsorted: readonly string[],
  use: (program: Program, state: State, options: LowerOptions) => Result,
): Result {
  const program = programOf(files, request.paths, unsorted, request.stage);
  const json = request.paths.state === undefined ? undefined : readJson(files, request.paths.state);
  const state = stateOf(
    request,
    json?.locating("state", "", () => checkState(json.value, [])),
  );
  checkState(state, []);

  const options: LowerOptions = { target: "wgsl", topology: topologyFor(state, request), ...request.options };
  const run = (): Result => use(program, state, options);
  return json ? json.locating("state", "", run) : run();
}

export function lowerRequest(
  files: Files,
  request: Request,
  unsorted: readonly string[],
  warn: (message: string) => void,
): Variant {
  return withRequest(files, request, unsorted, (program, state, options) => {
    const variant = program.lower(state, options);
    const warning = idleStateWarning(variant, state);
    if (warning) warn(warning);
    return variant;
  });
}

/** Lowers all that a runtime with no compiler needs in order to draw with the state that flags ask for. */
export const storeRequest = (files: Files, request: Request, path: string, bitmaps: boolean): LoweredProgram =>
  withRequest(files, request, [path], (program, state, options) => storeProgram(program, state, options, bitmaps));
