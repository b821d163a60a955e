import type { State } from "../../src/index.ts";

/** Stored values in RGBA order, with only the format's channels. */
export type Pixel = number[];

export interface PixelGroup {
  format: string;
  tolerance: { absolute: number; relative: number };
  src: number[][];
  src1?: number[][];
  dst: Pixel[];
  cases: { state: State; expected?: (Pixel | null)[] }[];
}

export interface SceneDraw {
  vertex?: string;
  fragment: string;
  state: State;
  topology?: GPUPrimitiveTopology;
  indices?: number[];
  instances?: number;
  attributes?: Record<string, { size: number; data: number[] }>;
  frontFace?: GPUFrontFace;
  depth?: { compare: GPUCompareFunction; write: boolean };
  textures?: Record<string, { width: number; height: number; data: number[] }>;
  bitmap?: {
    width: number;
    height: number;
    /** Base64. */
    bits: string;
    alignment: 1 | 2 | 4 | 8;
    lsbFirst: boolean;
    position: [number, number];
    origin: [number, number];
    color: number[];
  };
}

export interface Scene {
  name: string;
  tolerance: number;
  ignore: number[];
  draws: SceneDraw[];
}

/** RGBA8, top row first. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Draws recordings through one API. `<api>.ts` in this folder exports an `open` that makes it. */
export interface Backend {
  /** The stored pixels that each case leaves, as many as `src` has. */
  drawPixels(group: PixelGroup): Promise<Pixel[][]>;
  /** Each target's bytes afterwards, laid out like the backdrop's. */
  drawScene?(scene: Scene, backdrop: Image): Promise<Uint8Array[]>;
  close(): Promise<void>;
}

export const apis = ["webgpu", "webgpu-compatibility", "webgl2", "vulkan"] as const;
export type Api = (typeof apis)[number];

export async function openBackend(api: Api, options: { native: boolean }): Promise<Backend> {
  const { open } = await import(`./${api}.ts`);
  return open(options);
}
