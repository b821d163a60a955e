import type { Language, Slot, Stage, StageCode, TargetLanguage } from "../ir/module.ts";
import type { Decision } from "../state/plan.ts";
import type { State } from "../state/state.ts";
import type { Pass } from "./pass.ts";
import type { Attribute, Binding, Output, Uniform, UniformValues, Varying } from "./reflection.ts";

export interface StageSource {
  readonly code: string;
  /** Detected from the text unless given. */
  readonly language?: Language;
  /** Needed when a WGSL module has several for this stage. */
  readonly entryPoint?: string;
  /** What diagnostics call the text. */
  readonly fileName?: string;
  /** GLSL macros. `true` is 1, and `false` leaves the macro undefined. */
  readonly defines?: Readonly<Record<string, string | number | boolean>>;
  /** Values for WGSL overrides, by name or id. GLSL and SPIR-V output otherwise take the defaults. */
  readonly constants?: Readonly<Record<string, number | boolean>>;
}

/** A list is GLSL shader objects, linked as OpenGL links them. */
export type StageInput = string | StageSource | readonly (string | StageSource)[];

export interface ProgramOptions {
  readonly vertex?: StageInput;
  readonly fragment?: StageInput;
  /** The caller's own passes, each switched on by its own key in the state. */
  readonly passes?: readonly Pass[];
  /** Finds what `#include "path"` names in the file `from`, or gives nothing if there is no such file. */
  readonly include?: (path: string, from: string) => string | { code: string; fileName: string } | undefined;
}

/** Where lowering puts the resources that it adds. */
export interface BindingPlacement {
  /** By default the group after the shader's last, or group 3 if the shader has all four. */
  readonly group?: number;
  /** The lowest binding to use in that group. Those that the shader has are passed over. */
  readonly binding?: number;
  /** Slots for single resources, by their names in `variant.bindings`. */
  readonly slots?: Readonly<Record<string, Slot>>;
}

export interface LowerOptions<Target extends TargetLanguage = TargetLanguage> {
  readonly target: Target;
  /** False forbids hardware blending. */
  readonly native?: boolean;
  /** The device's WebGPU features or WebGL extensions. With none, the output needs none. */
  readonly features?: Iterable<string>;
  /** How the shader reads the destination: a copy in a texture, or else by GLSL's or SPIR-V's own means. */
  readonly destination?: "texture" | "framebuffer-fetch" | "input-attachment";
  /** The default is `triangle-list`. */
  readonly topology?: GPUPrimitiveTopology;
  readonly sampleCount?: number;
  /** "resolved" blends against a resolved copy of a multisampled target, which is inexact on edge pixels. */
  readonly multisample?: "exact" | "resolved";
  /** Matters for sized points in WGSL. By default each attribute has a packed 32-bit buffer of its own. */
  readonly buffers?: readonly (GPUVertexBufferLayout | null | undefined)[];
  /** Says that the draw is indexed. Matters for sized points in WGSL. */
  readonly indexFormat?: GPUIndexFormat;
  /** Writes the state's numbers into the code, so that each set of them is a variant of its own. */
  readonly bake?: boolean;
  /** Gives the source API's row order in memory, instead of an upright picture on a canvas. */
  readonly flipY?: boolean;
  /** The output of a WGSL vertex shader that holds a point's size. */
  readonly pointSizeOutput?: string;
  readonly bindings?: BindingPlacement;
}

export type Size = readonly [number, number] | { readonly width: number; readonly height: number };

/** What a draw's added uniforms depend on, besides the state. Either size stands in for the other. */
export interface DrawInfo {
  /** In pixels. Only its size matters. */
  readonly viewport?: Size | readonly [number, number, number, number];
  readonly targetSize?: Size;
  /** For pulled vertices: what to add to each index. */
  readonly baseVertex?: number;
  /** For pulled vertices: by vertex buffer slot, the byte in its storage binding at which the buffer starts. */
  readonly bufferOffsets?: readonly number[];
}

/** What a caller without our runtime must change about the draw. */
export interface DrawChanges {
  /** The topology to draw with. */
  readonly topology: GPUPrimitiveTopology;
  /**
   * 6 where points become quads, and otherwise 1. Multiply the vertex (or index) count and first by it. A draw of
   * quads is never indexed: the shader pulls indices and vertices from the storage buffers in `bindings`.
   */
  readonly verticesPerVertex: number;
  /** The vertex buffer layouts that are left for the pipeline, where vertices are pulled. Others are `null`. */
  readonly buffers?: readonly (GPUVertexBufferLayout | null)[];
  /**
   * Set where the target's provoking vertex is not the source's. Break the draw into single primitives as the
   * source's API does, with the provoking vertex where it has it, and give each one's corners in this order.
   */
  readonly indexOrder?: readonly number[];
  /** Whether the pipeline's `frontFace` must be the opposite one. */
  readonly swapFrontFace: boolean;
  /** "none" where nothing may be culled. */
  readonly cullMode?: "none";
  /** Whether the first row in memory is the top of the picture. Viewports and scissors count rows in memory. */
  readonly firstRowIsTop: boolean;
  /** Whether to switch on the hardware's alpha to coverage. */
  readonly alphaToCoverage: boolean;
  /** How many clip distances the vertex stage writes. WebGL2 must enable each. */
  readonly clipDistances: number;
  /** True where the shader reads a copy of a target: the draw is then exact only if no primitives overlap. */
  readonly overlapNeedsCare: boolean;
}

/** What the user's shaders declare. It is the same for every target. */
export interface Reflection {
  readonly attributes: readonly Attribute[];
  readonly varyings: readonly Varying[];
  readonly outputs: readonly Output[];
  /** Every value in a uniform buffer, down to scalars, vectors, matrices and arrays of them. */
  readonly uniforms: readonly Uniform[];
  /** The resources that the code uses. */
  readonly bindings: readonly Binding[];
}

type CodeOf<Target extends TargetLanguage> = StageCode<Target extends "spirv" ? Uint32Array : string>;

/** A program with some state compiled in. Its reflection includes what lowering added. */
export interface Variant<
  Target extends TargetLanguage = TargetLanguage,
  Stages extends Stage = Stage,
> extends Reflection {
  readonly vertex: "vertex" extends Stages ? CodeOf<Target> : undefined;
  readonly fragment: "fragment" extends Stages ? CodeOf<Target> : undefined;
  /** What is left for the hardware. */
  readonly targets: (GPUColorTargetState | null)[];
  readonly draw: DrawChanges;
  /** What was lowered, what was left to hardware, and why. */
  readonly decisions: readonly Decision[];
  /** The size in bytes of the uniform block that lowering added, or 0 if it added none. */
  readonly uniformSize: number;
  /** Fills that block. `state` may differ from the lowered one in its numbers only. */
  writeUniforms(buffer: ArrayBufferLike | ArrayBufferView, state: State, draw?: DrawInfo): void;
}

/** A pair of shaders, read once. */
export interface Program<Stages extends Stage = Stage> extends Reflection {
  /** The same state and options give the same variant again, whatever the state's numbers. */
  lower<Target extends TargetLanguage, WithPasses extends State>(
    state: WithPasses,
    options: LowerOptions<Target>,
  ): Variant<Target, Stages>;
  /**
   * The program to draw with. An absent vertex stage becomes `ftransform()` with colours and texture coordinates
   * passed on, and an absent fragment stage writes `gl_Color`. With both stages, this is the program itself.
   */
  complete(): Program;
  /** Memory for the shaders' uniform buffers, holding their initial values. */
  createUniforms(): UniformValues;
}
