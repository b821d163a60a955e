import type { Binding } from "../../index.ts";
import type { OverlapHint, Rect } from "../../draw/overlap/hints.ts";
import type { IndexArray } from "../../draw/primitives.ts";
import type { IndexFormat } from "./api.ts";
import type { BufferRange } from "./arena.ts";
import type { GroupInfo } from "./layouts.ts";
import { TRANSPARENT_BLACK, type Color, type Selection } from "./selection.ts";
import type { Shading } from "./shading.ts";

// What a render pass records. It is encoded at submission, when its indices and its splits are known.

export interface BoundGroup {
  readonly handle: GPUBindGroup;
  readonly offsets?: readonly number[];
  readonly info?: GroupInfo;
  /** The resources that have been set by name since the group was bound. */
  readonly replaced?: readonly Binding[];
}

export interface IndexRange extends BufferRange {
  readonly format: IndexFormat;
  /** The contents, if the runtime made them. */
  readonly values?: IndexArray;
}

export type Viewport = readonly [x: number, y: number, width: number, height: number, near: number, far: number];

/** All that the pass's setters have set. Draws share one until something changes. */
export interface Setup {
  /** One of these two is the pipeline. */
  selection: Selection | undefined;
  plainPipeline: GPURenderPipeline | undefined;
  groups: readonly (BoundGroup | undefined)[];
  vertexBuffers: readonly (BufferRange | undefined)[];
  viewport: Viewport | undefined;
  scissor: Rect | undefined;
  stencilReference: number;
  blendConstant: Color;
  named: ReadonlyMap<string, GPUBindingResource>;
  constants: ReadonlyMap<string, readonly number[]>;
}

export const initialSetup: Readonly<Setup> = {
  selection: undefined,
  plainPipeline: undefined,
  groups: [],
  vertexBuffers: [],
  viewport: undefined,
  scissor: undefined,
  stencilReference: 0,
  blendConstant: TRANSPARENT_BLACK,
  named: new Map(),
  constants: new Map(),
};

/** The key in `named` of the sampler that goes with a texture. No shader's name has a space. */
export const samplerKey = (texture: string): string => `${texture} sampler`;

export interface Draw {
  readonly setup: Readonly<Setup>;
  /** Absent with a plain pipeline. */
  readonly shading: Shading | undefined;
  /** The program's uniform buffers as they were. */
  readonly uniforms: readonly BufferRange[];
  readonly indices: IndexRange | undefined;
  /** These two count indices if there are some, and otherwise vertices. */
  readonly count: number;
  readonly first: number;
  readonly instances: number;
  readonly firstInstance: number;
  readonly baseVertex: number;
  /** Where the five numbers above are, for an indirect draw. */
  readonly indirect: BufferRange | undefined;
  readonly hint: OverlapHint | undefined;
}

export interface LoweredDraw extends Draw {
  readonly shading: Shading;
}

export const readsDestination = (draw: Draw): draw is LoweredDraw =>
  draw.shading !== undefined && draw.shading.destinations.length > 0;

/** Any other call on the pass. Draws are never moved across it. */
export interface Call {
  call(pass: GPURenderPassEncoder): void;
  /** Bundles leave no pipeline, group or buffer bound. */
  readonly unbinds?: boolean;
  /** The debug groups that are open after it, if it changes them. */
  readonly debugGroups?: readonly string[];
}

export type Command = Draw | Call;

export const isCall = (command: Command): command is Call => "call" in command;

/** The key in `named` of the texture that the bitmap pass reads when the runtime supplies it. */
export const BITMAP_KEY = "glyph atlas";
