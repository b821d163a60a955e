import type { EntryPoint, Module } from "../ir/module.ts";
import type { Block, Statement, Variable } from "../ir/nodes.ts";
import { Rewriter, type Rule } from "../ir/rewrite.ts";
import { isHandle } from "../ir/types.ts";
import { definedArithmetic } from "./arithmetic.ts";
import { staysInWgsl } from "./blocks.ts";
import { BufferLayouts } from "./buffers.ts";
import { DeferredDiscard, endLoopsOnDiscard } from "./discard.ts";
import { specialize } from "./specialize.ts";
import { clampExternalSamples, spellForKhronos } from "./spellings.ts";

/** A module after the shared rewrites and then the writer's own. */
export interface Legalized {
  /** Only what its `run` reaches counts: its lists lack the functions and variables that the rewrites made. */
  readonly module: Module;
  /** Rewrites the body of a variant's entry point. The module's functions are not rewritten again. */
  entry(entry: EntryPoint): Block;
}

const isBufferReference = ({ reference }: Variable): boolean => reference === "uniform" || reference === "storage";

/** GLSL joins each texture to its sampler by name, and SPIR-V's pointer parameters here are all to locals. */
const cannotPass = {
  glsl: ({ type }: Variable) => isHandle(type),
  spirv: ({ reference }: Variable) => reference === "private",
};

const leave = (): undefined => undefined;

/** `userRules` are among the rewriter's, and stop once it has seen the module: generated code needs none of them. */
function rewriteModule(module: Module, rewriter: Rewriter, userRules: readonly Rule[]): Module {
  const rewritten = rewriter.module(module);
  for (const rule of userRules) Object.assign(rule, { expression: leave, statement: leave, function: leave });
  return rewritten;
}

const isBuffer = ({ space }: Variable): boolean => space === "uniform" || space === "storage";

export function legalizeForWgsl(module: Module): Legalized {
  const loops = endLoopsOnDiscard(module);
  const userRules = loops ? [loops] : [];
  const create = (): Rewriter =>
    new Rewriter([specialize(isBufferReference), new BufferLayouts(module.conventions, "wgsl"), ...userRules]);
  // Most modules need none of the rules, and are then not walked at all.
  const isLegal =
    !loops &&
    module.resources.every((resource) => !isBuffer(resource) || staysInWgsl(resource)) &&
    !module.functions.some(({ parameters }) => parameters.some(isBufferReference));
  if (isLegal) {
    const isRun = (node: Statement): boolean => module.run.includes(node);
    const rewrite = (body: Block, rewriter = create()): Block =>
      body.flatMap((node) => (isRun(node) ? node : rewriter.block([node])));
    return { module, entry: ({ body, isPlain }) => (isPlain ? body : rewrite(body)) };
  }
  const rewriter = create();
  return { module: rewriteModule(module, rewriter, userRules), entry: ({ body }) => rewriter.block(body) };
}

/** For GLSL ES and SPIR-V, which lack much the same things. */
export function legalizeForKhronos(module: Module, target: "glsl" | "spirv", rules: readonly Rule[]): Legalized {
  const userRules: Rule[] = [];
  if (module.conventions.definesEverything) userRules.push(definedArithmetic(target), clampExternalSamples());
  // Browsers let a discarded invocation run on in WebGL too.
  const loops = target === "glsl" && endLoopsOnDiscard(module);
  if (loops) userRules.push(loops);
  const discards = new DeferredDiscard(module);
  const rewriter = new Rewriter([
    specialize((parameter) => isBufferReference(parameter) || cannotPass[target](parameter)),
    new BufferLayouts(module.conventions, target),
    spellForKhronos(),
    ...userRules,
    discards,
    ...rules,
  ]);
  return { module: rewriteModule(module, rewriter, userRules), entry: ({ body }) => discards.entry(body, rewriter) };
}
