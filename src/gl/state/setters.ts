// The commands that only set plain state. Most are a row here: the record, and the fields that the arguments go to.
import { meanings } from "../../state/gl-meanings.ts";
import { listed, unlisted, type Answer, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, notNegative, numbered, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { MAX_CLIP_PLANES, MAX_IMAGE_UNITS, MAX_TEXTURE_UNITS } from "../limits.ts";
import { coordinateUnit } from "../vertices/attributes.ts";
import type { StateRecords } from "./state.ts";
import {
  checked,
  parameterCommands,
  setParameter,
  store,
  writeAnswer,
  type AnyRecord,
  type Entry,
  type Place,
  type Table,
} from "./table.ts";
import * as tables from "./tables.ts";

/** The records that there is one of. */
type Single = {
  [Name in keyof StateRecords & keyof typeof tables]: (typeof tables)[Name] extends Table ? Name : never;
}[keyof StateRecords & keyof typeof tables];
type Field<Name extends Single> = keyof StateRecords[Name] & string;
type Argument = number | boolean;

const entryOf = (name: Single, field: string): Entry => (tables[name] as Table).byField[field];

const given: Argument[] = [0, 0, 0, 0];

/** Stores up to four arguments in as many fields, if all pass their checks. Nothing sees only some of them changed. */
function storeAll(
  gl: Context,
  record: object,
  entries: readonly Entry[],
  a: Argument,
  b: Argument = 0,
  c: Argument = 0,
  d: Argument = 0,
): void {
  const fields = record as AnyRecord;
  let dirty = 0;
  for (let i = 0; i < entries.length; i++) {
    given[i] = checked(entries[i], i === 0 ? a : i === 1 ? b : i === 2 ? c : d);
    if (given[i] !== fields[entries[i].field]) dirty |= entries[i].dirty;
  }
  if (dirty) gl.change(dirty);
  for (let i = 0; i < entries.length; i++) fields[entries[i].field] = given[i];
}

type Setter = (gl: Context, a: Argument, b?: Argument, c?: Argument, d?: Argument) => void;

function fields<Name extends Single>(name: Name, ...names: Field<Name>[]): Setter {
  const entries = names.map((field) => entryOf(name, field));
  return (gl, a, b, c, d) => storeAll(gl, gl.state[name], entries, a, b, c, d);
}

const lanes = new Float64Array(4);

/** The arguments are the lanes of one field. */
function vector<Name extends Single>(name: Name, field: Field<Name>): Setter {
  const entry = entryOf(name, field);
  return (gl, a, b, c, d) => {
    for (let i = 0; i < entry.size; i++) {
      const value = Number(i === 0 ? a : i === 1 ? b : i === 2 ? c : d);
      lanes[i] = entry.check ? entry.check(value) : value;
    }
    store(gl, gl.state[name], entry, lanes);
  };
}

const setFactors = fields("colorBuffer", "srcRgb", "dstRgb", "srcAlpha", "dstAlpha");
const setEquations = fields("colorBuffer", "equationRgb", "equationAlpha");
const setViewport = vector("view", "viewport");
const setScissor = vector("scissor", "box");
const setPolygonMode = vector("polygon", "mode");
const setOffset = fields("polygon", "offsetFactor", "offsetUnits");
const setActiveTexture = fields("texturing", "activeTexture");

const operation = (equation: number): number =>
  meanings.operation.names.has(equation) ? equation : invalidEnum(equation, "a blend equation");
const faceModes = [GL.POINT, GL.LINE, GL.FILL];
const DEPTH_STEPS = 2 ** 24 - 1;

/** A stencil function, and its form for separate faces. */
function stencilSetters(
  name: string,
  ...names: (keyof typeof tables.stencilFace.byField)[]
): Record<string, (gl: Context, ...args: number[]) => void> {
  const entries = names.map((field) => tables.stencilFace.byField[field]);
  const separate = (gl: Context, face: number, a: number, b: number, c: number): void => {
    oneOf(face, tables.faces, "a face");
    if (face !== GL.BACK) storeAll(gl, gl.state.stencilFaces[0], entries, a, b, c);
    if (face !== GL.FRONT) storeAll(gl, gl.state.stencilFaces[1], entries, a, b, c);
  };
  return {
    [`${name}Separate`]: separate,
    [name]: (gl, a, b, c) =>
      gl.state.stencil.activeFace === GL.BACK
        ? storeAll(gl, gl.state.stencilFaces[2], entries, a, b, c)
        : separate(gl, GL.FRONT_AND_BACK, a, b, c),
  };
}

const setters: Record<string, (gl: Context, ...args: number[]) => void> = {
  shadeModel: fields("lighting", "shadeModel"),
  colorMaterial: fields("lighting", "colorMaterialFace", "colorMaterialMode"),
  pointSize: fields("point", "size"),
  lineWidth: fields("line", "width"),
  lineStipple: fields("line", "stippleRepeat", "stipplePattern"),
  cullFace: fields("polygon", "cullFace"),
  frontFace: fields("polygon", "frontFace"),
  polygonOffset: setOffset,
  // Its bias is a depth, where the core function's is a number of steps.
  polygonOffsetEXT: (gl, factor, bias) => setOffset(gl, factor, bias * DEPTH_STEPS),
  polygonMode(gl, face, mode) {
    oneOf(face, tables.faces, "a face");
    oneOf(mode, faceModes, "a polygon mode");
    const old = gl.state.polygon.mode;
    setPolygonMode(gl, face === GL.BACK ? old[0] : mode, face === GL.FRONT ? old[1] : mode);
  },
  sampleCoverage: fields("multisample", "coverageValue", "coverageInvert"),
  viewport(gl, x, y, width, height) {
    const most = gl.device.capabilities.limits.maxTextureDimension2D;
    setViewport(gl, x, y, Math.min(notNegative(width, "width"), most), Math.min(notNegative(height, "height"), most));
  },
  depthRange: vector("view", "depthRange"),
  scissor: (gl, x, y, width, height) =>
    setScissor(gl, x, y, notNegative(width, "width"), notNegative(height, "height")),
  alphaFunc: fields("colorBuffer", "alphaFunc", "alphaReference"),
  ...stencilSetters("stencilFunc", "func", "reference", "valueMask"),
  ...stencilSetters("stencilOp", "fail", "depthFail", "pass"),
  ...stencilSetters("stencilMask", "writeMask"),
  activeStencilFaceEXT: fields("stencil", "activeFace"),
  depthFunc: fields("depth", "func"),
  blendFunc: (gl, src, dst) => setFactors(gl, src, dst, src, dst),
  blendFuncSeparate: setFactors,
  blendEquation: (gl, equation) =>
    setEquations(gl, meanings.mode.names.has(equation) ? equation : operation(equation), equation),
  blendEquationSeparate: (gl, rgb, alpha) => setEquations(gl, operation(rgb), operation(alpha)),
  blendColor: vector("colorBuffer", "blendColor"),
  blendParameteriNV(gl, pname, value) {
    oneOf(pname, [GL.BLEND_OVERLAP_NV, GL.BLEND_PREMULTIPLIED_SRC_NV], "a blend parameter");
    setParameter(gl, { table: tables.colorBuffer, record: gl.state.colorBuffer }, pname, value, "i");
  },
  // Blending always sees every earlier primitive, so a barrier has nothing to do.
  blendBarrierKHR() {},
  blendBarrierNV() {},
  logicOp: fields("colorBuffer", "logicOp"),
  colorMask: vector("colorBuffer", "writeMask"),
  depthMask: fields("depth", "writeMask"),
  indexMask: fields("colorBuffer", "indexWriteMask"),
  clearColor: vector("colorBuffer", "clear"),
  clearDepth: fields("depth", "clear"),
  clearStencil: fields("stencil", "clear"),
  clearAccum: vector("accum", "clear"),
  clearIndex: fields("colorBuffer", "indexClear"),
  listBase: fields("list", "base"),
  hint: (gl, target, mode) => setParameter(gl, { table: tables.hints, record: gl.state.hints }, target, mode, "i"),
  activeTexture: (gl, unit) =>
    setActiveTexture(gl, GL.TEXTURE0 + numbered(unit, GL.TEXTURE0, MAX_IMAGE_UNITS, "a texture unit")),
};

const family = (name: string, single: Single): Record<string, Command> =>
  parameterCommands({
    name,
    tables: [tables[single]],
    find: (gl) => ({ table: tables[single], record: gl.state[single] }),
  });

const unitRecords = new Map([
  [GL.TEXTURE_ENV, "environment"],
  [GL.TEXTURE_FILTER_CONTROL, "filterControl"],
  [GL.POINT_SPRITE, "spriteControl"],
] as const);

function unitPlace({ state }: Context, target: number): Place {
  const name = unitRecords.get(target as typeof GL.TEXTURE_ENV) ?? invalidEnum(target, "a texture environment");
  if (name === "spriteControl" && state.activeUnit >= MAX_TEXTURE_UNITS)
    invalidOperation("The active texture unit has no coordinates.");
  return { table: tables[name], record: state.units[state.activeUnit][name] };
}

function generatorPlace(gl: Context, coordinate: number): Place {
  const lane = numbered(coordinate, GL.S, 4, "a texture coordinate");
  return { table: tables.generators[lane], record: gl.state.units[coordinateUnit(gl)].generators[lane] };
}

const planeIndex = (plane: number): number => numbered(plane, GL.CLIP_PLANE0, MAX_CLIP_PLANES, "a clip plane");

/** Each stencil field, with its names for the active face and for the back. */
const stencilNames = [
  ["func", GL.STENCIL_FUNC, GL.STENCIL_BACK_FUNC],
  ["reference", GL.STENCIL_REF, GL.STENCIL_BACK_REF],
  ["valueMask", GL.STENCIL_VALUE_MASK, GL.STENCIL_BACK_VALUE_MASK],
  ["fail", GL.STENCIL_FAIL, GL.STENCIL_BACK_FAIL],
  ["depthFail", GL.STENCIL_PASS_DEPTH_FAIL, GL.STENCIL_BACK_PASS_DEPTH_FAIL],
  ["pass", GL.STENCIL_PASS_DEPTH_PASS, GL.STENCIL_BACK_PASS_DEPTH_PASS],
  ["writeMask", GL.STENCIL_WRITEMASK, GL.STENCIL_BACK_WRITEMASK],
] as const;

const queries: Record<number, (gl: Context) => Answer> = {
  [GL.COLOR_CLEAR_VALUE]: (gl) => ({ fractions: gl.state.colorBuffer.clear.map((value) => clamp(value)) }),
  [GL.BLEND_SRC]: (gl) => gl.state.colorBuffer.srcRgb,
  [GL.BLEND_DST]: (gl) => gl.state.colorBuffer.dstRgb,
  [GL.POLYGON_OFFSET_BIAS_EXT]: (gl) => gl.state.polygon.offsetUnits / DEPTH_STEPS,
};
for (const [field, active, back] of stencilNames) {
  const read = ({ state }: Context, face: number): number => {
    const value = state.stencilFaces[face][field];
    return field === "reference" ? clamp(value, 0, 0xff) : value;
  };
  queries[active] = (gl) => read(gl, gl.state.stencil.activeFace === GL.BACK ? 2 : 0);
  queries[back] = (gl) => read(gl, 1);
}

export const setterFeature: Feature = {
  queries,
  commands: {
    ...Object.fromEntries(Object.entries(setters).map(([name, run]) => [name, listed(run)])),
    ...family("fog", "fog"),
    ...family("lightModel", "lightModel"),
    ...family("pointParameter", "pointParameters"),
    ...parameterCommands({
      name: "texEnv",
      hasTarget: true,
      tables: [tables.environment, tables.filterControl, tables.spriteControl],
      find: unitPlace,
    }),
    ...parameterCommands({ name: "texGen", hasTarget: true, tables: [tables.generators[0]], find: generatorPlace }),
    clipPlane: listed(
      (gl, plane: number, equation: Pointer) => {
        const index = planeIndex(plane);
        equation.readInto(lanes, 4);
        tables.eyePlane(gl, lanes);
        store(gl, gl.state.clipPlanes[index], tables.clipPlanes[index].byField.equation, lanes);
      },
      { copies: () => 4 },
    ),
    getClipPlane: unlisted((gl, plane: number, out: Pointer) =>
      writeAnswer(out, gl.state.clipPlanes[planeIndex(plane)].equation),
    ),
  },
};
