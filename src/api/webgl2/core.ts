// `unfixed/webgl2/core`: `wrapContext` with no compiler behind it. It takes programs that are already made.
import type { Context, ContextOptions } from "./api.ts";
import { WrappedContext } from "./context.ts";

export { loadProgram } from "../../program/load.ts";
export type { LoweredProgram } from "../../program/stored.ts";
export type { Glyph, Raster } from "../../draw/bitmap.ts";
export type { OverlapHint } from "../../draw/overlap/hints.ts";
export type { Topology } from "../../draw/primitives.ts";
export type {
  Context,
  ContextOptions,
  RenderPass,
  RenderPassDescriptor,
  RenderPipeline,
  RenderPipelineDescriptor,
} from "./api.ts";

/** Draws with fixed-function state on the caller's own context. docs/webgl2.md describes it. */
export function wrapContext(gl: WebGL2RenderingContext, options: ContextOptions = {}): Context {
  return new WrappedContext(gl, options);
}
