import type { GlName } from "../../src/ir/module.ts";
import type { DrawChanges } from "../../src/entry/api.ts";
import type { Attribute, Binding } from "../../src/reflect/reflection.ts";

export type Numbers = Uint8Array | Uint16Array | Float32Array | Uint32Array | Int32Array;

/** The formats that both hosts take, each with the array that holds its texels. */
export const arrayTypes = {
  rgba8unorm: Uint8Array,
  "rgba8unorm-srgb": Uint8Array,
  rgba32float: Float32Array,
  rgba32uint: Uint32Array,
  rgba32sint: Int32Array,
  depth16unorm: Uint16Array,
};

export type HostFormat = keyof typeof arrayTypes;

/** A texture and how to sample it. Its dimension is the one that the shader declares. */
export interface Texture<Data = ArrayLike<number>> {
  width: number;
  height: number;
  /** Array layers, cube faces or 3D slices. */
  layers?: number;
  /** The default is `rgba8unorm`. */
  format?: HostFormat;
  /** Stored values, with the first row at t = 0. */
  data: Data;
  /** The levels after the first. */
  mipmaps?: Data[];
  /** The default is nearest, clamped to the edge. */
  sampler?: GPUSamplerDescriptor;
}

export type JobTexture = Texture<Numbers> & { format: HostFormat };

export interface JobStage<Code> {
  code: Code;
  entryPoint: string;
  glNames?: readonly GlName[];
}

/** One draw of a lowered program, as plain data that can be sent to a page. It is never indexed. */
export interface Job<Code = string> {
  vertex: JobStage<Code>;
  fragment: JobStage<Code>;
  width: number;
  height: number;
  /** With their first contents, in the host's row order. */
  targets: ({ state: GPUColorTargetState; format: HostFormat; data: Numbers } | null)[];
  blendConstant: readonly number[];
  draw: DrawChanges;
  vertexCount: number;
  instanceCount: number;
  /** Packed, with each attribute's own number of components. */
  attributes: (Attribute & { data: Numbers })[];
  /** A buffer has `bytes`. A texture and a sampler have `texture`. */
  resources: (Binding & { bytes?: Uint8Array; texture?: JobTexture })[];
}

/** The size of a texture's level. Only a 3D texture's layers shrink. */
export function levelSize({ width, height, layers = 1 }: Texture, level: number, is3d: boolean) {
  const shrink = (size: number) => Math.max(1, size >> level);
  return [shrink(width), shrink(height), is3d ? shrink(layers) : layers];
}
