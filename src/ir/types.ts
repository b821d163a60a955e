/** The abstract scalars exist only while WGSL is read; no finished module holds one. */
export type Scalar = "bool" | "i32" | "u32" | "f32" | "f16" | "abstract-int" | "abstract-float";

/** Types are interned, and structs are nominal, so `===` compares them. `id` is unique, for use in keys. */
interface Interned {
  readonly id: number;
  readonly scalar?: Scalar;
  /** The measure that `limits.typeSize` bounds. A handle counts as one, and so does a runtime-sized array's length. */
  readonly scalarCount: number;
  /** How many textures and samplers it is or holds. Only the GLSL reader makes arrays and structs of them. */
  readonly handleCount: number;
  /** How many arrays and structs lie one inside another in it. */
  readonly depth: number;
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

type Details = Partial<Omit<MatrixType & TextureShape, "kind">> &
  Partial<Pick<VectorType, "size"> & Pick<ArrayType, "element" | "length">> &
  Partial<Pick<StructType, "name" | "members"> & Pick<SamplerType, "comparison">>;

let nextId = 0;

/** Every type has every field, so that the engine meets one shape wherever a type is read. */
function newType<Made extends Type>(kind: Made["kind"], details: Details): Made {
  const { scalar, size, columns, rows, element, length, name, members, comparison } = details;
  const { dimension, sampled, arrayed, multisampled, storage, scalarCount = 1, handleCount = 0, depth = 0 } = details;
  // prettier-ignore
  return {
    id: nextId++, kind, scalar, size, scalarCount, handleCount, depth, columns, rows, element, length, name, members,
    dimension, sampled, arrayed, multisampled, storage, comparison,
  } as unknown as Made;
}

const family = (scalar: Scalar): { plain: PlainType[]; matrices: MatrixType[]; atomic: AtomicType } => ({
  plain: [1, 2, 3, 4].map((size) => newType(size > 1 ? "vector" : "scalar", { scalar, size, scalarCount: size })),
  matrices: [2, 3, 4].flatMap((columns) =>
    [2, 3, 4].map((rows) => newType<MatrixType>("matrix", { scalar, columns, rows, scalarCount: columns * rows })),
  ),
  atomic: newType("atomic", { scalar }),
});

const families = new Map(
  (["bool", "i32", "u32", "f32", "f16", "abstract-int", "abstract-float"] as const).map((s) => [s, family(s)]),
);

const floats = families.get("f32")!.plain;

/** The scalar itself when `size` is 1. */
export const plainType = (scalar: Scalar, size = 1): PlainType =>
  (scalar === "f32" ? floats : families.get(scalar)!.plain)[size - 1];

export const matrixType = (scalar: Scalar, columns: number, rows: number): MatrixType =>
  families.get(scalar)!.matrices[(columns - 2) * 3 + rows - 2];

export const atomicType = (scalar: Scalar): AtomicType => families.get(scalar)!.atomic;

const arrays = new WeakMap<Type, Map<number, ArrayType>>();

export function arrayType(element: Type, length: number): ArrayType {
  let byLength = arrays.get(element);
  if (!byLength) arrays.set(element, (byLength = new Map<number, ArrayType>()));
  let type = byLength.get(length);
  if (!type) {
    const [scalarCount, handleCount] = [element.scalarCount * (length || 1), element.handleCount * (length || 1)];
    type = newType<ArrayType>("array", { element, length, scalarCount, handleCount, depth: element.depth + 1 });
    byLength.set(length, type);
  }
  return type;
}

/** Only for a struct that nothing has been worked out from yet. Gives the member's position. */
export function addMember(struct: StructType, member: Member): number {
  const grown: { scalarCount: number; handleCount: number; depth: number } = struct;
  grown.scalarCount += member.type.scalarCount;
  grown.handleCount += member.type.handleCount;
  grown.depth = Math.max(grown.depth, member.type.depth + 1);
  return (struct.members as Member[]).push(member) - 1;
}

export function structType(name: string, members: readonly Member[]): StructType {
  const struct = newType<StructType>("struct", { name, members: [], scalarCount: 0 });
  for (const member of members) addMember(struct, member);
  return struct;
}

const textures: TextureType[] = [];

export function textureType({ dimension, sampled, arrayed, multisampled, storage }: TextureShape): TextureType {
  arrayed ??= false;
  multisampled ??= false;
  const isAlike = (type: TextureType): boolean =>
    type.dimension === dimension &&
    type.sampled === sampled &&
    type.arrayed === arrayed &&
    type.multisampled === multisampled &&
    type.storage?.format === storage?.format &&
    type.storage?.access === storage?.access;
  let type = textures.find(isAlike);
  if (!type) {
    type = newType<TextureType>("texture", { dimension, sampled, arrayed, multisampled, storage, handleCount: 1 });
    textures.push(type);
  }
  return type;
}

export const voidType = newType<VoidType>("void", {});
export const sampler = newType<SamplerType>("sampler", { comparison: false, handleCount: 1 });
export const comparisonSampler = newType<SamplerType>("sampler", { comparison: true, handleCount: 1 });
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
