export type { Glyph, Raster } from "../bitmap.ts";
export type { OverlapHint } from "../overlap.ts";
export type { Topology } from "../primitives.ts";
export type {
  Context,
  ContextOptions,
  RenderPass,
  RenderPassDescriptor,
  RenderPipeline,
  RenderPipelineDescriptor,
} from "./api.ts";
export { wrapContext } from "./context.ts";
