import type { Attribute } from "../../index.ts";
import type { OverlapHint, Rect } from "../../draw/overlap/hints.ts";
import type { IndexArray, Topology } from "../../draw/primitives.ts";
import type { IndexFormat } from "./enums.ts";
import type { FixedFunction } from "./fixed-function.ts";
import type { GlslVariant } from "./programs.ts";
import type { Feed } from "./vertex-layout.ts";

// What a pass records. Each part is immutable, and is shared by consecutive draws until the caller changes it.

export type Vector4 = readonly [number, number, number, number];

export interface BufferAt {
  readonly buffer: WebGLBuffer;
  readonly offset: number;
}

export type IndexSource = (BufferAt & { readonly format: IndexFormat }) | IndexArray;

export interface Viewport {
  readonly rect: Rect;
  readonly depthRange: readonly [number, number];
}

/** Everything but the uniform buffers and the range of vertices. */
export interface Setup {
  readonly variant: GlslVariant;
  readonly topology: Topology;
  readonly fixed: FixedFunction;
  readonly viewport: Viewport;
  /** The pixels inside the target, the viewport and the scissor rectangle. */
  readonly clip: Rect;
  readonly stencilReference: number;
  readonly blendConstant: Vector4;
  /** The targets whose copies the shader reads. */
  readonly reads: readonly number[];
  /** One for each texture unit. A number is the copy of that target. */
  readonly textures: readonly { readonly texture: WebGLTexture | number; readonly sampler: WebGLSampler | null }[];
  readonly attributes: readonly AttributeSource[];
}

export type AttributeSource =
  | { readonly attribute: Attribute; readonly feed: Feed; readonly from: BufferAt }
  | { readonly attribute: Attribute; readonly feed?: undefined; readonly value: Vector4 };

export interface Draw {
  readonly setup: Setup;
  /** One for each uniform block. */
  readonly blocks: readonly BufferAt[];
  readonly hint: OverlapHint;
  readonly indices: IndexSource | undefined;
  /** These count indices where there are some, and otherwise vertices. */
  readonly first: number;
  readonly count: number;
  readonly baseVertex: number;
  readonly firstInstance: number;
  readonly instanceCount: number;
}
