import { constant } from "../../ir/expressions.ts";
import type { Constant, Value } from "../../ir/nodes.ts";
import { arrayType, f32, matrixType, plainType, structType, type Type } from "../../ir/types.ts";

// OpenGL's fixed-function state as shaders see it, with the values that a new context has. Each type follows from
// the shape of its value.

/** Lights, clip planes, texture units and draw buffers. */
export const UNITS = 8;

type State = number | readonly number[];

const black = [0, 0, 0, 1];
const white = [1, 1, 1, 1];
const zeros = [0, 0, 0, 0];
const dim = [0.2, 0.2, 0.2, 1];
const bright = [0.8, 0.8, 0.8, 1];

const plain = (value: State): Constant =>
  constant(typeof value === "number" ? f32 : plainType("f32", value.length), value);

function identity(size: number): Constant {
  const lanes = [0, 1, 2, 3].slice(0, size);
  const value = lanes.map((column) => lanes.map((row) => Number(row === column)));
  return constant(matrixType("f32", size, size), value);
}

const structs = new Map<string, Type>();

function struct(name: string, state: Record<string, State>): Constant {
  const members = Object.entries(state).map(([name, value]) => ({ name, type: plain(value).type }));
  if (!structs.has(name)) structs.set(name, structType(`gl_${name}`, members));
  return constant(structs.get(name)!, Object.values(state));
}

/** Only the first light is on. */
function eachUnit(first: Constant, others = first): Constant {
  const values = new Array<Value>(UNITS).fill(others.value).with(0, first.value);
  return constant(arrayType(first.type, UNITS), values);
}

const light = (color: State): Constant =>
  struct("LightSourceParameters", {
    ambient: black,
    diffuse: color,
    specular: color,
    position: [0, 0, 1, 0],
    halfVector: [0, 0, 1, 0],
    spotDirection: [0, 0, -1],
    spotExponent: 0,
    spotCutoff: 180,
    spotCosCutoff: -1,
    constantAttenuation: 1,
    linearAttenuation: 0,
    quadraticAttenuation: 0,
  });

const lightProduct = (diffuse: State): Constant =>
  struct("LightProducts", { ambient: black, diffuse, specular: black });

const makers = new Map<string, () => Constant>(
  Object.entries({
    gl_DepthRange: () => struct("DepthRangeParameters", { near: 0, far: 1, diff: 1 }),
    gl_NormalMatrix: () => identity(3),
    gl_NormalScale: () => plain(1),
    gl_ClipPlane: () => eachUnit(plain(zeros)),
    gl_TextureEnvColor: () => eachUnit(plain(zeros)),
    gl_LightSource: () => eachUnit(light(white), light(black)),
    gl_LightModel: () => struct("LightModelParameters", { ambient: dim }),
    gl_Fog: () => struct("FogParameters", { color: zeros, density: 1, start: 0, end: 1, scale: 1 }),
    gl_Point: () =>
      struct("PointParameters", {
        size: 1,
        sizeMin: 0,
        sizeMax: 1,
        fadeThresholdSize: 1,
        distanceConstantAttenuation: 1,
        distanceLinearAttenuation: 0,
        distanceQuadraticAttenuation: 0,
      }),
  }),
);

for (const form of ["", "Inverse", "Transpose", "InverseTranspose"]) {
  for (const name of ["ModelView", "Projection", "ModelViewProjection"]) {
    makers.set(`gl_${name}Matrix${form}`, () => identity(4));
  }
  makers.set(`gl_TextureMatrix${form}`, () => eachUnit(identity(4)));
}
for (const face of ["Front", "Back"]) {
  makers.set(`gl_${face}Material`, () =>
    struct("MaterialParameters", { emission: black, ambient: dim, diffuse: bright, specular: black, shininess: 0 }),
  );
  makers.set(`gl_${face}LightModelProduct`, () => struct("LightModelProducts", { sceneColor: [0.04, 0.04, 0.04, 1] }));
  makers.set(`gl_${face}LightProduct`, () => eachUnit(lightProduct(bright), lightProduct(black)));
}
[..."STRQ"].forEach((coordinate, lane) => {
  const plane = lane < 2 ? zeros.with(lane, 1) : zeros;
  for (const space of ["Eye", "Object"]) makers.set(`gl_${space}Plane${coordinate}`, () => eachUnit(plain(plane)));
});

/** One of the built-in uniforms' struct types. */
export function builtinStruct(name: string): Type | undefined {
  if (!name.endsWith("Parameters") && !name.endsWith("Products")) return undefined;
  for (const make of makers.values()) make();
  return structs.get(name.slice("gl_".length));
}

/** A built-in uniform's default value, which has its type. */
export const builtinUniform = (name: string): Constant | undefined => makers.get(name)?.();
