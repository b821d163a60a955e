// The public types that describe what a program or a variant declares.
import type { Slot, Stage } from "../ir/module.ts";

export type ScalarName = "bool" | "i32" | "u32" | "f32" | "f16";

interface Crossing {
  readonly name: string;
  /** As WGSL spells it, such as `vec3<f32>`. */
  readonly type: string;
  readonly scalar: ScalarName;
  readonly components: number;
  readonly location: number;
}

/** A matrix or array takes one for each column or element, named `m[0]`, `m[1]` and so on. */
export interface Attribute extends Crossing {
  readonly added: boolean;
  /** What OpenGL gives when no array feeds it: (0, 0, 0, 1), but white for `gl_Color` and +z for `gl_Normal`. */
  readonly initial: readonly number[];
}

export interface Varying extends Crossing {
  /** The first component that it takes. Varyings share a location only when there are too many. */
  readonly component: number;
  readonly interpolation: "perspective" | "linear" | "flat";
  readonly added: boolean;
}

export interface Output extends Crossing {
  /** 1 for the second source of dual-source blending. */
  readonly index: number;
}

export interface Uniform extends Slot {
  /** As the source would refer to it: `scale`, `lights[1].color`, `Block.member`. An array of values has no index. */
  readonly name: string;
  readonly type: string;
  readonly scalar: ScalarName;
  readonly rows: number;
  readonly columns: number;
  /** 1 for a value that is no array. */
  readonly length: number;
  /** In bytes, from the start of the buffer. */
  readonly offset: number;
  readonly arrayStride: number;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
  readonly added: boolean;
  /** Its initialiser, or OpenGL's default for a built-in one, with matrices by columns. */
  readonly initial?: readonly number[];
}

export type BindingKind =
  "uniform-buffer" | "storage-buffer" | "texture" | "storage-texture" | "sampler" | "input-attachment";

/** What a caller binds to a resource that lowering added. */
export type BindingRole =
  /** The bytes from `writeUniforms`. */
  | "uniforms"
  /** A copy of target `index`, of its whole size. */
  | "destination"
  /** Vertex buffer `index`, and the index buffer: as storage, or for GLSL as an `r32uint` texture 2048 wide. */
  | "vertex-buffer"
  | "index-buffer"
  /** A texture that a pass asked for by this name, such as `bitmap`. */
  | "texture";

export interface Binding extends Slot {
  /** GLSL's loose uniforms are one buffer, `uniforms`. A combined sampler `s` is a texture `s` and `s_sampler`. */
  readonly name: string;
  readonly kind: BindingKind;
  readonly added: boolean;
  readonly stages: readonly Stage[];
  /** Its entry in a WebGPU bind group layout. */
  readonly layout: GPUBindGroupLayoutEntry;
  /** A buffer's least size in bytes. */
  readonly size?: number;
  /** On the sampler half of a GLSL combined sampler: the name of the texture half. */
  readonly samplerOf?: string;
  /** The GLSL type of a texture that is bound as a 2D one instead, such as `sampler1D`. */
  readonly declaredAs?: string;
  readonly role?: BindingRole;
  readonly index?: number;
}

/** Arrays and matrices may be flat or nested, with matrices by columns. A struct is an object. */
export type UniformValue =
  number | boolean | ArrayLike<number> | readonly UniformValue[] | { readonly [member: string]: UniformValue };

export interface UniformBuffer extends Slot {
  readonly name: string;
  readonly data: ArrayBuffer;
  /** Grows whenever `set` writes to `data`. */
  readonly version: number;
}

export interface UniformValues {
  /** One for each uniform buffer that the code uses. */
  readonly buffers: readonly UniformBuffer[];
  /**
   * Sets a uniform, a struct, or an array from some element on, by its name in the source. A name that the shaders
   * do not declare is an error; one that they declare and do not use is passed over.
   */
  set(name: string, value: UniformValue): void;
}
