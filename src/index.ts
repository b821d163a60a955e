// `unfixed`: the compiler with every reader and writer.
import { createCompiler } from "./core.ts";
import type { CreateProgram } from "./program/compiler.ts";
import { raster } from "./raster.ts";
import { glslReader } from "./read/glsl/index.ts";
import { wgslReader } from "./read/wgsl/index.ts";
import { glslWriter } from "./write/glsl/index.ts";
import { spirvWriter } from "./write/spirv/index.ts";
import { wgslWriter } from "./write/wgsl/index.ts";

export * from "./core.ts";
export { createGlState, type GlState } from "./state/gl.ts";

/** Reads a vertex and fragment pair once. Its `lower` then makes a variant for each state. */
export const createProgram: CreateProgram = /* @__PURE__ */ createCompiler({
  readers: [glslReader, wgslReader],
  writers: [wgslWriter, glslWriter, spirvWriter],
  raster,
});
