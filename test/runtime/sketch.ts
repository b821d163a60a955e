import type { State, Target, UniformValue } from "../../src/index.ts";
import type { Glyph, Raster } from "../../src/draw/bitmap.ts";
import type { OverlapHint } from "../../src/draw/overlap/hints.ts";
import type { Topology } from "../../src/draw/primitives.ts";

/** Among a call's arguments, each of these stands for a new object of the back end's own. */
export type Resource =
  | { indices: number[]; format: "uint8" | "uint16" | "uint32" }
  | { vertices: number[] }
  | { vertexShorts: number[] }
  | { uniforms: number[] }
  /** One row of `rgba8unorm` pixels. */
  | { texture: number[][] }
  | { sampler: "clamp-to-edge" | "repeat" };

/** A method of a pass, and its arguments. */
export type Call = [name: string, ...args: unknown[]];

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
  uniforms?: Record<string, UniformValue>;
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
  /** Makes the program from what the Vite plugin lowered, or with only the GLSL reader and this writer. */
  lowered?: object[];
  pair?: "wgsl" | "glsl";
  /** Other fields of the pipeline's descriptor. */
  pipeline?: object;
  /** Instead of geometry. */
  bitmap?: { glyphs: Glyph[]; raster: Raster };
  /** Instead of one draw of all the geometry. */
  calls?: Call[];
  /** Overwrites the state, and the calls' arguments, as soon as the runtime has been given each. */
  spoilsArguments?: boolean;
}

/** One pass. Its targets are the attachments of the first stroke's state, with depth cleared to 1 and stencil to 0. */
export interface Sketch {
  size: [number, number];
  /** From 0 to 1. The default is transparent black. */
  clear?: [number, number, number, number];
  /** Instead of `clear`: the stored bytes of each pixel, in the order of memory. */
  backdrop?: number[][];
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

/** A line of text for each row: `.` for no red, and otherwise its value in hexadecimal. */
export const asText = (picture: Picture) =>
  picture.map((row) => row.map(([red]) => (red === 0 ? "." : Math.round(red / 17).toString(16))).join(""));

/** The colour that `asText` shows as this digit. */
export const red = (level: number) => [level / 15, 0, 0, 1];

export const plain: State = { targets: [{ format: "rgba8unorm" }] };
export const xor: State = { ...plain, logicOp: "xor" };
export const blended = (blend: Target["blend"]): State => ({ targets: [{ format: "rgba8unorm", blend }] });

/** Takes positions in the pixels of a viewport of `size`, with depth from 0 to 1. */
export const pixelShaders = {
  vertex: `#version 330
    uniform vec2 size = vec2(8.0);
    uniform float pointSize = 1.0;
    uniform vec2 instanceStep;
    in vec3 position;
    in vec2 shift;
    in vec4 color;
    flat out vec4 paint;
    void main() {
      vec2 pixel = position.xy + shift + instanceStep * float(gl_InstanceID);
      gl_Position = vec4(2.0 * pixel / size - 1.0, 2.0 * position.z - 1.0, 1.0);
      gl_PointSize = pointSize;
      paint = color;
    }`,
  fragment: `#version 330
    flat in vec4 paint;
    layout(location = 0) out vec4 first;
    layout(location = 1) out vec4 second;
    void main() {
      first = paint;
      second = paint.gbra;
    }`,
};

/** A stroke by `pixelShaders`, for a target of 8 by 8. */
export const inPixels = ({ uniforms, ...stroke }: Partial<Stroke>): Stroke => ({
  ...pixelShaders,
  state: plain,
  uniforms: { size: [8, 8], pointSize: 1, instanceStep: [0, 0], ...uniforms },
  ...stroke,
});

/** The corners of a box's two triangles. */
export const boxCorners = ([x, y, width, height, z]: number[]) => rectangle(x, y, x + width, y + height, z);

/** Boxes of one colour, each as x, y, width, height and perhaps depth. */
export const boxes = (sides: number[][], color: number[], more: Partial<Stroke> = {}) =>
  inPixels({ attributes: { position: sides.flatMap(boxCorners) }, constants: { color }, ...more });
