import type { Module } from "../ir/module.ts";
import type { Block, Variable } from "../ir/nodes.ts";
import { Rewriter, type Rule } from "../ir/rewrite.ts";
import { isHandle } from "../ir/types.ts";
import { definedArithmetic } from "./arithmetic.ts";
import { BufferLayouts } from "./buffers.ts";
import { DeferredDiscard, endLoopsOnDiscard } from "./discard.ts";
import { specialize } from "./specialize.ts";
import { spellForKhronos } from "./spellings.ts";

/** A module after the shared rewrites and then the writer's own. */
export interface Legalized {
  /** Only what its `run` reaches counts: its lists lack the functions and variables that the rewrites made. */
  readonly module: Module;
  /** Rewrites the body of a variant's entry point. The module's functions are not rewritten again. */
  entry(body: Block): Block;
}

const isBufferReference = ({ reference }: Variable): boolean => reference === "uniform" || reference === "storage";

/** GLSL joins each texture to its sampler by name, and SPIR-V's pointer parameters here are all to locals. */
const cannotPass = {
  glsl: ({ type }: Variable) => isHandle(type),
  spirv: ({ reference }: Variable) => reference === "private",
};

export function legalizeForWgsl(module: Module, rules: readonly Rule[]): Legalized {
  const rewriter = new Rewriter([
    specialize(isBufferReference),
    new BufferLayouts(module.language, "wgsl"),
    endLoopsOnDiscard(module),
    ...rules,
  ]);
  return { module: rewriter.module(module), entry: (body) => rewriter.block(body) };
}

/** For GLSL ES and SPIR-V, which lack much the same things. */
export function legalizeForKhronos(module: Module, target: "glsl" | "spirv", rules: readonly Rule[]): Legalized {
  // Generated code needs no guards, so they stop once the module is done.
  let guards = module.language === "wgsl" ? definedArithmetic(target) : undefined;
  const guard: Rule = { expression: (node) => guards?.expression(node), statement: (node) => guards?.statement(node) };
  const discards = new DeferredDiscard(module);
  const rewriter = new Rewriter([
    specialize((parameter) => isBufferReference(parameter) || cannotPass[target](parameter)),
    new BufferLayouts(module.language, target),
    spellForKhronos(),
    guard,
    discards,
    ...rules,
  ]);
  const rewritten = rewriter.module(module);
  guards = undefined;
  return { module: rewritten, entry: (body) => discards.entry(body, rewriter) };
}
