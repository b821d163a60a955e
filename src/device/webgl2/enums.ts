// WebGL's enum for each of WebGPU's words.

import type { DeviceTopology } from "../device.ts";

export const modes: Readonly<Record<DeviceTopology, GLenum>> = {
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

export const addressModes = { repeat: 0x2901, "clamp-to-edge": 0x812f, "mirror-repeat": 0x8370 };

export const indexFormats = {
  uint8: { type: 0x1401, bytes: 1 },
  uint16: { type: 0x1403, bytes: 2 },
  uint32: { type: 0x1405, bytes: 4 },
};

export interface VertexFormat {
  readonly size: number;
  readonly type: GLenum;
  /** The bytes in a component. Offsets and strides must be multiples of it. */
  readonly alignment: number;
  readonly kind: "float" | "normalized" | "i32" | "u32";
}

// prettier-ignore
const components: Readonly<Record<string, readonly [GLenum, number, VertexFormat["kind"]]>> = {
  sint8:  [0x1400, 1, "i32"], snorm8:  [0x1400, 1, "normalized"],
  uint8:  [0x1401, 1, "u32"], unorm8:  [0x1401, 1, "normalized"],
  sint16: [0x1402, 2, "i32"], snorm16: [0x1402, 2, "normalized"],
  uint16: [0x1403, 2, "u32"], unorm16: [0x1403, 2, "normalized"],
  sint32: [0x1404, 4, "i32"], float16: [0x140b, 2, "float"],
  uint32: [0x1405, 4, "u32"], float32: [0x1406, 4, "float"],
};

/** WebGPU's, apart from `unorm8x4-bgra`, and with three components of every type. */
export const vertexFormats: Record<string, VertexFormat> = {
  "unorm10-10-10-2": { size: 4, type: 0x8368, alignment: 4, kind: "normalized" },
};
for (const [name, [type, alignment, kind]] of Object.entries(components)) {
  for (const size of [1, 2, 3, 4]) vertexFormats[size > 1 ? `${name}x${size}` : name] = { size, type, alignment, kind };
}

/** The enums of extensions that TypeScript does not know. */
export const EXT = {
  CLIP_DISTANCE0: 0x3000,
  CLIP_ORIGIN: 0x935c,
  CLIP_DEPTH_MODE: 0x935d,
  LOWER_LEFT: 0x8ca1,
  NEGATIVE_ONE_TO_ONE: 0x935e,
  DEPTH_CLAMP: 0x864f,
  PROVOKING_VERTEX: 0x8e4f,
  LAST_VERTEX_CONVENTION: 0x8e4e,
  COMPLETION_STATUS: 0x91b1,
  TEXTURE_MAX_ANISOTROPY: 0x84fe,
  MAX_TEXTURE_MAX_ANISOTROPY: 0x84ff,
} as const;
