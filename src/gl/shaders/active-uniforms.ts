// A linked program's uniforms as OpenGL lists them, each with the memory that holds its value.
import type { Module } from "../../ir/module.ts";
import type { Value, Variable } from "../../ir/nodes.ts";
import { i32, type MatrixType, type PlainType, type Scalar, type Type } from "../../ir/types.ts";
import { partsOf, scalarsOf } from "../../ir/values.ts";
import * as GL from "../api/enums.ts";
import { Dirty } from "../state/dirty.ts";
import type { Source } from "./state-uniforms.ts";
import { stageTexture } from "./user-stage.ts";

/** A scalar, vector, matrix or sampler, or an array of them. */
export interface ActiveUniform extends Source {
  /** Without the `[0]` of an array. */
  readonly name: string;
  readonly type: number;
  readonly length: number;
  readonly isArray: boolean;
  readonly scalar: Scalar | "sampler";
  /** A vector is one column. */
  readonly columns: number;
  readonly rows: number;
  /** The bits of `values`, which is how all but floats are held. */
  readonly integers: Int32Array;
}

/** By the number of components, and for matrices by columns and then rows. */
const plainTypes: Partial<Record<Scalar, number[]>> = {
  f32: [GL.FLOAT, GL.FLOAT_VEC2, GL.FLOAT_VEC3, GL.FLOAT_VEC4],
  bool: [GL.BOOL, GL.BOOL_VEC2, GL.BOOL_VEC3, GL.BOOL_VEC4],
};
const integerTypes = [GL.INT, GL.INT_VEC2, GL.INT_VEC3, GL.INT_VEC4];
const matrixTypes = [
  [GL.FLOAT_MAT2, GL.FLOAT_MAT2x3, GL.FLOAT_MAT2x4],
  [GL.FLOAT_MAT3x2, GL.FLOAT_MAT3, GL.FLOAT_MAT3x4],
  [GL.FLOAT_MAT4x2, GL.FLOAT_MAT4x3, GL.FLOAT_MAT4],
];

/** Each target's plain type, and the one that compares. */
const samplerTypes = {
  "1d": [GL.SAMPLER_1D, GL.SAMPLER_1D_SHADOW],
  "2d": [GL.SAMPLER_2D, GL.SAMPLER_2D_SHADOW],
  "3d": [GL.SAMPLER_3D],
  cube: [GL.SAMPLER_CUBE, GL.SAMPLER_CUBE],
  rectangle: [GL.SAMPLER_2D_RECT_ARB, GL.SAMPLER_2D_RECT_SHADOW_ARB],
};

export const glTypeOf = (type: PlainType | MatrixType): number =>
  type.kind === "matrix"
    ? matrixTypes[type.columns - 2][type.rows - 2]
    : (plainTypes[type.scalar] ?? integerTypes)[type.size - 1];

/** `length` is 0 for one that is no array. */
function newUniform(name: string, type: PlainType | MatrixType, length: number, samplerType?: number): ActiveUniform {
  const values = new Float32Array(type.scalarCount * (length || 1));
  const columns = type.kind === "matrix" ? type.columns : 1;
  return {
    name,
    type: samplerType ?? glTypeOf(type),
    length: length || 1,
    isArray: length > 0,
    scalar: samplerType ? "sampler" : type.scalar,
    columns,
    rows: type.scalarCount / columns,
    dirty: samplerType ? Dirty.textures : Dirty.uniforms,
    values,
    integers: new Int32Array(values.buffer),
  };
}

function leavesOf(name: string, type: Type, initial: Value | undefined): ActiveUniform[] {
  const part = (i: number): Value | undefined => (initial === undefined ? undefined : partsOf(initial)[i]);
  if (type.kind === "struct")
    return type.members.flatMap((one, i) => leavesOf(`${name}.${one.name}`, one.type, part(i)));
  if (type.kind === "array" && !type.element.scalar) {
    return Array.from({ length: type.length }, (_, i) => leavesOf(`${name}[${i}]`, type.element, part(i))).flat();
  }
  const [element, length] = type.kind === "array" ? [type.element, type.length] : [type, 0];
  const uniform = newUniform(name, element as PlainType | MatrixType, length);
  if (initial !== undefined) (uniform.scalar === "f32" ? uniform.values : uniform.integers).set(scalarsOf(initial));
  return [uniform];
}

/** The reader makes a texture of each element of an array of samplers. */
function elementOf({ name }: Variable): [array: string, index: number | undefined] {
  const [, array, index] = /^(.*?)(?:\[(\d+)\])?$/.exec(name)!;
  return [array, index === undefined ? undefined : Number(index)];
}

interface Uniforms {
  readonly uniforms: ActiveUniform[];
  /** Those that are neither built in nor samplers. */
  readonly byName: ReadonlyMap<string, ActiveUniform>;
  /** For each texture, what holds the number of its unit. */
  readonly units: ReadonlyMap<string, Int32Array>;
}

/** `declared` are the stages as they were read, and `active` the same with only what they use. */
export function activeUniforms(declared: readonly Module[], active: readonly Module[]): Uniforms {
  const all = declared.flatMap(({ resources }) => resources);
  const initials = new Map(all.flatMap(({ name, initial }) => (initial ? [[name, initial.value] as const] : [])));
  const lengths = new Map(all.map(elementOf).map(([array, index]) => [array, (index ?? -1) + 1]));
  const uniforms = new Map<string, ActiveUniform>();
  const units = new Map<string, Int32Array>();

  for (const resource of active.flatMap(({ resources }) => resources)) {
    const { name, type, space } = resource;
    if (space === "loose") for (const leaf of leavesOf(name, type, initials.get(name))) uniforms.set(leaf.name, leaf);
    if (type.kind !== "texture") continue;
    const [array, index = 0] = elementOf(resource);
    const { target, compares } = stageTexture(resource, []);
    const sampler = uniforms.get(array) ?? newUniform(array, i32, lengths.get(array)!, samplerTypes[target][+compares]);
    uniforms.set(array, sampler);
    units.set(name, sampler.integers.subarray(index));
  }
  const byName = new Map([...uniforms].filter(([name, { scalar }]) => !name.startsWith("gl_") && scalar !== "sampler"));
  return { uniforms: [...uniforms.values()], byName, units };
}
