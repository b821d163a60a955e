import type { State } from "../../src/index.ts";
import type { Glyph, Raster } from "../../src/draw/bitmap.ts";
import type { OverlapHint } from "../../src/draw/overlap/hints.ts";
import type { Topology } from "../../src/draw/primitives.ts";

/** One draw, as JSON that either runtime can follow. */
export interface Stroke {
  vertex?: string;
  fragment?: string;
  state: State;
  topology?: Topology;
  /** Floats, each with a buffer of its own. */
  attributes?: Record<string, number[][]>;
  /** Those of them that step with the instance. */
  perInstance?: string[];
  constants?: Record<string, number[]>;
  indices?: number[];
  indexFormat?: "uint8" | "uint16" | "uint32";
  instances?: number;
  frontFace?: GPUFrontFace;
  cullMode?: GPUCullMode;
  flipY?: boolean;
  depthStencil?: Omit<GPUDepthStencilState, "format">;
  stencilReference?: number;
  viewport?: [number, number, number, number];
  hint?: OverlapHint;
  /** Instead of geometry. */
  bitmap?: { glyphs: Glyph[]; raster: Raster };
}

/** One pass. Its targets are the attachments of the first stroke's state, with depth cleared to 1 and stencil to 0. */
export interface Sketch {
  size: [number, number];
  /** From 0 to 1. The default is transparent black. */
  clear?: [number, number, number, number];
  sampleCount?: 4;
  strokes: Stroke[];
}

/** The stored bytes of each pixel of target 0, resolved, in rows from the top of the upright picture. */
export type Picture = number[][][];

/** The corners of two anticlockwise triangles, in clip space. */
export function rectangle(left = -1, bottom = -1, right = 1, top = 1, z = 0): number[][] {
  return [0, 1, 3, 0, 3, 2].map((corner) => [corner & 1 ? right : left, corner & 2 ? top : bottom, z]);
}

export const colorShaders = {
  vertex: `#version 120
    void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; }`,
  fragment: `#version 120
    void main() { gl_FragColor = gl_Color; }`,
};

/** Triangles of one colour. */
export function fill(color: number[], state: State, corners = rectangle()): Stroke {
  return { ...colorShaders, state, attributes: { gl_Vertex: corners }, constants: { gl_Color: color } };
}
