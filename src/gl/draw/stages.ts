// What the draw path asks of the shaders and of the framebuffers.
import type { Image, Target } from "../../device/device.ts";
import type { Recorder } from "../../draw/api.ts";
import type { Program } from "../../program/api.ts";
import type { Fog, Format } from "../../state/state.ts";

/** What, besides the state, decides which program draws. */
export interface DrawKind {
  /** Whether points are rasterised, from `GL_POINTS` or by the polygon mode. */
  hasPoints: boolean;
  /** The materials that change from vertex to vertex, and so are attributes. See `materialSlot`. */
  materials: number;
  /** False while every texture coordinate that the caller has ever given had a q of 1. */
  isProjective: boolean;
}

/** A linked pair of stages. The same pair is always the same object. */
export interface ActiveProgram {
  /** Made with `glPasses`. */
  readonly program: Program;
  /** The attributes that it reads: each one's `Slot`, and its location in `program`. */
  readonly inputs: readonly { readonly slot: number; readonly location: number }[];
  readonly hasFixedVertexStage: boolean;
  readonly writesPointSize: boolean;
  readonly hasFixedFragmentStage: boolean;
  /** Whether it uses the model-view matrix only to transform the position, and the position for nothing else. */
  readonly readsOnlyEyeSpace: boolean;
  /** Whether a stage of the caller's may read materials, which are uniforms to it and so must follow the colour. */
  readonly readsMaterials: boolean;
  /** Set for an assembly program with a fog option, which is fogged whether or not fog is on. */
  readonly fogMode?: Fog["mode"];
}

/** Where each output of a vertex stage is, in a vertex that the CPU has shaded. */
export const Shaded = {
  position: 0,
  /** What the clip planes are tested against. */
  clipVertex: 4,
  color: 8,
  secondaryColor: 12,
  backColor: 16,
  fogCoord: 20,
  /** Four floats for each of the eight units. */
  texCoord: 24,
  size: 56,
} as const;

export interface ShaderStages {
  /**
   * The program for the present state. It brings the sampled textures up to date, and so may flush or borrow the
   * recorder. `dirty` has every bit since the last call. Throws a `GlError` if nothing may be drawn.
   */
  select(dirty: number, kind: DrawKind): ActiveProgram;
  /** Updates the uniforms of the program that `select` gave, and binds its blocks and textures. It never flushes. */
  bind(recorder: Recorder, dirty: number): void;
  /**
   * The present vertex stage, on the CPU, with every output of `Shaded`. It reads four floats for each `Slot`, materials
   * included, and is good until the state changes.
   */
  vertexRunner(): (attributes: Float32Array, shaded: Float32Array) => void;
}

/** The draw framebuffer. It is the same object for as long as nothing about it changes. */
export interface DrawTarget {
  readonly target: Target;
  /** `channels` has the write-mask bits that the buffer's format has. */
  readonly colors: readonly ({
    readonly format: Format;
    readonly storedAs?: GPUTextureFormat;
    readonly channels: number;
  } | null)[];
  /** It is `depth24plus-stencil8`, though OpenGL may see only one part. */
  readonly depthStencil: Image | undefined;
  readonly hasDepth: boolean;
  readonly hasStencil: boolean;
}
