// The values of OpenGL's enums, by the argument that takes them. A test checks each against the Khronos headers.

export const glFactors = {
  ZERO: 0,
  ONE: 1,
  SRC_COLOR: 0x0300,
  ONE_MINUS_SRC_COLOR: 0x0301,
  SRC_ALPHA: 0x0302,
  ONE_MINUS_SRC_ALPHA: 0x0303,
  DST_ALPHA: 0x0304,
  ONE_MINUS_DST_ALPHA: 0x0305,
  DST_COLOR: 0x0306,
  ONE_MINUS_DST_COLOR: 0x0307,
  SRC_ALPHA_SATURATE: 0x0308,
  CONSTANT_COLOR: 0x8001,
  ONE_MINUS_CONSTANT_COLOR: 0x8002,
  CONSTANT_ALPHA: 0x8003,
  ONE_MINUS_CONSTANT_ALPHA: 0x8004,
  SRC1_COLOR: 0x88f9,
  ONE_MINUS_SRC1_COLOR: 0x88fa,
  SRC1_ALPHA: 0x8589,
  ONE_MINUS_SRC1_ALPHA: 0x88fb,
} as const;

export const glOperations = {
  FUNC_ADD: 0x8006,
  FUNC_SUBTRACT: 0x800a,
  FUNC_REVERSE_SUBTRACT: 0x800b,
  MIN: 0x8007,
  MAX: 0x8008,
} as const;

export const glModes = {
  MULTIPLY_KHR: 0x9294,
  SCREEN_KHR: 0x9295,
  OVERLAY_KHR: 0x9296,
  DARKEN_KHR: 0x9297,
  LIGHTEN_KHR: 0x9298,
  COLORDODGE_KHR: 0x9299,
  COLORBURN_KHR: 0x929a,
  HARDLIGHT_KHR: 0x929b,
  SOFTLIGHT_KHR: 0x929c,
  DIFFERENCE_KHR: 0x929e,
  EXCLUSION_KHR: 0x92a0,
  HSL_HUE_KHR: 0x92ad,
  HSL_SATURATION_KHR: 0x92ae,
  HSL_COLOR_KHR: 0x92af,
  HSL_LUMINOSITY_KHR: 0x92b0,
  MULTIPLY_NV: 0x9294,
  SCREEN_NV: 0x9295,
  OVERLAY_NV: 0x9296,
  DARKEN_NV: 0x9297,
  LIGHTEN_NV: 0x9298,
  COLORDODGE_NV: 0x9299,
  COLORBURN_NV: 0x929a,
  HARDLIGHT_NV: 0x929b,
  SOFTLIGHT_NV: 0x929c,
  DIFFERENCE_NV: 0x929e,
  EXCLUSION_NV: 0x92a0,
  HSL_HUE_NV: 0x92ad,
  HSL_SATURATION_NV: 0x92ae,
  HSL_COLOR_NV: 0x92af,
  HSL_LUMINOSITY_NV: 0x92b0,
  ZERO: 0,
  INVERT: 0x150a,
  SRC_NV: 0x9286,
  DST_NV: 0x9287,
  SRC_OVER_NV: 0x9288,
  DST_OVER_NV: 0x9289,
  SRC_IN_NV: 0x928a,
  DST_IN_NV: 0x928b,
  SRC_OUT_NV: 0x928c,
  DST_OUT_NV: 0x928d,
  SRC_ATOP_NV: 0x928e,
  DST_ATOP_NV: 0x928f,
  XOR_NV: 0x1506,
  INVERT_RGB_NV: 0x92a3,
  LINEARDODGE_NV: 0x92a4,
  LINEARBURN_NV: 0x92a5,
  VIVIDLIGHT_NV: 0x92a6,
  LINEARLIGHT_NV: 0x92a7,
  PINLIGHT_NV: 0x92a8,
  HARDMIX_NV: 0x92a9,
  PLUS_NV: 0x9291,
  PLUS_CLAMPED_NV: 0x92b1,
  PLUS_CLAMPED_ALPHA_NV: 0x92b2,
  PLUS_DARKER_NV: 0x9292,
  MINUS_NV: 0x929f,
  MINUS_CLAMPED_NV: 0x92b3,
  CONTRAST_NV: 0x92a1,
  INVERT_OVG_NV: 0x92b4,
  RED_NV: 0x1903,
  GREEN_NV: 0x1904,
  BLUE_NV: 0x1905,
} as const;

export const glOverlaps = { UNCORRELATED_NV: 0x9282, DISJOINT_NV: 0x9283, CONJOINT_NV: 0x9284 } as const;

export const glLogicOps = {
  CLEAR: 0x1500,
  AND: 0x1501,
  AND_REVERSE: 0x1502,
  COPY: 0x1503,
  AND_INVERTED: 0x1504,
  NOOP: 0x1505,
  XOR: 0x1506,
  OR: 0x1507,
  NOR: 0x1508,
  EQUIV: 0x1509,
  INVERT: 0x150a,
  OR_REVERSE: 0x150b,
  COPY_INVERTED: 0x150c,
  OR_INVERTED: 0x150d,
  NAND: 0x150e,
  SET: 0x150f,
} as const;

export const glCompares = {
  NEVER: 0x0200,
  LESS: 0x0201,
  EQUAL: 0x0202,
  LEQUAL: 0x0203,
  GREATER: 0x0204,
  NOTEQUAL: 0x0205,
  GEQUAL: 0x0206,
  ALWAYS: 0x0207,
} as const;

export const glPlanes = {
  CLIP_PLANE0: 0x3000,
  CLIP_PLANE1: 0x3001,
  CLIP_PLANE2: 0x3002,
  CLIP_PLANE3: 0x3003,
  CLIP_PLANE4: 0x3004,
  CLIP_PLANE5: 0x3005,
  CLIP_DISTANCE0: 0x3000,
  CLIP_DISTANCE1: 0x3001,
  CLIP_DISTANCE2: 0x3002,
  CLIP_DISTANCE3: 0x3003,
  CLIP_DISTANCE4: 0x3004,
  CLIP_DISTANCE5: 0x3005,
  CLIP_DISTANCE6: 0x3006,
  CLIP_DISTANCE7: 0x3007,
} as const;

export const glCapabilities = {
  BLEND: 0x0be2,
  COLOR_LOGIC_OP: 0x0bf2,
  ALPHA_TEST: 0x0bc0,
  SAMPLE_ALPHA_TO_COVERAGE: 0x809e,
  SAMPLE_ALPHA_TO_ONE: 0x809f,
  POLYGON_STIPPLE: 0x0b42,
  VERTEX_PROGRAM_TWO_SIDE: 0x8643,
  VERTEX_PROGRAM_POINT_SIZE: 0x8642,
  PROGRAM_POINT_SIZE: 0x8642,
  BLEND_ADVANCED_COHERENT_KHR: 0x9285,
  BLEND_ADVANCED_COHERENT_NV: 0x9285,
  LINE_SMOOTH: 0x0b20,
  LINE_STIPPLE: 0x0b24,
  POINT_SMOOTH: 0x0b10,
  POINT_SPRITE: 0x8861,
  POLYGON_SMOOTH: 0x0b41,
  POLYGON_OFFSET_POINT: 0x2a01,
  POLYGON_OFFSET_LINE: 0x2a02,
  FOG: 0x0b60,
} as const;

export const glShadeModels = { FLAT: 0x1d00, SMOOTH: 0x1d01 } as const;

export const glBlendParameters = { BLEND_PREMULTIPLIED_SRC_NV: 0x9280, BLEND_OVERLAP_NV: 0x9281 } as const;

export const glPointParameters = {
  POINT_SIZE_MIN: 0x8126,
  POINT_SIZE_MAX: 0x8127,
  POINT_SPRITE_COORD_ORIGIN: 0x8ca0,
} as const;

export const glPointOrigins = { LOWER_LEFT: 0x8ca1, UPPER_LEFT: 0x8ca2 } as const;

export const glFaces = { FRONT: 0x0404, BACK: 0x0405, FRONT_AND_BACK: 0x0408 } as const;

export const glPolygonModes = { POINT: 0x1b00, LINE: 0x1b01, FILL: 0x1b02 } as const;

export const glFogParameters = {
  FOG_DENSITY: 0x0b62,
  FOG_START: 0x0b63,
  FOG_END: 0x0b64,
  FOG_MODE: 0x0b65,
  FOG_COLOR: 0x0b66,
} as const;

export const glFogModes = { EXP: 0x0800, EXP2: 0x0801, LINEAR: 0x2601 } as const;

export const glLightModels = { LIGHT_MODEL_TWO_SIDE: 0x0b52 } as const;

export const glEnums = {
  FALSE: 0,
  TRUE: 1,
  ...glFactors,
  ...glOperations,
  ...glModes,
  ...glOverlaps,
  ...glLogicOps,
  ...glCompares,
  ...glPlanes,
  ...glCapabilities,
  ...glShadeModels,
  ...glBlendParameters,
  ...glPointParameters,
  ...glLightModels,
  ...glPointOrigins,
  ...glFaces,
  ...glPolygonModes,
  ...glFogParameters,
  ...glFogModes,
} as const;
