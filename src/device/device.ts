// The one interface between the drawing layer and a graphics API. Its words and descriptors are WebGPU's.
//
// The contract:
// - Every call takes effect in the order that it is made. A back end may hold work back until `flush`, and must then
//   keep that order itself. It has finished with a call's arrays when the call returns.
// - Between `beginPass` and `endPass` only `draw` and the `create` methods are called.
// - Rows and rectangles count from the first row in memory. Pixel data is tightly packed, in the texture's own format.
// - The caller passes only valid arguments, and a back end does not check them. It throws an `UnfixedError` for what
//   only it can know, such as a shader that is past a limit.
// - The parts of a `Draw` do not change while a pass is open, so a back end may compare them by identity. They are
//   reused afterwards, so it must not do that from one pass to the next.
// - Once the device is lost, every call does nothing and every read gives zeros.

import type { DrawableVariant } from "../program/drawable.ts";

/** x, y, width and height, in pixels. */
export type Rect = readonly [number, number, number, number];
export type Color = readonly [number, number, number, number];
export type IndexFormat = GPUIndexFormat | "uint8";
export type DeviceTopology = GPUPrimitiveTopology | "line-loop" | "triangle-fan";

export interface Limits {
  readonly maxTextureDimension2D: number;
  readonly maxTextureDimension3D: number;
  readonly maxColorAttachments: number;
  readonly maxColorAttachmentBytesPerSample: number;
  readonly maxVertexAttributes: number;
  readonly maxVertexBuffers: number;
  readonly maxVertexBufferArrayStride: number;
  readonly maxInterStageShaderVariables: number;
  readonly maxSampledTexturesPerShaderStage: number;
  readonly maxSamplersPerShaderStage: number;
  readonly maxUniformBufferBindingSize: number;
  readonly minUniformBufferOffsetAlignment: number;
}

export interface Capabilities {
  /** What to lower shaders to. It settles the depth range, the direction of y and the provoking vertex. */
  readonly language: "wgsl" | "glsl";
  /** WebGPU's features or WebGL's extensions, as `lower` takes them. */
  readonly features: readonly string[];
  readonly limits: Limits;
  /** Whether `line-loop`, `triangle-fan` and `uint8` indices exist, and the largest index restarts a list too. */
  readonly openGlPrimitives: boolean;
  /** Whether a draw may have a `baseVertex`. */
  readonly baseVertex: boolean;
  /** Whether a shader can read each sample of a multisampled target's copy. */
  readonly readsSamples: boolean;
  /** Whether `readTextureNow` exists. */
  readonly readsNow: boolean;
  /** Whether it loses or distorts a primitive that has a vertex whose w is exactly 0, as SwiftShader does. */
  readonly failsAtZeroW: boolean;
  readonly maxAnisotropy: number;
  /** Whether `bc1` to `bc3` exist, plain and in sRGB. A level of one is written whole, and can only be bound. */
  readonly hasS3tc: boolean;
  /** The size of the largest point that the device draws itself. */
  readonly maxPointSize: number;
  canRender(format: GPUTextureFormat): boolean;
  /** Whether a sampler that does not compare may be linear. */
  canFilter(format: GPUTextureFormat): boolean;
}

/** A back end starts `usedIn` at 0 and leaves it to the drawing layer, which notes there who last used the resource. */
interface Tracked {
  usedIn: number;
}

export interface BufferDescriptor {
  /** A multiple of 4. */
  readonly size: number;
  /** WebGL2 keeps indices apart from everything else. A shader may pull words from a vertex buffer. */
  readonly usage: "vertex" | "index" | "uniform";
  /** Says that a write at offset 0 follows a `flush` and makes the earlier contents unwanted, and that other writes append. */
  readonly streamed?: boolean;
}

export interface Buffer extends Tracked {
  readonly kind: "buffer";
  readonly size: number;
  /** Where it is `index`, the drawing layer keeps the contents, since reading them back stalls. An imported one has none. */
  readonly usage?: BufferDescriptor["usage"];
  /** The contents, where the layers above know them. A back end starts it undefined and leaves it to them. */
  contents: Uint8Array | undefined;
}

export interface TextureDescriptor {
  readonly format: GPUTextureFormat;
  readonly width: number;
  readonly height: number;
  /** The slices of a 3D texture. A cube has six layers without saying so. */
  readonly depth?: number;
  readonly dimension?: "2d" | "3d" | "cube";
  readonly levelCount?: number;
  /** 1 or 4. A multisampled texture can be drawn to and resolved, and bound only if the device `readsSamples`. */
  readonly sampleCount?: number;
}

/** It starts as zeros. It can be written, copied and bound, and drawn to if its format can. */
export interface Texture extends Required<TextureDescriptor>, Tracked {
  readonly kind: "texture";
  /** All its levels. */
  readonly view: TextureView;
}

/** The levels that a shader sees. Of depth and stencil, it sees depth. */
export interface TextureView {
  readonly kind: "view";
  readonly texture: Texture;
}

export interface Sampler {
  readonly kind: "sampler";
}

/** One level of a 2D texture, one face of a cube or one slice of a 3D texture. */
export interface Image {
  readonly texture: Texture;
  readonly level?: number;
  readonly layer?: number;
}

/** All have one size and one sample count. */
export interface TargetDescriptor {
  readonly colors: readonly (Image | null)[];
  readonly depthStencil?: Image;
}

/** What a pass draws to. */
export interface Target {
  readonly kind: "target";
  /** Both are Infinity where an adapter cannot tell. */
  readonly width: number;
  readonly height: number;
  readonly sampleCount: number;
  /** The textures behind it. One that an adapter imported lists none. */
  readonly textures: readonly Texture[];
  /** The format of a texture that can take a copy of a colour attachment. */
  colorFormat(index: number): GPUTextureFormat;
}

/** What to fill whole attachments with as a pass begins. The others keep their contents. */
export interface Clear {
  readonly colors?: readonly (Color | undefined)[];
  readonly depth?: number;
  readonly stencil?: number;
}

export interface PipelineDescriptor {
  readonly label?: string;
  /** The shaders, their bindings, the colour targets and the clip distances. */
  readonly variant: DrawableVariant<"wgsl" | "glsl">;
  /** By slot, and feeding every attribute. A stride of 0 gives every vertex the same value. */
  readonly buffers: readonly (GPUVertexBufferLayout | null)[];
  /** Final: the variant's changes to the topology, the winding and culling have been made. */
  readonly primitive: Omit<GPUPrimitiveState, "topology"> & { readonly topology: DeviceTopology };
  readonly depthStencil?: GPUDepthStencilState;
  /** Final too, with the variant's alpha to coverage. */
  readonly multisample: GPUMultisampleState;
  /** What an adapter tells its own back end. Pipelines are told apart by its JSON. */
  readonly native?: unknown;
}

/** It needs no destroying. Pipelines with the same shader text share one compilation. */
export interface Pipeline {
  readonly descriptor: PipelineDescriptor;
}

export type Resource = Buffer | TextureView | Sampler;

/** What a draw's shaders read, by position in the variant's `bindings`. The lists may be longer than that. */
export interface Bindings {
  /** An absent sampler is nearest and clamped; on WebGL2, an imported texture's own parameters apply. */
  readonly resources: readonly (Resource | undefined)[];
  /** Where each buffer's binding starts. A uniform block's size is its binding's. */
  readonly offsets: readonly number[];
  /** What an adapter tells its own back end. */
  readonly native: unknown;
}

/** By slot. The lists may be longer than the pipeline's. */
export interface VertexBuffers {
  readonly buffers: readonly (Buffer | undefined)[];
  readonly offsets: readonly number[];
}

export interface DynamicState {
  /** x, y, width, height, and the depths from near to far, which rise. It may lie partly outside the target. */
  readonly viewport: readonly number[];
  /** x, y, width and height, inside the target. */
  readonly scissor: readonly number[];
  readonly stencilReference: number;
  readonly blendConstant: readonly number[];
}

export interface Draw {
  readonly pipeline: Pipeline;
  readonly bindings: Bindings;
  readonly vertices: VertexBuffers;
  readonly dynamic: DynamicState;
  readonly indexBuffer: Buffer | undefined;
  readonly indexFormat: IndexFormat;
  /** These two count from the start of the index buffer if there is one, and otherwise they count vertices. */
  readonly first: number;
  readonly count: number;
  readonly baseVertex: number;
  /** The shader's instance index counts from this, as instanced attributes do. */
  readonly firstInstance: number;
  readonly instanceCount: number;
  /** What an adapter tells its own back end. */
  readonly native: unknown;
}

/** WebGL2 answers at once, and WebGPU later. */
export type Readback = Uint8Array | Promise<Uint8Array>;

export interface Device {
  readonly capabilities: Capabilities;
  /** Called each time that the driver is asked to compile. */
  onCompile?: () => void;

  createBuffer(descriptor: BufferDescriptor): Buffer;
  createTexture(descriptor: TextureDescriptor): Texture;
  /** It needs no destroying. */
  createView(texture: Texture, baseLevel: number, levelCount: number): TextureView;
  /** Equal descriptors give the same sampler, which needs no destroying. */
  createSampler(descriptor: GPUSamplerDescriptor): Sampler;
  createTarget(descriptor: TargetDescriptor): Target;
  /** Starts compiling where the API does that in the background, and never waits. */
  createPipeline(descriptor: PipelineDescriptor): Pipeline;
  /** Settles once drawing with the pipeline would not wait for the driver. */
  compile(pipeline: Pipeline): Promise<void>;
  destroy(resource: Buffer | Texture | Target): void;

  /** The offset and the length are multiples of 4. */
  writeBuffer(buffer: Buffer, offset: number, bytes: Uint8Array): void;
  /** Writes `layerCount` layers from the image's own. Depth and stencil can only be drawn to. */
  writeTexture(to: Image, region: Rect, bytes: Uint8Array, layerCount?: number): void;
  /** Both are single-sampled and have one format, which can be drawn to. Depth and stencil copy only whole. */
  copyTexture(from: Image, region: Rect, to: Image, x: number, y: number): void;
  /** Averages the samples of a whole colour texture into an image of its size and format. */
  resolve(from: Texture, to: Image): void;
  /**
   * Copies part of a colour attachment to the same place in a texture of the target's size. A texture with fewer samples
   * gets their average. Gives how many pixels it copied, which may be more than were asked for.
   */
  copyTarget(from: Target, index: number, region: Rect, to: Texture): number;

  /** A pass may be drawn in several parts. An imported target loads only in the first, and stores only in the last. */
  beginPass(target: Target, clear: Clear | undefined, isFirst: boolean, isLast: boolean): void;
  draw(draw: Draw): void;
  endPass(): void;
  /**
   * Where the API has transform feedback: runs only the vertex stage of draws that have no indices, and gives four floats
   * for each vertex of each instance. They are its clip position, but a point has its size in place of z.
   */
  captureVertices?(target: Target, draws: readonly Draw[]): Float32Array[];

  readBuffer(buffer: Buffer, offset: number, size: number): Readback;
  /** The texture is single-sampled, and `rgba8unorm` or `rgba32uint`. */
  readTexture(from: Image, region: Rect): Readback;
  /** Reads an `rgba8unorm` texture before it returns, if the device `readsNow`. */
  readTextureNow(from: Image, region: Rect, into: Uint8Array): void;

  /** Shows an `rgba8unorm` texture of the canvas's size, opaque and with its first row at the bottom, if there is a canvas. */
  present(texture: Texture): void;
  /** Sends everything so far to the GPU. */
  flush(): void;
  /** Frees what the back end made for itself. */
  close(): void;
}

/** What `openDevice` takes, in `webgpu/open.ts` and in `webgl2/open.ts`. It rejects where the API is missing. */
export interface OpenOptions {
  readonly canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** WebGPU only: a device to use, in place of requesting one. */
  readonly device?: GPUDevice;
  /** Called once. */
  readonly onLost?: (reason: string) => void;
}
