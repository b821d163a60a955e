// `unfixed/core`: the compiler with no reader or writer, for bundles that need only some.
import type { RasterSupport } from "./entry/expander.ts";
import type { Reader, Writer } from "./ir/module.ts";
import { builtInPasses } from "./passes/index.ts";
import { compilerOf, type CreateProgram } from "./program/compiler.ts";

export { UnfixedError, type Diagnostic } from "./base/error.ts";
export * from "./pass.ts";
export type { Decision } from "./state/plan.ts";
export type { AdvancedBlend, Factor, Format, LogicOp, Mode, Overlap, State, Target } from "./state/state.ts";
export type { DrawChanges, DrawInfo, LowerOptions } from "./entry/api.ts";
export type { Program, ProgramOptions, StageSource, Variant } from "./program/api.ts";
export type {
  Attribute,
  Binding,
  Output,
  Uniform,
  UniformValue,
  UniformValues,
  Varying,
} from "./reflect/reflection.ts";

/** Makes a `createProgram` that has just these readers and writers. `raster` is `unfixed/raster`'s. */
export const createCompiler = (parts: {
  readers: readonly Reader[];
  writers: readonly Writer[];
  raster?: RasterSupport;
}): CreateProgram => compilerOf(parts.readers, parts.writers, builtInPasses, parts.raster);
