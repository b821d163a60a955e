// What the runtimes and the command line need beyond the public interface. The package does not export this.
import { wgslReader } from "./read/wgsl/index.ts";
import type { Modules, Writer } from "./ir/module.ts";
import type { LinkOptions } from "./link/link.ts";
import { builtInPasses } from "./passes/index.ts";
import type { DrawableProgram } from "./program/drawable.ts";
import { passSetOf, type PassSet } from "./program/pass-set.ts";
import type { State } from "./state/state.ts";
import type { LowerOptions } from "./entry/api.ts";
import type { Program, Variant } from "./program/api.ts";
import { LinkedProgram } from "./program/program.ts";

export { fail, failField, UnfixedError } from "./base/error.ts";
export { limits } from "./base/limits.ts";
export { locate } from "./base/source.ts";
export { didYouMean } from "./base/nearest.ts";
export { layerCode } from "./blend/layer.ts";
export { glslStageOf } from "./read/glsl/guesses.ts";
export { checkState } from "./state/check.ts";
export { formatInfo } from "./state/formats.ts";
export { maxTargets } from "./state/names.ts";
export type * from "./program/drawable.ts";

let passes: PassSet | undefined;

/** A program of stages that are already IR: generated, or read by any reader. It needs no reader itself. */
export const programOf = (modules: Modules, writer: Writer, options?: LinkOptions): DrawableProgram =>
  new LinkedProgram(
    { readers: [], writers: [writer], passes: (passes ??= passSetOf(builtInPasses)) },
    modules,
    options,
  );

/**
 * The user's fragment stage, with the same bindings, behind a vertex stage for bitmaps. Its attributes are
 * `gl_Vertex`, an OpenGL clip position, and one for each fragment input, named as that input.
 */
export const rasterProgram = (program: Program): Program => (program as LinkedProgram).forBitmaps();

/**
 * A variant that shades and tests, and then calls a WGSL function instead of merging. The text has its own resources,
 * and `capture(order: vec2u, position: vec4f, colors: array<vec4u, N>) -> vec4f`, whose result is the one colour
 * output. `order` is the instance and the draw's number of the provoking vertex. `colors` has the bits of each written
 * target's source, then of the second source. With `indexFormat`, indices and vertices are pulled from storage.
 * There is no such variant if one of the user's own passes takes part in the merge.
 */
export function lowerCaptured(
  program: Program,
  state: State,
  options: LowerOptions<"wgsl">,
  wgsl: (writtenTargets: number[], hasSecondSource: boolean) => string,
): Variant<"wgsl"> | undefined {
  return (program as LinkedProgram).lowerCaptured(state, options, (...colors) =>
    wgslReader.readFunction({ name: "capture", text: wgsl(...colors) }, "capture"),
  );
}

/**
 * A vertex stage alone, to be drawn as points. Each lies at the centre, unclipped, with two flat outputs: the bits of
 * its real clip position as a `vec4u` at location 0, and `order` at location 1. Both are as for `lowerCaptured`.
 */
export const lowerPositions = (program: Program, state: State, options: LowerOptions<"wgsl">): Variant<"wgsl"> =>
  (program as LinkedProgram).lowerCaptured(state, options, "positions")!;
