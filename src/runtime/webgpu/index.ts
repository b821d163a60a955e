export { requestDevice, wrapDevice } from "./device.ts";
export type {
  CanvasConfiguration,
  CanvasContext,
  CommandBuffer,
  CommandEncoder,
  Device,
  DeviceOptions,
  IndexFormat,
  Method,
  Queue,
  RenderPassEncoder,
  RenderPipeline,
  RenderPipelineDescriptor,
  VertexAttribute,
  VertexBufferLayout,
} from "./api.ts";
export type { Glyph, Raster } from "../../draw/bitmap.ts";
export type { Counters, OverlapHint } from "../../draw/overlap/hints.ts";
export type { Topology } from "../../draw/primitives.ts";
