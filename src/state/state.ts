// The public types of the state.
import type { ColorFormat } from "./formats.ts";
import type { factors, fogModes, logicOps, modes, overlaps, pointOrigins, pointShapes, polygonModes } from "./names.ts";

// Gives users WebGPU's global types, from wherever their version of TypeScript finds them without a clash.
export type {} from "#webgpu-types";

export type Vector4 = readonly [number, number, number, number];

/** Every WebGPU colour format, and five that only older APIs have. */
export type Format = GPUTextureFormat | ColorFormat;

export type Factor = (typeof factors)[number];

export interface BlendComponent {
  readonly operation?: GPUBlendOperation;
  readonly srcFactor?: Factor;
  readonly dstFactor?: Factor;
}

export interface FactorBlend {
  readonly color: BlendComponent;
  readonly alpha: BlendComponent;
}

export type Mode = (typeof modes)[number];
export type Overlap = (typeof overlaps)[number];
export type LogicOp = (typeof logicOps)[number];

/** What CSS and canvas call some of the modes. */
export type CssMode =
  | "normal"
  | "clear"
  | "copy"
  | "destination"
  | "lighter"
  | "plus-lighter"
  | `${"source" | "destination"}-${"over" | "in" | "out" | "atop"}`;

export interface AdvancedBlend {
  readonly mode: Mode | CssMode;
  readonly overlap?: Overlap;
  readonly srcPremultiplied?: boolean;
  readonly dstPremultiplied?: boolean;
}

/** The text of a function `blend(src, dst)` of premultiplied colours. One language is enough. */
export interface CustomBlend {
  readonly custom: { readonly wgsl?: string; readonly glsl?: string };
}

export type Blend = FactorBlend | AdvancedBlend | CustomBlend;

export interface Target {
  readonly format: Format;
  /** The real attachment, when the device has no such format. */
  readonly storedAs?: GPUTextureFormat;
  /** `GPUColorWrite` bits. The default is 15. */
  readonly writeMask?: number;
  readonly blend?: Blend;
}

export interface AlphaTest {
  readonly compare: GPUCompareFunction;
  readonly reference: number;
  /** Rounds both sides to this many bits, from 1 to 16, as OpenGL does to the target's alpha width. */
  readonly bits?: number;
}

/** Two vertex outputs. The fragment shader reads `front`. */
export interface ColorPair {
  readonly front: string;
  readonly back: string;
}

export interface PointSize {
  readonly min?: number;
  readonly max?: number;
}

export interface Bitmap {
  readonly channel: "r" | "a";
}

export interface LineStipple {
  /** How many pixels each bit covers, from 1 to 256. */
  readonly factor: number;
  /** 16 bits, used from the lowest. */
  readonly pattern: number;
}

export type FaceMode = (typeof polygonModes)[number];

/** How each face of a polygon is drawn. The default is "fill". */
export interface PolygonMode {
  readonly front?: FaceMode;
  readonly back?: FaceMode;
}

/** Moves the depth of polygons that are drawn as lines, or as points. Filled ones take the pipeline's depth bias. */
export interface PolygonOffset {
  readonly factor: number;
  readonly units: number;
  readonly line?: boolean;
  readonly point?: boolean;
}

/** Draws points as OpenGL does, and drops each one whose centre is outside the viewport. */
export interface PointStyle {
  /** A "square" has a whole number of pixels on each side, a "sprite" its exact size, and "smooth" is a soft disc. */
  readonly shape: (typeof pointShapes)[number];
  /** Where `gl_PointCoord` is (0, 0). The default is "upper-left". */
  readonly origin?: (typeof pointOrigins)[number];
}

export interface Fog {
  readonly mode: (typeof fogModes)[number];
  /** Red, green and blue. A fourth number is not used. The default is black. */
  readonly color?: readonly number[];
  /** The defaults are 1, 0 and 1. */
  readonly density?: number;
  readonly start?: number;
  readonly end?: number;
  /** The vertex output that holds the distance. By default `gl_FogFragCoord` if it is written, and otherwise clip w. */
  readonly coordinate?: string;
}

/** Fixed-function state, as plain JSON. docs/state.md says what each field computes. */
export interface State {
  /** Up to 8. `null` is no attachment, so that output is dropped. */
  readonly targets: readonly (Target | null)[];
  readonly blendConstant?: Vector4;
  readonly logicOp?: LogicOp;
  readonly alphaTest?: AlphaTest;
  readonly alphaToCoverage?: boolean;
  readonly alphaToOne?: boolean;
  readonly twoSidedColor?: boolean | readonly ColorPair[];
  readonly pointSize?: PointSize;
  readonly bitmap?: Bitmap;
  readonly flatShading?: boolean;
  /** Up to 8. */
  readonly clipPlanes?: readonly Vector4[];
  /** 32 rows of 32 bits, from the bottom. */
  readonly polygonStipple?: readonly number[];
  /** In pixels. The default is 1. */
  readonly lineWidth?: number;
  readonly lineStipple?: LineStipple;
  readonly lineSmooth?: boolean;
  readonly polygonMode?: PolygonMode;
  readonly polygonOffset?: PolygonOffset;
  readonly polygonSmooth?: boolean;
  /** Adds the attribute `edgeFlag`. Where it is 0, a polygon's outline lacks the edge that starts at that vertex. */
  readonly edgeFlags?: boolean;
  readonly point?: PointStyle;
  /** An object of another shape is for a pass of the caller's that is named `fog`. */
  readonly fog?: Fog | object | boolean | number | string;
}
