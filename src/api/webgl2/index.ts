// `unfixed/webgl2`: the WebGL2 runtime, with the whole compiler for pipelines that are given sources.
import { createProgram } from "../../index.ts";
import type { Context, ContextOptions } from "./api.ts";
import { WrappedContext } from "./context.ts";

export * from "./core.ts";

/** Draws with fixed-function state on the caller's own context. docs/webgl2.md describes it. */
export function wrapContext(gl: WebGL2RenderingContext, options: ContextOptions = {}): Context {
  return new WrappedContext(gl, options, createProgram);
}
