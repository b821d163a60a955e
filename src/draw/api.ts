// What the drawing layer offers to OpenGL and to the two adapters. `createDrawer`, in drawer.ts, is the way in.

import type { Buffer, Clear, Device, Image, IndexFormat, Rect, Resource, Target, Texture } from "../device/device.ts";
import type { LowerOptions } from "../entry/api.ts";
import type { Program, Variant } from "../program/api.ts";
import type { Binding } from "../reflect/reflection.ts";
import type { State } from "../state/state.ts";
import type { Glyph, Point, Raster } from "./bitmap.ts";
import type { Counters, OverlapHint } from "./overlap/hints.ts";
import type { Topology } from "./primitives.ts";

export const methodNames = ["hardware", "one-copy", "levels", "measured", "sub-draws"] as const;

/** How a draw was made exact. docs/overlap.md says what each costs. */
export type Method = (typeof methodNames)[number];

export interface DrawerOptions {
  /** The most bytes of copies and streamed data that are kept between flushes. */
  readonly scratchMemory?: number;
  /** The most pipelines that are remembered for descriptors that may come again. One that a caller holds lives on. */
  readonly maxPipelines?: number;
  /** Counters to add to, in place of new ones. */
  readonly counters?: Counters<Method>;
}

/** An attribute is found by its name in the shader, or else by its location. One that the shader lacks is passed over. */
export interface VertexAttribute {
  readonly name?: string;
  readonly shaderLocation?: number;
  readonly format: GPUVertexFormat;
  readonly offset?: number;
}

export interface VertexLayout {
  readonly arrayStride: number;
  readonly stepMode?: GPUVertexStepMode;
  readonly attributes: readonly VertexAttribute[];
}

/** The pipeline keeps these objects, so the caller must not change them afterwards. */
export interface DrawPipelineDescriptor {
  readonly label?: string;
  /** A complete one, with both stages. */
  readonly program: Program;
  /** Its numbers hold until `setNumbers` gives others. */
  readonly state: State;
  /** By slot. An attribute that none feeds takes the value of `setConstantAttribute`. */
  readonly buffers?: readonly (VertexLayout | null | undefined)[];
  readonly primitive?: Omit<GPUPrimitiveState, "topology"> & { readonly topology?: Topology };
  readonly depthStencil?: GPUDepthStencilState;
  readonly multisample?: GPUMultisampleState;
  /** Such as `flipY`. The layer supplies the options that follow from the device and from the fields above. */
  readonly lower?: Omit<LowerOptions, "target" | "features" | "topology" | "sampleCount" | "buffers" | "indexFormat">;
  /** Promises that the topology is a list, and that the caller puts each primitive's corners in `indexOrder` itself. */
  readonly ordersCorners?: boolean;
  /** What an adapter tells its own back end. */
  readonly native?: unknown;
}

/** A program with all the state that is not numbers. Finding one is slow, so callers keep it under a key of their own. */
export interface DrawPipeline {
  readonly descriptor: DrawPipelineDescriptor;
  readonly variant: Variant<"wgsl" | "glsl">;
  /**
   * `bind` takes positions in this list. The program's own come first, in the order of `program.bindings`. The layer
   * supplies those that lowering added, apart from the role `texture`.
   */
  readonly bindings: readonly Binding[];
  /** Set where flat values would come from the wrong vertex: the order to give each primitive's corners in. */
  readonly indexOrder: readonly number[] | undefined;
  /** Whether the shader reads a copy of the target, so that an overlap hint would help. */
  readonly readsTarget: boolean;
  /** The same with another state, which costs a lookup of the variant. */
  withState(state: State): DrawPipeline;
  /** Settles once the driver has compiled it. */
  compile(indexFormat?: IndexFormat): Promise<void>;
}

/** Memory whose version grows when it is written, as the buffers of `program.createUniforms()` are. */
export interface BlockSource {
  readonly data: ArrayBuffer;
  readonly version: number;
}

/** A uniform block in the CPU's memory. A draw takes a copy if its version has changed. Programs may share one. */
export interface UniformBlock {
  readonly kind: "block";
  readonly source: BlockSource;
}

/** Bytes that the caller writes in place, and that go to the GPU once for each flush. */
export interface Stream {
  /**
   * Makes room, and gives its byte offset: a multiple of `alignment`, which may be a vertex's stride and is a multiple
   * of 2. Read the fields below after this call. The room can be written and drawn from until the next flush.
   */
  reserve(byteLength: number, alignment: number): number;
  /** Gives back the last reservation from this byte offset on. */
  truncate(end: number): void;
  readonly buffer: Buffer;
  readonly u8: Uint8Array;
  readonly u16: Uint16Array;
  readonly u32: Uint32Array;
  readonly f32: Float32Array;
}

/**
 * Records work, which takes effect in the order of the calls. It starts and ends the device's passes itself. Setters cost
 * a comparison when nothing changes, and what they set lasts across targets and flushes. The methods marked "may flush"
 * end the life of stream reservations; nothing else does.
 */
export interface Recorder {
  readonly vertices: Stream;
  readonly indices: Stream;
  /** True when so much is recorded that the caller should flush at its next chance. */
  readonly isFull: boolean;

  setTarget(target: Target): void;
  /** Fills whole attachments of the target, whatever the scissor and the masks. It keeps the object. */
  clear(clear: Clear): void;

  setPipeline(pipeline: DrawPipeline): void;
  /**
   * Gives the alpha reference, the planes, the blend constant and the other numbers of the pipelines' states. The next
   * draw reads the object, so it may be changed in place and given again. With none, each pipeline's own numbers hold.
   */
  setNumbers(state: State | undefined): void;
  /** `index` is a position in the pipeline's `bindings`. Changing the pipeline changes nothing that is bound. */
  bind(index: number, resource: Resource | UniformBlock | undefined, offset?: number): void;
  setVertexBuffer(slot: number, buffer: Buffer | undefined, offset?: number): void;
  setIndexBuffer(buffer: Buffer, format: IndexFormat, offset?: number): void;
  /** For the attribute at this location, when no buffer feeds it. */
  setConstantAttribute(location: number, x: number, y: number, z: number, w: number): void;
  /** Until this is called it is the whole target. The depths rise. */
  setViewport(x: number, y: number, width: number, height: number, near: number, far: number): void;
  /** It is cut to the target. Until this is called, and with a width and height of Infinity, it cuts nothing. */
  setScissor(x: number, y: number, width: number, height: number): void;
  setStencilReference(reference: number): void;
  /** A promise about the draws that follow. It keeps the object. Draws are exact without one. */
  setOverlap(hint: OverlapHint | undefined): void;

  draw(count: number, first: number, instanceCount?: number, firstInstance?: number): void;
  /** The largest index of the format restarts a strip. On WebGL2 a `baseVertex` costs a rewrite of the indices. */
  drawIndexed(count: number, first: number, baseVertex?: number, instanceCount?: number, firstInstance?: number): void;
  /** glBitmap, with the pipeline's fragment stage and state, whatever the viewport. Gives the raster position after it. */
  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point;

  copyTexture(from: Image, region: Rect, to: Image, x: number, y: number): void;
  resolve(from: Texture, to: Image): void;
  /** Frees the resource once the work recorded so far has used it. */
  destroy(resource: Buffer | Texture | Target): void;
  /** May flush, if recorded work uses the buffer. The offset and the length are multiples of 4. */
  writeBuffer(buffer: Buffer, offset: number, bytes: Uint8Array): void;
  /** May flush, if recorded work uses the texture. */
  writeTexture(to: Image, region: Rect, bytes: Uint8Array, layerCount?: number): void;
  /** May flush. The texture is single-sampled, and `rgba8unorm` or `rgba32uint`. */
  read(from: Image, region: Rect): Promise<Uint8Array>;
  /** May flush. The texture is `rgba8unorm`, and the device `readsNow`. */
  readNow(from: Image, region: Rect, into: Uint8Array): void;
  /** May flush. Shows the texture on the canvas. */
  present(texture: Texture): void;
  /** Sends the work to the device. On WebGPU, draws that must be measured first may follow a few tasks later. */
  flush(): void;
}

/** What the recorders of one device share. Buffers, textures, samplers and targets are made on the device itself. */
export interface Drawer {
  readonly device: Device;
  readonly counters: Counters<Method>;
  readonly scratchBytes: number;
  /** Lowers the program, and starts compiling it. */
  createPipeline(descriptor: DrawPipelineDescriptor): DrawPipeline;
  createBlock(source: BlockSource): UniformBlock;
  createRecorder(): Recorder;
  /** Frees all that the layer made, and closes the device. */
  destroy(): void;
}
