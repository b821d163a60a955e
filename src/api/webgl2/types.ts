// The types that both entry points export.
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
