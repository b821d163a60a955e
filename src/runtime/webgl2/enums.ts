import type { Topology } from "../../draw/primitives.ts";

// WebGL's enum for each of WebGPU's words.

export const modes: Readonly<Partial<Record<Topology, GLenum>>> = {
  "point-list": 0,
  "line-list": 1,
  "line-loop": 2,
  "line-strip": 3,
  "triangle-list": 4,
  "triangle-strip": 5,
  "triangle-fan": 6,
};

export const comparisons = {
  never: 0x200,
  less: 0x201,
  equal: 0x202,
  "less-equal": 0x203,
  greater: 0x204,
  "not-equal": 0x205,
  "greater-equal": 0x206,
  always: 0x207,
};

export const stencilOperations = {
  keep: 0x1e00,
  zero: 0,
  replace: 0x1e01,
  invert: 0x150a,
  "increment-clamp": 0x1e02,
  "decrement-clamp": 0x1e03,
  "increment-wrap": 0x8507,
  "decrement-wrap": 0x8508,
};

export const blendOperations = { add: 0x8006, min: 0x8007, max: 0x8008, subtract: 0x800a, "reverse-subtract": 0x800b };

export const blendFactors = {
  zero: 0,
  one: 1,
  src: 0x300,
  "one-minus-src": 0x301,
  "src-alpha": 0x302,
  "one-minus-src-alpha": 0x303,
  "dst-alpha": 0x304,
  "one-minus-dst-alpha": 0x305,
  dst: 0x306,
  "one-minus-dst": 0x307,
  "src-alpha-saturated": 0x308,
  constant: 0x8001,
  "one-minus-constant": 0x8002,
  "constant-alpha": 0x8003,
  "one-minus-constant-alpha": 0x8004,
  src1: 0x88f9,
  "one-minus-src1": 0x88fa,
  "src1-alpha": 0x8589,
  "one-minus-src1-alpha": 0x88fb,
};

export const cullFaces = { none: 0, front: 0x404, back: 0x405 };

export const textureTargets: Readonly<Partial<Record<GPUTextureViewDimension, GLenum>>> = {
  "1d": 0xde1,
  "2d": 0xde1,
  "2d-array": 0x8c1a,
  "3d": 0x806f,
  cube: 0x8513,
};

export const indexFormats = {
  uint8: { type: 0x1401, Indices: Uint8Array },
  uint16: { type: 0x1403, Indices: Uint16Array },
  uint32: { type: 0x1405, Indices: Uint32Array },
};

export type IndexFormat = (typeof indexFormats)[keyof typeof indexFormats];
