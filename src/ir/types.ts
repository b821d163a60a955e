/** The abstract scalars exist only while WGSL is read; no finished module holds one. */
export type Scalar = "bool" | "i32" | "u32" | "f32" | "f16" | "abstract-int" | "abstract-float";

/** Types are interned, and structs are nominal, so `===` compares them. `id` is unique, for use in keys. */
interface Interned {
  readonly id: number;
}

export interface ScalarType extends Interned {
  readonly kind: "scalar";
  readonly scalar: Scalar;
  readonly size: 1;
}

export interface VectorType extends Interned {
  readonly kind: "vector";
  readonly scalar: Scalar;
  readonly size: number;
}

export interface MatrixType extends Interned {
  readonly kind: "matrix";
  readonly scalar: Scalar;
  readonly columns: number;
  readonly rows: number;
}

export interface ArrayType extends Interned {
  readonly kind: "array";
  readonly element: Type;
  /** 0 for the runtime-sized array at the end of a storage buffer. */
  readonly length: number;
}

/** The optional fields matter only in a buffer: GLSL's `offset` and `row_major`, WGSL's `@align` and `@size`. */
export interface Member {
  readonly name: string;
  readonly type: Type;
  readonly offset?: number;
  readonly rowMajor?: boolean;
  readonly align?: number;
  readonly size?: number;
}

export interface StructType extends Interned {
  readonly kind: "struct";
  readonly name: string;
  readonly members: readonly Member[];
}

export interface AtomicType extends Interned {
  readonly kind: "atomic";
  readonly scalar: Scalar;
}

/** WGSL's textures. The GLSL reader turns 1D, rectangle and buffer textures into 2D ones. */
export interface TextureShape {
  /** "attachment" is a Vulkan input attachment. */
  readonly dimension: "1d" | "2d" | "3d" | "cube" | "external" | "attachment";
  readonly sampled: "f32" | "i32" | "u32" | "depth";
  readonly arrayed?: boolean;
  readonly multisampled?: boolean;
  readonly storage?: { readonly format: string; readonly access: "read" | "write" | "read_write" };
}

export interface TextureType extends Interned, TextureShape {
  readonly kind: "texture";
}

export interface SamplerType extends Interned {
  readonly kind: "sampler";
  readonly comparison: boolean;
}

export interface VoidType extends Interned {
  readonly kind: "void";
}

/** A scalar or a vector. */
export type PlainType = ScalarType | VectorType;
export type Type = PlainType | MatrixType | ArrayType | StructType | AtomicType | TextureType | SamplerType | VoidType;

let nextId = 0;

const family = (scalar: Scalar): { plain: PlainType[]; matrices: MatrixType[]; atomic: AtomicType } => ({
  plain: [1, 2, 3, 4].map(
    (size) => ({ id: nextId++, kind: size > 1 ? "vector" : "scalar", scalar, size }) as PlainType,
  ),
  matrices: [2, 3, 4].flatMap((columns) =>
    [2, 3, 4].map((rows): MatrixType => ({ id: nextId++, kind: "matrix", scalar, columns, rows })),
  ),
  atomic: { id: nextId++, kind: "atomic", scalar },
});

const families = new Map(
  (["bool", "i32", "u32", "f32", "f16", "abstract-int", "abstract-float"] as const).map((s) => [s, family(s)]),
);

/** The scalar itself when `size` is 1. */
export const plainType = (scalar: Scalar, size = 1): PlainType => families.get(scalar)!.plain[size - 1];

export const matrixType = (scalar: Scalar, columns: number, rows: number): MatrixType =>
  families.get(scalar)!.matrices[(columns - 2) * 3 + rows - 2];

export const atomicType = (scalar: Scalar): AtomicType => families.get(scalar)!.atomic;

const arrays = new WeakMap<Type, Map<number, ArrayType>>();

export function arrayType(element: Type, length: number): ArrayType {
  let byLength = arrays.get(element);
  if (!byLength) arrays.set(element, (byLength = new Map<number, ArrayType>()));
  let type = byLength.get(length);
  if (!type) byLength.set(length, (type = { id: nextId++, kind: "array", element, length }));
  return type;
}

export const structType = (name: string, members: readonly Member[]): StructType => ({
  id: nextId++,
  kind: "struct",
  name,
  members,
});

const textures = new Map<string, TextureType>();

export function textureType(shape: TextureShape): TextureType {
  const { dimension, sampled, arrayed = false, multisampled = false, storage } = shape;
  const key = `${dimension} ${sampled} ${arrayed} ${multisampled} ${storage?.format} ${storage?.access}`;
  let type = textures.get(key);
  if (!type) {
    type = { id: nextId++, kind: "texture", dimension, sampled, arrayed, multisampled, storage };
    textures.set(key, type);
  }
  return type;
}

export const voidType: VoidType = { id: nextId++, kind: "void" };
export const sampler: SamplerType = { id: nextId++, kind: "sampler", comparison: false };
export const comparisonSampler: SamplerType = { id: nextId++, kind: "sampler", comparison: true };
export const bool = plainType("bool");
export const i32 = plainType("i32");
export const u32 = plainType("u32");
export const f32 = plainType("f32");
export const vec2f = plainType("f32", 2);
export const vec3f = plainType("f32", 3);
export const vec4f = plainType("f32", 4);

export const isPlain = (type: Type): type is PlainType => type.kind === "scalar" || type.kind === "vector";
export const isHandle = (type: Type): type is TextureType | SamplerType =>
  type.kind === "texture" || type.kind === "sampler";
export const isFloatScalar = (scalar: Scalar): boolean =>
  scalar === "f32" || scalar === "f16" || scalar === "abstract-float";
export const isIntegerScalar = (scalar: Scalar): boolean =>
  scalar === "i32" || scalar === "u32" || scalar === "abstract-int";

/** The same shape with another scalar. */
export function withScalar(type: PlainType | MatrixType, scalar: Scalar): PlainType | MatrixType {
  return type.kind === "matrix" ? matrixType(scalar, type.columns, type.rows) : plainType(scalar, type.size);
}

/** How many parts a composite has: components, columns, elements or members. 0 for any other type. */
export function partCount(type: Type): number {
  if (type.kind === "vector") return type.size;
  if (type.kind === "matrix") return type.columns;
  if (type.kind === "array") return type.length;
  return type.kind === "struct" ? type.members.length : 0;
}

/** The type of a composite's part. Only a struct looks at `index`. */
export function partType(type: Type, index = 0): Type {
  if (type.kind === "vector") return plainType(type.scalar);
  if (type.kind === "matrix") return plainType(type.scalar, type.rows);
  if (type.kind === "array") return type.element;
  return type.kind === "struct" ? type.members[index].type : voidType;
}

const structScalarCounts = new WeakMap<StructType, number>();

/** The measure that `limits.typeSize` bounds. A handle counts as one, and so does a runtime-sized array's length. */
export function scalarCount(type: Type): number {
  if (type.kind !== "struct") return type.kind === "array" || partCount(type) > 0 ? repeatedScalars(type) : 1;
  let count = structScalarCounts.get(type);
  if (count === undefined) {
    count = type.members.reduce((sum, member) => sum + scalarCount(member.type), 0);
    structScalarCounts.set(type, count);
  }
  return count;
}

const repeatedScalars = (type: Type): number => (partCount(type) || 1) * scalarCount(partType(type));

/** A type as WGSL would spell it, for messages and reflection. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case "scalar":
      return type.scalar;
    case "vector":
      return `vec${type.size}<${type.scalar}>`;
    case "matrix":
      return `mat${type.columns}x${type.rows}<${type.scalar}>`;
    case "array":
      return `array<${typeName(type.element)}${type.length ? `, ${type.length}` : ""}>`;
    case "struct":
      return type.name;
    case "atomic":
      return `atomic<${type.scalar}>`;
    case "texture":
      return textureName(type);
    case "sampler":
      return type.comparison ? "sampler_comparison" : "sampler";
    case "void":
      return "void";
  }
}

function textureName({ dimension, sampled, arrayed, multisampled, storage }: TextureType): string {
  const shape = `${multisampled ? "multisampled_" : ""}${dimension}${arrayed ? "_array" : ""}`;
  if (storage) return `texture_storage_${shape}<${storage.format}, ${storage.access}>`;
  if (dimension === "external") return "texture_external";
  return sampled === "depth" ? `texture_depth_${shape}` : `texture_${shape}<${sampled}>`;
}
