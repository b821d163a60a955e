import { webGpuConventions } from "../../ir/conventions.ts";
import { fail } from "../../base/error.ts";
import { mapped } from "../../base/lists.ts";
import { didYouMean } from "../../base/nearest.ts";
import type { Source } from "../../base/source.ts";
import { call, reference } from "../../ir/expressions.ts";
import type { Module, Port, Reader, ReaderInput, Stage } from "../../ir/module.ts";
import type { FunctionDeclaration, Variable } from "../../ir/nodes.ts";
import { assign, evaluate, variable } from "../../ir/statements.ts";
import { voidType } from "../../ir/types.ts";
import { release } from "../tokens.ts";
import { declareGlobal } from "./declarations.ts";
import { reachedRoutines, variablesReachedBy } from "./memory.ts";
import { inOrderOfUse, outlineModule, parseDirectives, type Outline } from "./outline.ts";
import { Parser, type Routine, type Unsupported } from "./parser.ts";
import { checkPorts, portsOf } from "./ports.ts";

/** A checked module, from which any of its entry points can be taken. */
interface Parsed {
  readonly p: Parser;
  readonly outlines: readonly Outline[];
}

function parse(input: ReaderInput): Parsed {
  const p = new Parser(input);
  parseDirectives(p);
  const outlines = outlineModule(p);
  for (const outline of inOrderOfUse(p, outlines)) declareGlobal(p, outline);
  for (const key of Object.keys(p.constants)) {
    if (!p.overrideKeys.has(key)) p.fail(0, `The module has no override "${key}".${didYouMean(key, p.overrideKeys)}`);
  }
  return { p, outlines };
}

const awaitingOtherStage = new WeakMap<Source, Parsed>();

/** Two stages of one module share the work, unless their overrides differ. Keeping any other costs the collector. */
function parseForStage(input: ReaderInput, stage: Stage): Parsed {
  const kept = awaitingOtherStage.get(input.source);
  awaitingOtherStage.delete(input.source);
  if (kept && JSON.stringify(kept.p.constants) === JSON.stringify(input.constants ?? {})) return kept;
  const parsed = parse(input);
  const hasOtherStage = entryPointsOf(parsed, stage === "vertex" ? "fragment" : "vertex").length > 0;
  if (hasOtherStage) awaitingOtherStage.set(input.source, parsed);
  return parsed;
}

const entryPointsOf = ({ outlines }: Parsed, stage: Stage): Outline[] =>
  outlines.filter(({ keyword, attributeNames }) => keyword === "fn" && attributeNames.includes(stage));

/** `what` says what the candidates are. A name is needed only if there are several. */
function choose(p: Parser, candidates: readonly Outline[], name: string | undefined, what: string): Outline {
  const names = candidates.map((outline) => outline.name);
  if (name !== undefined) {
    return candidates[names.indexOf(name)] ?? p.fail(0, `There is no ${what} "${name}".${didYouMean(name, names)}`);
  }
  if (candidates.length > 1) {
    p.fail(candidates[1].nameAt, `There is more than one ${what}, so "entryPoint" must name one: ${names.join(", ")}.`);
  }
  return candidates[0] ?? p.fail(0, `There is no ${what}.`);
}

/** Checks what depends on the stage, and on which resources one function reaches. */
function routineFor(p: Parser, { name, nameAt }: Outline, stage: Stage): Routine {
  const routine = p.scopes.find(p.words[nameAt]) as Routine | Unsupported;
  if (routine.kind === "unsupported") p.fail(routine.at, routine.message);
  for (const { fragmentOnly: at } of stage === "vertex" ? reachedRoutines(routine) : []) {
    if (at !== undefined) p.fail(at, `A vertex stage cannot use "${p.textAt(at)}".`);
  }
  const slots = new Map<string, Variable>();
  for (const used of variablesReachedBy(routine).keys()) {
    if (used.resource?.group === undefined) continue;
    const { group, binding } = used.resource;
    const slot = `${group} ${binding}`;
    const other = slots.get(slot);
    if (other) {
      const shared = `@group(${group}) @binding(${binding})`;
      fail(used.at, `"${name}" uses both "${other.name}" and "${used.name}", which share ${shared}.`);
    }
    slots.set(slot, used);
    const writes = used.type.kind === "texture" ? used.type.storage?.access.includes("write") : used.resource.writable;
    if (writes && stage === "vertex") p.fail(nameAt, `A vertex stage cannot use "${used.name}", which is writable.`);
  }
  return routine;
}

/** The variables at module scope, in the order of the source. */
function globalsOf({ p, outlines }: Parsed): Variable[] {
  const globals: Variable[] = [];
  for (const { name, nameAt } of outlines) {
    const meaning = name ? p.scopes.find(p.words[nameAt]) : undefined;
    const node = meaning?.kind === "reference" ? meaning.place : meaning;
    if (node?.kind === "variable") globals.push(node.variable);
  }
  return globals;
}

/** What the entry point reaches, with callees first. */
function functionsOf(entry: Routine): FunctionDeclaration[] {
  const ordered = new Set<FunctionDeclaration>();
  const visit = ({ declaration, callees }: Routine): void => {
    if (ordered.has(declaration)) return;
    callees.forEach(visit);
    ordered.add(declaration);
  };
  visit(entry);
  return [...ordered];
}

function readStage(stage: Stage, sources: readonly ReaderInput[]): Module {
  if (sources.length > 1) fail({ source: sources[1].source, offset: 0 }, "A WGSL stage must be a single module.");
  const parsed = parseForStage(sources[0], stage);
  const { p } = parsed;
  const outline = choose(p, entryPointsOf(parsed, stage), sources[0].entryPoint, `@${stage} function`);
  const entry = routineFor(p, outline, stage);
  const { name, parameters, result } = entry.declaration;
  const at = outline.nameAt;

  const args = mapped(parameters, (parameter) => {
    if (parameter.reference) fail(parameter.at, "An entry point cannot take a pointer.");
    return variable(parameter.name, parameter.type, "private", { at: parameter.at });
  });
  const inputs = ([] as Port[]).concat(
    ...args.map((arg, i) => portsOf(p, `${stage} input`, arg, entry.parameterAttributes[i], at)),
  );
  const resultName = entry.resultAttributes.get("builtin")?.words[0] ?? "output";
  const returned = result === voidType ? undefined : variable(resultName, result, "private");
  const outputs = returned ? portsOf(p, `${stage} output`, returned, entry.resultAttributes, at) : [];
  checkPorts(p, `${stage} input`, inputs, at);
  checkPorts(p, `${stage} output`, outputs, at);

  const invocation = call(entry.declaration, mapped(args, reference));
  const run = [returned ? assign(reference(returned), invocation) : evaluate(invocation)];
  const globals = globalsOf(parsed);
  const resources = globals.filter(({ resource }) => resource);
  const overrides = globals.filter(({ space }) => space === "override");
  if (!awaitingOtherStage.has(p.source)) release(p.words);
  return {
    conventions: webGpuConventions,
    stage,
    name,
    inputs,
    outputs,
    resources,
    overrides,
    functions: functionsOf(entry),
    run,
  };
}

export const wgslReader: Reader = {
  language: "wgsl",
  read: readStage,
  readFunction(source, name) {
    const { p, outlines } = parse({ source });
    const functions = outlines.filter(({ keyword }) => keyword === "fn");
    return routineFor(p, choose(p, functions, name, "function"), "fragment").declaration;
  },
};
