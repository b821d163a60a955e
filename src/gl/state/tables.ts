// OpenGL's plain state (OpenGL 2.1, section 6.2), a table for each record. Objects, images and stacks are elsewhere.
import * as shared from "../../state/gl-enums.ts";
import * as GL from "../api/enums.ts";
import { clamp } from "../api/scalars.ts";
import { invalidValue, oneOf } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { MAX_CLIP_PLANES, MAX_POINT_SIZE } from "../limits.ts";
import { transformDirection, transformPlane, transformPoint } from "./matrix.ts";
import { Dirty } from "./dirty.ts";
import {
  capability,
  choice,
  color,
  flag,
  float,
  fraction,
  integer,
  integers,
  positive,
  Table,
  vector,
  within,
  type Row,
} from "./table.ts";

const { fragmentCode, lights, parameters, passNumbers, pipeline, program, textures, vertexCode, viewport } = Dirty;
const code = vertexCode | fragmentCode;
const zeros = [0, 0, 0, 0];
const black = [0, 0, 0, 1];
const ALL_BITS = 0xffffffff;
const LARGEST_FLOAT = 3.4e38;

export const compares = Object.values<number>(shared.glCompares);
export const faces = [GL.FRONT, GL.BACK, GL.FRONT_AND_BACK];
export const blendFactors = Object.entries<number>(shared.glFactors).flatMap(([name, value]) =>
  name.includes("SRC1") ? [] : [value],
);
// prettier-ignore
export const stencilOperations = [GL.KEEP, GL.ZERO, GL.REPLACE, GL.INVERT, GL.INCR, GL.DECR, GL.INCR_WRAP, GL.DECR_WRAP];

// Positions and planes are taken to eye space by the matrix of the moment that they are set.
const eyePoint = (gl: Context, values: Float64Array): void => transformPoint(gl.matrices.modelView.top, values);
const eyeDirection = (gl: Context, values: Float64Array): void => transformDirection(gl.matrices.modelView.top, values);
export const eyePlane = (gl: Context, values: Float64Array): void =>
  transformPlane(gl.matrices.modelView.inverse, values);

export const transform = new Table({
  matrixMode: integer(GL.MATRIX_MODE, 0, GL.MODELVIEW),
  normalize: capability(GL.NORMALIZE, vertexCode),
  rescaleNormal: capability(GL.RESCALE_NORMAL, vertexCode | Dirty.modelView),
});

export const clipPlanes = Array.from(
  { length: MAX_CLIP_PLANES },
  (_, i) =>
    new Table({
      enabled: capability(GL.CLIP_PLANE0 + i, vertexCode | pipeline | passNumbers),
      equation: vector(0, parameters | passNumbers, zeros),
    }),
);

export const view = new Table({
  viewport: integers(GL.VIEWPORT, viewport, zeros),
  depthRange: color(GL.DEPTH_RANGE, viewport | parameters | pipeline, [0, 1], clamp),
});

export const scissor = new Table({
  enabled: capability(GL.SCISSOR_TEST, viewport),
  box: integers(GL.SCISSOR_BOX, viewport, zeros),
});

export const lighting = new Table({
  enabled: capability(GL.LIGHTING, code | pipeline),
  shadeModel: choice(GL.SHADE_MODEL, pipeline, GL.SMOOTH, GL.FLAT),
  colorMaterial: capability(GL.COLOR_MATERIAL, vertexCode | Dirty.material),
  colorMaterialFace: choice(GL.COLOR_MATERIAL_FACE, vertexCode | Dirty.material, GL.FRONT_AND_BACK, ...faces),
  colorMaterialMode: choice(
    GL.COLOR_MATERIAL_PARAMETER,
    vertexCode | Dirty.material,
    GL.AMBIENT_AND_DIFFUSE,
    GL.EMISSION,
    GL.AMBIENT,
    GL.DIFFUSE,
    GL.SPECULAR,
  ),
});

export const lightModel = new Table({
  ambient: color(GL.LIGHT_MODEL_AMBIENT, lights, [0.2, 0.2, 0.2, 1]),
  localViewer: flag(GL.LIGHT_MODEL_LOCAL_VIEWER, vertexCode),
  twoSide: flag(GL.LIGHT_MODEL_TWO_SIDE, vertexCode | pipeline),
  colorControl: choice(GL.LIGHT_MODEL_COLOR_CONTROL, code, GL.SINGLE_COLOR, GL.SEPARATE_SPECULAR_COLOR),
});

/** The first light starts white. Its `enabled` is named by the light itself. */
export const light = new Table({
  enabled: capability(0, vertexCode | lights),
  ambient: color(GL.AMBIENT, lights, black),
  diffuse: color(GL.DIFFUSE, lights, black),
  specular: color(GL.SPECULAR, lights | vertexCode, black),
  position: vector(GL.POSITION, lights | vertexCode, [0, 0, 1, 0], eyePoint),
  spotDirection: vector(GL.SPOT_DIRECTION, lights, [0, 0, -1], eyeDirection),
  spotExponent: float(GL.SPOT_EXPONENT, lights, 0, within(0, 128)),
  spotCutoff: float(GL.SPOT_CUTOFF, lights | vertexCode, 180, (angle) =>
    angle === 180 ? angle : within(0, 90)(angle),
  ),
  constantAttenuation: float(GL.CONSTANT_ATTENUATION, lights | vertexCode, 1, within(0)),
  linearAttenuation: float(GL.LINEAR_ATTENUATION, lights | vertexCode, 0, within(0)),
  quadraticAttenuation: float(GL.QUADRATIC_ATTENUATION, lights | vertexCode, 0, within(0)),
});

export const fog = new Table({
  enabled: capability(GL.FOG, code | pipeline),
  colorSum: capability(GL.COLOR_SUM, code),
  mode: choice(GL.FOG_MODE, pipeline | fragmentCode, GL.EXP, GL.EXP2, GL.LINEAR),
  source: choice(GL.FOG_COORD_SRC, vertexCode, GL.FRAGMENT_DEPTH, GL.FOG_COORD),
  color: color(GL.FOG_COLOR, parameters | passNumbers, zeros, clamp),
  density: float(GL.FOG_DENSITY, parameters | passNumbers, 1, within(0)),
  start: float(GL.FOG_START, parameters | passNumbers, 0),
  end: float(GL.FOG_END, parameters | passNumbers, 1),
  index: float(GL.FOG_INDEX, 0, 0),
});

export const point = new Table({
  size: float(GL.POINT_SIZE, parameters | passNumbers | vertexCode | pipeline, 1, positive),
  smooth: capability(GL.POINT_SMOOTH, pipeline),
  sprite: capability(GL.POINT_SPRITE, code | pipeline),
});

export const pointParameters = new Table({
  sizeMin: float(GL.POINT_SIZE_MIN, parameters | passNumbers | vertexCode | pipeline, 0, within(0)),
  sizeMax: float(GL.POINT_SIZE_MAX, parameters | passNumbers | vertexCode, MAX_POINT_SIZE, within(0)),
  fadeThreshold: float(GL.POINT_FADE_THRESHOLD_SIZE, parameters | code, 1, within(0)),
  attenuation: vector(GL.POINT_DISTANCE_ATTENUATION, parameters | code | pipeline | passNumbers, [1, 0, 0]),
  spriteOrigin: integer(GL.POINT_SPRITE_COORD_ORIGIN, pipeline, GL.UPPER_LEFT, (origin) =>
    origin === GL.UPPER_LEFT || origin === GL.LOWER_LEFT ? origin : invalidValue("The origin is not a left corner."),
  ),
});

export const line = new Table({
  width: float(GL.LINE_WIDTH, pipeline | passNumbers, 1, positive),
  smooth: capability(GL.LINE_SMOOTH, pipeline),
  stipple: capability(GL.LINE_STIPPLE, pipeline),
  stippleRepeat: integer(GL.LINE_STIPPLE_REPEAT, passNumbers, 1, (repeat) => clamp(repeat, 1, 256)),
  stipplePattern: integer(GL.LINE_STIPPLE_PATTERN, passNumbers, 0xffff),
});

export const polygon = new Table({
  cull: capability(GL.CULL_FACE, pipeline),
  cullFace: choice(GL.CULL_FACE_MODE, pipeline, GL.BACK, ...faces),
  frontFace: choice(GL.FRONT_FACE, pipeline, GL.CCW, GL.CW),
  /** Of front faces, then of back ones. */
  mode: integers(GL.POLYGON_MODE, pipeline | code, [GL.FILL, GL.FILL]),
  smooth: capability(GL.POLYGON_SMOOTH, pipeline),
  stipple: capability(GL.POLYGON_STIPPLE, pipeline),
  offsetFill: capability(GL.POLYGON_OFFSET_FILL, pipeline),
  offsetLine: capability(GL.POLYGON_OFFSET_LINE, pipeline),
  offsetPoint: capability(GL.POLYGON_OFFSET_POINT, pipeline),
  offsetFactor: float(GL.POLYGON_OFFSET_FACTOR, pipeline | passNumbers, 0),
  offsetUnits: float(GL.POLYGON_OFFSET_UNITS, pipeline | passNumbers, 0),
});

/** From the bottom, with the leftmost pixel in the highest bit. */
export const polygonStipple = new Table({
  rows: { pname: 0, initial: new Uint32Array(32).fill(ALL_BITS), kind: "integer", dirty: passNumbers } satisfies Row,
});

export const multisample = new Table({
  enabled: capability(GL.MULTISAMPLE, pipeline | code, true),
  alphaToCoverage: capability(GL.SAMPLE_ALPHA_TO_COVERAGE, pipeline),
  alphaToOne: capability(GL.SAMPLE_ALPHA_TO_ONE, pipeline),
  coverage: capability(GL.SAMPLE_COVERAGE, pipeline),
  coverageValue: float(GL.SAMPLE_COVERAGE_VALUE, pipeline, 1, clamp),
  coverageInvert: flag(GL.SAMPLE_COVERAGE_INVERT, pipeline),
});

export const depth = new Table({
  test: capability(GL.DEPTH_TEST, pipeline),
  func: choice(GL.DEPTH_FUNC, pipeline, GL.LESS, ...compares),
  writeMask: flag(GL.DEPTH_WRITEMASK, pipeline, true),
  clear: fraction(GL.DEPTH_CLEAR_VALUE, 0, 1),
});

export const stencil = new Table({
  test: capability(GL.STENCIL_TEST, pipeline | viewport),
  twoSide: capability(GL.STENCIL_TEST_TWO_SIDE_EXT, pipeline | viewport),
  activeFace: choice(GL.ACTIVE_STENCIL_FACE_EXT, 0, GL.FRONT, GL.BACK),
  clear: integer(GL.STENCIL_CLEAR_VALUE, 0, 0),
});

/** Its rows have no names, since those of the front depend on the active face. */
export const stencilFace = new Table({
  func: choice(0, pipeline, GL.ALWAYS, ...compares),
  reference: integer(0, pipeline | viewport, 0),
  valueMask: integer(0, pipeline, ALL_BITS),
  fail: choice(0, pipeline, ...stencilOperations),
  depthFail: choice(0, pipeline, ...stencilOperations),
  pass: choice(0, pipeline, ...stencilOperations),
  writeMask: integer(0, pipeline, ALL_BITS),
});

export const colorBuffer = new Table({
  alphaTest: capability(GL.ALPHA_TEST, pipeline),
  alphaFunc: choice(GL.ALPHA_TEST_FUNC, pipeline, GL.ALWAYS, ...compares),
  alphaReference: fraction(GL.ALPHA_TEST_REF, passNumbers, 0),
  blend: capability(GL.BLEND, pipeline),
  srcRgb: choice(GL.BLEND_SRC_RGB, pipeline, GL.ONE, ...blendFactors),
  dstRgb: choice(GL.BLEND_DST_RGB, pipeline, ...blendFactors),
  srcAlpha: choice(GL.BLEND_SRC_ALPHA, pipeline, GL.ONE, ...blendFactors),
  dstAlpha: choice(GL.BLEND_DST_ALPHA, pipeline, ...blendFactors),
  equationRgb: integer(GL.BLEND_EQUATION_RGB, pipeline, GL.FUNC_ADD),
  equationAlpha: integer(GL.BLEND_EQUATION_ALPHA, pipeline, GL.FUNC_ADD),
  blendColor: color(GL.BLEND_COLOR, passNumbers, zeros, clamp),
  blendOverlap: choice(GL.BLEND_OVERLAP_NV, pipeline, ...Object.values(shared.glOverlaps)),
  blendPremultiplied: flag(GL.BLEND_PREMULTIPLIED_SRC_NV, pipeline, true),
  /** Blending is always coherent, so this changes nothing. */
  blendCoherent: capability(GL.BLEND_ADVANCED_COHERENT_KHR, 0, true),
  logicOpEnabled: capability(GL.COLOR_LOGIC_OP, pipeline),
  logicOp: choice(GL.LOGIC_OP_MODE, pipeline, GL.COPY, ...Object.values(shared.glLogicOps)),
  dither: capability(GL.DITHER, 0, true),
  writeMask: integers(GL.COLOR_WRITEMASK, pipeline, [1, 1, 1, 1]),
  /** As in Mesa, a buffer of floats is cleared to any colour. */
  clear: color(GL.COLOR_CLEAR_VALUE, 0, zeros, (value) => clamp(value || 0, -LARGEST_FLOAT, LARGEST_FLOAT)),
  indexLogicOp: capability(GL.INDEX_LOGIC_OP, 0),
  indexWriteMask: integer(GL.INDEX_WRITEMASK, 0, ALL_BITS),
  indexClear: float(GL.INDEX_CLEAR_VALUE, 0, 0),
});

export const accum = new Table({ clear: color(GL.ACCUM_CLEAR_VALUE, 0, zeros, (value) => clamp(value, -1)) });

// prettier-ignore
const hintTargets = [
  GL.PERSPECTIVE_CORRECTION_HINT, GL.POINT_SMOOTH_HINT, GL.LINE_SMOOTH_HINT, GL.POLYGON_SMOOTH_HINT, GL.FOG_HINT,
  GL.GENERATE_MIPMAP_HINT, GL.TEXTURE_COMPRESSION_HINT, GL.FRAGMENT_SHADER_DERIVATIVE_HINT,
];
export const hints = new Table(
  Object.fromEntries(hintTargets.map((hint) => [`hint${hint}`, choice(hint, 0, GL.DONT_CARE, GL.FASTEST, GL.NICEST)])),
);

export const list = new Table({ base: integer(GL.LIST_BASE, 0, 0) });

export const programs = new Table({
  vertexProgram: capability(GL.VERTEX_PROGRAM_ARB, program | pipeline),
  fragmentProgram: capability(GL.FRAGMENT_PROGRAM_ARB, program | pipeline),
  pointSize: capability(GL.VERTEX_PROGRAM_POINT_SIZE, program | pipeline | passNumbers),
  twoSide: capability(GL.VERTEX_PROGRAM_TWO_SIDE, pipeline),
});

export const texturing = new Table({ activeTexture: integer(GL.ACTIVE_TEXTURE, 0, GL.TEXTURE0) });

export const unitSwitches = new Table({
  texture1D: capability(GL.TEXTURE_1D, textures | code),
  texture2D: capability(GL.TEXTURE_2D, textures | code),
  texture3D: capability(GL.TEXTURE_3D, textures | code),
  textureCube: capability(GL.TEXTURE_CUBE_MAP, textures | code),
  textureRectangle: capability(GL.TEXTURE_RECTANGLE_ARB, textures | code),
});

const sources = [
  GL.TEXTURE,
  GL.CONSTANT,
  GL.PRIMARY_COLOR,
  GL.PREVIOUS,
  ...Array.from({ length: 8 }, (_, i) => GL.TEXTURE0 + i),
];
const alphaOperands = [GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA];
const operands = [GL.SRC_COLOR, GL.ONE_MINUS_SRC_COLOR, ...alphaOperands];
const combiners = [GL.MODULATE, GL.REPLACE, GL.ADD, GL.ADD_SIGNED, GL.INTERPOLATE, GL.SUBTRACT];
const scale = (value: number): number =>
  [1, 2, 4].includes(value) ? value : invalidValue("The scale is not 1, 2 or 4.");

/** In the order of `environments`. */
export const environmentModes = [GL.MODULATE, GL.REPLACE, GL.DECAL, GL.BLEND, GL.ADD, GL.COMBINE];

export const environment = new Table({
  mode: integer(GL.TEXTURE_ENV_MODE, fragmentCode, GL.MODULATE, (mode) =>
    mode === GL.REPLACE_EXT ? GL.REPLACE : oneOf(mode, environmentModes, "a texture environment's mode"),
  ),
  color: color(GL.TEXTURE_ENV_COLOR, parameters, zeros, clamp),
  combineRgb: choice(
    GL.COMBINE_RGB,
    fragmentCode,
    ...combiners,
    GL.DOT3_RGB,
    GL.DOT3_RGBA,
    GL.DOT3_RGB_EXT,
    GL.DOT3_RGBA_EXT,
  ),
  combineAlpha: choice(GL.COMBINE_ALPHA, fragmentCode, ...combiners),
  source0Rgb: choice(GL.SRC0_RGB, fragmentCode, ...sources),
  source1Rgb: choice(GL.SRC1_RGB, fragmentCode, GL.PREVIOUS, ...sources),
  source2Rgb: choice(GL.SRC2_RGB, fragmentCode, GL.CONSTANT, ...sources),
  source0Alpha: choice(GL.SRC0_ALPHA, fragmentCode, ...sources),
  source1Alpha: choice(GL.SRC1_ALPHA, fragmentCode, GL.PREVIOUS, ...sources),
  source2Alpha: choice(GL.SRC2_ALPHA, fragmentCode, GL.CONSTANT, ...sources),
  operand0Rgb: choice(GL.OPERAND0_RGB, fragmentCode, ...operands),
  operand1Rgb: choice(GL.OPERAND1_RGB, fragmentCode, ...operands),
  operand2Rgb: choice(GL.OPERAND2_RGB, fragmentCode, GL.SRC_ALPHA, ...operands),
  operand0Alpha: choice(GL.OPERAND0_ALPHA, fragmentCode, ...alphaOperands),
  operand1Alpha: choice(GL.OPERAND1_ALPHA, fragmentCode, ...alphaOperands),
  operand2Alpha: choice(GL.OPERAND2_ALPHA, fragmentCode, ...alphaOperands),
  rgbScale: float(GL.RGB_SCALE, fragmentCode, 1, scale),
  alphaScale: float(GL.ALPHA_SCALE, fragmentCode, 1, scale),
});

export const filterControl = new Table({ lodBias: float(GL.TEXTURE_LOD_BIAS, textures, 0) });

export const spriteControl = new Table({ coordReplace: integer(GL.COORD_REPLACE, code, 0, within(0, 1)) });

const linear = [GL.EYE_LINEAR, GL.OBJECT_LINEAR];
const spatial = [...linear, GL.REFLECTION_MAP, GL.NORMAL_MAP];

/** For s, t, r and q. */
export const generators = [[...spatial, GL.SPHERE_MAP], [...spatial, GL.SPHERE_MAP], spatial, linear].map(
  (modes, i) => {
    const plane = i < 2 ? zeros.with(i, 1) : zeros;
    return new Table({
      enabled: capability(GL.TEXTURE_GEN_S + i, code),
      mode: choice(GL.TEXTURE_GEN_MODE, vertexCode, ...modes),
      objectPlane: vector(GL.OBJECT_PLANE, parameters, plane),
      eyePlane: vector(GL.EYE_PLANE, parameters, plane, eyePlane),
    });
  },
);

/** The nine maps of each dimension, in the order of their enums. */
export const MAP_COUNT = 9;

export const evaluation = new Table({
  autoNormal: capability(GL.AUTO_NORMAL, 0),
  grid1Segments: integer(GL.MAP1_GRID_SEGMENTS, 0, 1),
  grid1Domain: vector(GL.MAP1_GRID_DOMAIN, 0, [0, 1]),
  grid2Segments: integers(GL.MAP2_GRID_SEGMENTS, 0, [1, 1]),
  grid2Domain: vector(GL.MAP2_GRID_DOMAIN, 0, [0, 1, 0, 1]),
});

export const mapSwitch = new Table({ enabled: capability(0, 0) });
