import type { EntryPoint, Module } from "../ir/module.ts";
import type { Block, Statement, Variable } from "../ir/nodes.ts";
import { Rewriter, type Rule } from "../ir/rewrite.ts";
import { isHandle } from "../ir/types.ts";
import { definedArithmetic } from "./arithmetic.ts";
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

export function legalizeForWgsl(module: Module, rules: readonly Rule[]): Legalized {
  const loops = endLoopsOnDiscard(module);
  const layouts = new BufferLayouts(module.language, "wgsl");
  const rewriter = new Rewriter([specialize(isBufferReference), layouts, loops, ...rules]);
  const rewriteRun = (node: Statement): Block | Statement =>
    module.run.includes(node) ? rewriter.block([node]) : node;
  return {
    module: rewriteModule(module, rewriter, [loops]),
    entry: ({ body, isPlain }) => (isPlain ? ([] as Block).concat(...body.map(rewriteRun)) : rewriter.block(body)),
  };
}

/** For GLSL ES and SPIR-V, which lack much the same things. */
export function legalizeForKhronos(module: Module, target: "glsl" | "spirv", rules: readonly Rule[]): Legalized {
  const userRules: Rule[] = [];
  if (module.language === "wgsl") userRules.push(definedArithmetic(target), clampExternalSamples());
  // Browsers let a discarded invocation run on in WebGL too.
  else if (target === "glsl") userRules.push(endLoopsOnDiscard(module));
  const discards = new DeferredDiscard(module);
  const rewriter = new Rewriter([
    specialize((parameter) => isBufferReference(parameter) || cannotPass[target](parameter)),
    new BufferLayouts(module.language, target),
    spellForKhronos(),
    ...userRules,
    discards,
    ...rules,
  ]);
  return { module: rewriteModule(module, rewriter, userRules), entry: ({ body }) => discards.entry(body, rewriter) };
}
