// The two runtimes take the same pipelines and passes. A back end has what differs: resources and the frame.
import type { Context, RenderPass } from "unfixed/webgl2";

export interface Texels {
  dimension: "2d" | "2d-array" | "3d" | "cube";
  format: "rgba8unorm" | "rgba8uint" | "rgba8sint" | "depth16unorm";
  width: number;
  height: number;
  layers: number;
  data: Uint8Array<ArrayBuffer> | Int8Array<ArrayBuffer> | Uint16Array<ArrayBuffer>;
}

export type SamplerKind = "linear" | "nearest" | "comparison";

/** The types are WebGL2's, whose resources are opaque. WebGPU's calls of the same names take its own. */
export interface Backend {
  readonly name: "WebGPU" | "WebGL2";
  readonly gpu: Pick<Context, "createRenderPipeline">;
  isLost(): boolean;
  buffer(data: Float32Array<ArrayBuffer>): WebGLBuffer;
  sampler(kind: SamplerKind): WebGLSampler;
  texture(texels: Texels): { handle: WebGLTexture; destroy(): void };
  /** Draws to a cleared target, and gives its premultiplied pixels from the top row down. */
  frame(record: (pass: RenderPass) => void): Promise<Uint8Array>;
}
