// The public types of `unfixed/webgl2`. docs/webgl2.md describes them.

import type { Method } from "../../draw/api.ts";
import type { Program, ProgramOptions, State, UniformValue, Variant } from "../../core.ts";
import type { Glyph, Point, Raster } from "../../draw/bitmap.ts";
import type { Counters, OverlapHint } from "../../draw/overlap/hints.ts";
import type { IndexArray, Topology } from "../../draw/primitives.ts";

export interface ContextOptions {
  /** False forbids hardware blending. */
  readonly native?: boolean;
  /** "resolved" blends against a resolved copy of a multisampled target, which is inexact on edge pixels. */
  readonly multisample?: "exact" | "resolved";
  /** How many linked programs are kept between passes. The default is 256. */
  readonly maxPipelines?: number;
  /** How many bytes of scratch textures are kept between passes. The default is 128 MiB. */
  readonly scratchMemory?: number;
}

/** An attribute is picked by its name or by its location. */
export interface VertexAttribute {
  readonly name?: string;
  readonly shaderLocation?: number;
  readonly format: GPUVertexFormat;
  readonly offset?: number;
}

export interface VertexBufferLayout {
  readonly arrayStride: number;
  readonly stepMode?: GPUVertexStepMode;
  readonly attributes: readonly VertexAttribute[];
}

export interface RenderPipelineDescriptor {
  readonly label?: string;
  /** A program, or the sources to make one from. */
  readonly program: Program | Program<"vertex"> | Program<"fragment"> | ProgramOptions;
  readonly state: State;
  /** Attributes that no buffer feeds are constant. */
  readonly vertex?: { readonly buffers?: readonly (VertexBufferLayout | null | undefined)[] };
  readonly primitive?: Omit<GPUPrimitiveState, "topology"> & { readonly topology?: Topology };
  /** The format is the framebuffer's, and need not be given. */
  readonly depthStencil?: Partial<GPUDepthStencilState>;
  /** The count only says what to compile ahead: a draw takes its framebuffer's. */
  readonly multisample?: GPUMultisampleState;
  readonly flipY?: boolean;
  readonly native?: boolean;
  readonly pointSizeOutput?: string;
}

/** Holds no GL object, so it outlives a lost context. */
export interface RenderPipeline {
  readonly label: string;
  readonly program: Program;
  /** The variant for the descriptor's state, which says what was lowered and why. */
  readonly variant: Variant<"glsl">;
}

export interface RenderPassDescriptor {
  /** The default is the canvas. Target `i` of the state is its colour attachment `i`. */
  readonly framebuffer?: WebGLFramebuffer | null;
  /** The size of a framebuffer's attachments, which WebGL cannot tell. */
  readonly size?: readonly [number, number];
}

/** Records draws, which all run at `end`. Rectangles are in WebGL's pixels, from the first row in memory. */
export interface RenderPass {
  /** Also undoes `setState`. */
  setPipeline(pipeline: RenderPipeline): void;
  /** Replaces fields of the pipeline's state. Changing only numbers compiles nothing. */
  setState<Changes extends Partial<State>>(changes: Changes): void;
  setVertexBuffer(slot: number, buffer: WebGLBuffer | null, offset?: number): void;
  setIndexBuffer(buffer: WebGLBuffer, format: GPUIndexFormat | "uint8", offset?: number): void;
  /** Indices in an array never have to be read back from the GPU. */
  setIndexBuffer(indices: IndexArray): void;
  /** The value belongs to the pipeline's program, and lasts beyond the pass. */
  setUniform(name: string, value: UniformValue): void;
  /** Feeds a uniform block from the caller's own buffer. */
  setUniformBuffer(name: string, buffer: WebGLBuffer | null, offset?: number): void;
  /** Without a sampler, the texture's own parameters apply. */
  setTexture(name: string, texture: WebGLTexture, sampler?: WebGLSampler | null): void;
  /** For one of a WGSL shader's samplers. */
  setSampler(name: string, sampler: WebGLSampler | null): void;
  setConstantAttribute(name: string, value: number | ArrayLike<number>): void;
  setViewport(x: number, y: number, width: number, height: number, minDepth?: number, maxDepth?: number): void;
  setScissorRect(x: number, y: number, width: number, height: number): void;
  setStencilReference(reference: number): void;
  setBlendConstant(color: GPUColor): void;
  /** Holds for the draws that follow, until it is called again. */
  setOverlap(hint?: OverlapHint): void;
  draw(vertexCount: number, instanceCount?: number, firstVertex?: number, firstInstance?: number): void;
  drawIndexed(
    indexCount: number,
    instanceCount?: number,
    firstIndex?: number,
    baseVertex?: number,
    firstInstance?: number,
  ): void;
  /** glBitmap, for one glyph or a line of them. Gives the raster position afterwards. */
  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point;
  /** Draws, and leaves the GL state as it was. */
  end(): void;
}

export interface Context {
  readonly gl: WebGL2RenderingContext;
  /** The extensions that are enabled, and that lowering may use. */
  readonly features: ReadonlySet<string>;
  readonly counters: Readonly<Counters<Method>>;
  resetCounters(): void;
  createRenderPipeline(descriptor: RenderPipelineDescriptor): RenderPipeline;
  /** Also links the program, in the background where the browser can. */
  createRenderPipelineAsync(descriptor: RenderPipelineDescriptor): Promise<RenderPipeline>;
  /** One pass is open at a time. While the context is lost, a pass draws nothing. */
  beginRenderPass(descriptor?: RenderPassDescriptor): RenderPass;
  /** Deletes every GL object that the runtime made. */
  destroy(): void;
}
