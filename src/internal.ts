// What the runtimes and the command line need beyond the public interface. The package does not export this.
import type { Modules, Writer } from "./ir/module.ts";
import type { LinkOptions } from "./link/link.ts";
import { builtInPasses } from "./passes/index.ts";
import type { DrawableProgram } from "./program/drawable.ts";
import { passSetOf, type PassSet } from "./program/pass-set.ts";
import { LinkedProgram } from "./program/program.ts";
import { raster } from "./raster.ts";

export { fail, failField, UnfixedError } from "./base/error.ts";
export { limits } from "./base/limits.ts";
export { locate } from "./base/source.ts";
export { didYouMean } from "./base/nearest.ts";
export { glslStageOf } from "./read/glsl/guesses.ts";
export { checkState } from "./state/check.ts";
export { formatInfo } from "./state/formats.ts";
export { maxTargets } from "./state/names.ts";
export type * from "./program/drawable.ts";
export { storeProgram } from "./program/store.ts";
export type { LoweredProgram } from "./program/stored.ts";

let passes: PassSet | undefined;

/** A program of stages that are already IR: generated, or read by any reader. It needs no reader itself. */
export const programOf = (modules: Modules, writer: Writer, options?: LinkOptions): DrawableProgram =>
  new LinkedProgram(
    { readers: [], writers: [writer], passes: (passes ??= passSetOf(builtInPasses, raster)) },
    modules,
    options,
  );
