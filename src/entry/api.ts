// What a caller asks of a variant, and what the variant asks of the draw in return.
import type { Slot, TargetLanguage } from "../ir/module.ts";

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
  /** The pipeline's. They matter under a polygon mode and for smooth polygons, where the shader culls. */
  readonly cullMode?: GPUCullMode;
  readonly frontFace?: GPUFrontFace;
  /** Draws points as quads on every target, so that they can be larger than the device's own. */
  readonly pointsAsQuads?: boolean;
  /** False leaves out the depth that the shader writes, which WebGPU refuses where there is no depth buffer. */
  readonly hasDepth?: boolean;
  /** Matters where vertices are pulled. By default each attribute has a packed 32-bit buffer of its own. */
  readonly buffers?: readonly (GPUVertexBufferLayout | null | undefined)[];
  /** Says that the draw is indexed. Matters where vertices are pulled. */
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
  /** For expanded lines and polygons: the first vertex, or index, that the draw would have had. */
  readonly first?: number;
  /** For expanded polygons: the slope scale and the constant of the pipeline's depth bias, which filled faces get. */
  readonly depthBias?: readonly [number, number];
  /** For expanded polygons: one unit of offset, as a share of the viewport's depth range. The default is 2⁻²³. */
  readonly depthUnit?: number;
}

/** What a caller without our runtime must change about the draw. */
export interface DrawChanges {
  /** The topology to draw with. */
  readonly topology: GPUPrimitiveTopology;
  /**
   * How many vertices are drawn for each of the caller's: 6 where points become quads. For points, multiply the vertex
   * (or index) count and first by it. Such a draw is never indexed: the shader pulls indices and vertices from `bindings`.
   */
  readonly verticesPerVertex: number;
  /**
   * Set where lines or polygons are expanded. Draw this many vertices for each line or triangle, from vertex 0 and with
   * no indices, and give the real first vertex or index to `writeUniforms`. The pipeline must have no depth bias.
   */
  readonly verticesPerPrimitive?: number;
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

type Defaulted =
  | "native"
  | "destination"
  | "topology"
  | "sampleCount"
  | "multisample"
  | "bake"
  | "flipY"
  | "cullMode"
  | "frontFace"
  | "pointsAsQuads";

/** The options of `lower`, with their defaults, in one form and order. */
export interface Settings extends Omit<LowerOptions, Defaulted>, Required<Pick<LowerOptions, Defaulted>> {
  readonly features: readonly string[];
}
