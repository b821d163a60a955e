// The public types of `unfixed/webgpu`. docs/webgpu.md describes them.

import type { Program, ProgramOptions, State, UniformValue, Variant } from "../../index.ts";
import type { Glyph, Point, Raster } from "../../draw/bitmap.ts";
import type { Counters, OverlapHint } from "../../draw/overlap/hints.ts";
import type { Topology } from "../../draw/primitives.ts";

export interface DeviceOptions {
  /** False forbids hardware blending. */
  readonly native?: boolean;
  /** It has no effect, since no draw takes per-pixel lists. */
  readonly listMemory?: number;
  /** The most bytes of scratch textures and buffers kept between submissions. The default is 384 MiB. */
  readonly scratchMemory?: number;
  /** The most pipelines kept for states that may come again. The default is 512. */
  readonly maxPipelines?: number;
}

export const methodNames = ["hardware", "one-copy", "levels", "measured", "lists", "sub-draws"] as const;

/** How a draw was made exact. docs/overlap.md says what each costs. No draw takes `lists`. */
export type Method = (typeof methodNames)[number];

export type IndexFormat = GPUIndexFormat | "uint8";

/** An attribute is found by its location, or by its name in the shader. */
export type VertexAttribute = Omit<GPUVertexAttribute, "shaderLocation"> &
  ({ readonly shaderLocation: number } | { readonly name: string });

export interface VertexBufferLayout extends Omit<GPUVertexBufferLayout, "attributes"> {
  readonly attributes: Iterable<VertexAttribute>;
}

export interface RenderPipelineDescriptor extends Pick<
  GPURenderPipelineDescriptor,
  "label" | "depthStencil" | "multisample"
> {
  /** A program, or the sources to make one from. */
  readonly program: Program | Program<"vertex"> | Program<"fragment"> | ProgramOptions;
  readonly state: State;
  /** The default is "auto". */
  readonly layout?: GPUPipelineLayout | "auto";
  /** An attribute that no buffer feeds is constant. */
  readonly vertex?: { readonly buffers?: Iterable<VertexBufferLayout | null | undefined> };
  readonly primitive?: Omit<GPUPrimitiveState, "topology"> & { readonly topology?: Topology };
  readonly native?: boolean;
  readonly flipY?: boolean;
  readonly pointSizeOutput?: string;
}

export interface RenderPipeline {
  readonly label: string;
  readonly program: Program;
  /** The variant for the descriptor's state, which says what was lowered and why. */
  readonly variant: Variant<"wgsl">;
  /** A bind group made with this suits every pipeline of the same program. */
  getBindGroupLayout(index: number): GPUBindGroupLayout;
}

export interface RenderPassEncoder extends Pick<
  GPURenderPassEncoder,
  | "setBindGroup"
  | "setVertexBuffer"
  | "setViewport"
  | "setScissorRect"
  | "setBlendConstant"
  | "setStencilReference"
  | "draw"
  | "drawIndexed"
  | "drawIndirect"
  | "drawIndexedIndirect"
  | "executeBundles"
  | "beginOcclusionQuery"
  | "endOcclusionQuery"
  | "pushDebugGroup"
  | "popDebugGroup"
  | "insertDebugMarker"
  | "end"
> {
  setPipeline(pipeline: RenderPipeline | GPURenderPipeline): void;
  setIndexBuffer(buffer: GPUBuffer, format: IndexFormat, offset?: number, size?: number): void;
  /** Sets a uniform of the pipeline's program. As in OpenGL, the program keeps it from pass to pass. */
  setUniform(name: string, value: UniformValue): void;
  /** The sampler is for a GLSL combined sampler. The default is nearest, and clamped. */
  setTexture(name: string, view: GPUTextureView | GPUTexture, sampler?: GPUSampler): void;
  /** Sets a sampler that the shader declares on its own. */
  setSampler(name: string, sampler: GPUSampler): void;
  /** Sets what an attribute reads when no buffer feeds it. Missing components are 0, 0, 0, 1. */
  setConstantAttribute(name: string, value: number | ArrayLike<number>): void;
  /** Replaces fields of the state until the next `setPipeline`. Changing only numbers compiles nothing. */
  setState(changes: Partial<State>): void;
  /** Makes a promise about the draws that follow. With no hint, withdraws it. */
  setOverlap(hint?: OverlapHint): void;
  /** Does what glBitmap does for each glyph, in one draw, and gives the raster position afterwards. */
  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point;
}

export interface CommandBuffer {
  readonly label: string;
}

export interface CommandEncoder extends Pick<
  GPUCommandEncoder,
  | "beginComputePass"
  | "copyBufferToBuffer"
  | "copyBufferToTexture"
  | "copyTextureToBuffer"
  | "copyTextureToTexture"
  | "clearBuffer"
  | "resolveQuerySet"
  | "pushDebugGroup"
  | "popDebugGroup"
  | "insertDebugMarker"
> {
  beginRenderPass(descriptor: GPURenderPassDescriptor): RenderPassEncoder;
  finish(descriptor?: GPUCommandBufferDescriptor): CommandBuffer;
}

export interface Queue extends Pick<
  GPUQueue,
  "writeBuffer" | "writeTexture" | "copyExternalImageToTexture" | "onSubmittedWorkDone"
> {
  submit(commandBuffers: Iterable<CommandBuffer | GPUCommandBuffer>): void;
}

export interface CanvasConfiguration extends Omit<GPUCanvasConfiguration, "device"> {
  /** Draws to a texture of the runtime's and copies each finished frame to the canvas, so that draws can be measured. */
  readonly buffered?: boolean;
}

export interface CanvasContext {
  getCurrentTexture(): GPUTexture;
}

/** The calls that the wrapper passes on as they are. */
export const forwardedCalls = [
  "createSampler",
  "createShaderModule",
  "createComputePipeline",
  "createComputePipelineAsync",
  "createRenderBundleEncoder",
  "importExternalTexture",
  "pushErrorScope",
  "popErrorScope",
] as const;

export interface Device extends Pick<
  GPUDevice,
  | (typeof forwardedCalls)[number]
  | "features"
  | "limits"
  | "lost"
  | "createBuffer"
  | "createTexture"
  | "createQuerySet"
  | "createBindGroup"
  | "createBindGroupLayout"
  | "createPipelineLayout"
> {
  /** The device that was wrapped. */
  readonly device: GPUDevice;
  readonly queue: Queue;
  readonly counters: Readonly<Counters<Method>>;
  /** The bytes of scratch textures and buffers that the runtime now keeps. */
  readonly scratchBytes: number;
  createRenderPipeline(descriptor: RenderPipelineDescriptor): RenderPipeline;
  createRenderPipeline(descriptor: GPURenderPipelineDescriptor): GPURenderPipeline;
  createRenderPipelineAsync(descriptor: RenderPipelineDescriptor): Promise<RenderPipeline>;
  createRenderPipelineAsync(descriptor: GPURenderPipelineDescriptor): Promise<GPURenderPipeline>;
  createCommandEncoder(descriptor?: GPUCommandEncoderDescriptor): CommandEncoder;
  /** Configures a canvas so that draws can read it. Take its textures from the result. */
  configure(context: GPUCanvasContext, configuration: CanvasConfiguration): CanvasContext;
  resetCounters(): void;
  /** Frees all that the runtime made. The wrapped device and the caller's resources live on. */
  destroy(): void;
}
