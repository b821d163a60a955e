import type { Layout } from "../../ir/layout.ts";
import type { Value } from "../../ir/nodes.ts";
import {
  partType,
  plainType,
  u32,
  type ScalarType,
  type StructType,
  type TextureType,
  type Type,
} from "../../ir/types.ts";
import { floatToBits, halfToBits, isZeroValue } from "../../ir/values.ts";
import { encode, stringWords, type Assembly, type Id } from "./assembly.ts";
import * as spv from "./spec.ts";

// Types and constants, each declared once.

export const typeId = (assembly: Assembly, type: Type): Id =>
  assembly.find<Id>(type) ?? assembly.once(type, () => declareType(assembly, type));

function declareType(assembly: Assembly, type: Type): Id {
  switch (type.kind) {
    case "void":
      return assembly.declareType(spv.OpTypeVoid);
    case "scalar":
      return declareScalar(assembly, type);
    case "atomic":
      return typeId(assembly, plainType(type.scalar));
    case "vector":
      return assembly.declareType(spv.OpTypeVector, [typeId(assembly, partType(type)), type.size]);
    case "matrix":
      return assembly.declareType(spv.OpTypeMatrix, [typeId(assembly, partType(type)), type.columns]);
    case "array":
      return declareArray(assembly, typeId(assembly, type.element), type.length);
    case "struct":
      return declareStruct(
        assembly,
        type,
        type.members.map((member) => typeId(assembly, member.type)),
      );
    case "sampler":
      return uniqueType(assembly, spv.OpTypeSampler, []);
    case "texture":
      return declareImage(assembly, type);
  }
}

/** For types that SPIR-V forbids declaring twice, and that no one IR type stands for. */
export const uniqueType = (assembly: Assembly, opcode: number, operands: readonly number[]): Id =>
  assembly.once(`${opcode} ${operands.join()}`, () => assembly.declareType(opcode, operands));

/** Pointers take the negative numbers as keys, and scalar constants the positive ones. */
export const pointerTypeId = (assembly: Assembly, storage: number, pointee: Id): Id =>
  assembly.once(-(pointee * 16 + storage), () => assembly.declareType(spv.OpTypePointer, [storage, pointee]));

function declareScalar(assembly: Assembly, { scalar }: ScalarType): Id {
  if (scalar === "bool") return assembly.declareType(spv.OpTypeBool);
  if (scalar === "f16") assembly.require(spv.CapabilityFloat16);
  if (scalar === "i32" || scalar === "u32") return assembly.declareType(spv.OpTypeInt, [32, Number(scalar === "i32")]);
  return assembly.declareType(spv.OpTypeFloat, [scalar === "f16" ? 16 : 32]);
}

const declareArray = (assembly: Assembly, element: Id, length: number): Id =>
  length > 0
    ? assembly.declareType(spv.OpTypeArray, [element, constantId(assembly, u32, length)])
    : assembly.declareType(spv.OpTypeRuntimeArray, [element]);

function declareStruct(assembly: Assembly, type: StructType, members: readonly Id[]): Id {
  const id = assembly.declareType(spv.OpTypeStruct, members);
  assembly.name(id, type.name);
  type.members.forEach(({ name }, i) => encode(assembly.names, spv.OpMemberName, [id, i, ...stringWords(name)]));
  return id;
}

/** Declares the type of a buffer's contents. Arrays and structs carry their layout, so they differ from those outside. */
export function storedTypeId(assembly: Assembly, layout: Layout): Id {
  const { type, element, members, stride } = layout;
  if (type.kind !== "array" && type.kind !== "struct") return typeId(assembly, type);
  if (type.kind === "array") {
    const id = declareArray(assembly, storedTypeId(assembly, element!), type.length);
    assembly.decorate(id, spv.DecorationArrayStride, stride);
    return id;
  }
  const id = declareStruct(
    assembly,
    type,
    members!.map((member) => storedTypeId(assembly, member.layout)),
  );
  members!.forEach(({ offset, layout: inner }, i) => {
    const decorate = (...words: number[]): void =>
      encode(assembly.decorations, spv.OpMemberDecorate, [id, i, ...words]);
    decorate(spv.DecorationOffset, offset);
    while (inner.type.kind === "array") inner = inner.element!;
    if (inner.type.kind !== "matrix") return;
    decorate(inner.rowMajor ? spv.DecorationRowMajor : spv.DecorationColMajor);
    decorate(spv.DecorationMatrixStride, inner.stride);
  });
  return id;
}

const dimensions = { "1d": 0, "2d": 1, external: 1, "3d": 2, cube: 3, attachment: 6 };

/** In the order of SPIR-V's image formats, from 1. A star marks those that need no extended capability. */
const imageFormats =
  "rgba32float* rgba16float* r32float* rgba8unorm* rgba8snorm* rg32float rg16float rg11b10ufloat r16float " +
  "rgba16unorm rgb10a2unorm rg16unorm rg8unorm r16unorm r8unorm rgba16snorm rg16snorm rg8snorm r16snorm r8snorm " +
  "rgba32sint* rgba16sint* rgba8sint* r32sint* rg32sint rg16sint rg8sint r16sint r8sint " +
  "rgba32uint* rgba16uint* rgba8uint* r32uint* rgb10a2uint rg32uint rg16uint rg8uint r16uint r8uint";

/** 0 stands for a format that SPIR-V has no name for. */
function imageFormat(assembly: Assembly, { format, access }: NonNullable<TextureType["storage"]>): number {
  const names = imageFormats.split(" ");
  const position = names.findIndex((name) => name.replace("*", "") === format);
  if (position < 0) {
    if (access !== "write") assembly.require(spv.CapabilityStorageImageReadWithoutFormat);
    if (access !== "read") assembly.require(spv.CapabilityStorageImageWriteWithoutFormat);
  } else if (names[position] === format) assembly.require(spv.CapabilityStorageImageExtendedFormats);
  return position + 1;
}

function declareImage(assembly: Assembly, { dimension, sampled, arrayed, multisampled, storage }: TextureType): Id {
  if (dimension === "1d") assembly.require(storage ? spv.CapabilityImage1D : spv.CapabilitySampled1D);
  if (dimension === "cube" && arrayed) assembly.require(spv.CapabilitySampledCubeArray);
  if (dimension === "attachment") assembly.require(spv.CapabilityInputAttachment);
  return uniqueType(assembly, spv.OpTypeImage, [
    typeId(assembly, plainType(sampled === "depth" ? "f32" : sampled)),
    dimensions[dimension],
    Number(sampled === "depth"),
    Number(arrayed),
    Number(multisampled),
    storage || dimension === "attachment" ? 2 : 1,
    storage ? imageFormat(assembly, storage) : 0,
  ]);
}

export function nullId(assembly: Assembly, type: Type): Id {
  const id = typeId(assembly, type);
  return assembly.once(`null ${id}`, () => assembly.declareValue(spv.OpConstantNull, id));
}

export function constantId(assembly: Assembly, type: Type, value: Value): Id {
  if (typeof value === "number") return scalarId(assembly, type as ScalarType, value);
  const declare = (): Id => {
    if (type.kind === "array" && isZeroValue(value)) return nullId(assembly, type);
    const parts = value.map((part, i) => constantId(assembly, partType(type, i), part));
    const id = typeId(assembly, type);
    return assembly.once(`${id}: ${parts.join()}`, () => assembly.declareValue(spv.OpConstantComposite, id, parts));
  };
  if (type.kind === "vector") return declare();
  // A large table may be named many times. One list of numbers may serve several types.
  const token = assembly.once(value, () => assembly.bound++);
  return assembly.once(`${type.id} of ${token}`, declare);
}

function scalarId(assembly: Assembly, type: ScalarType, value: number): Id {
  const { scalar } = type;
  const bits = scalar === "f32" ? floatToBits(value) : scalar === "f16" ? halfToBits(value) : value >>> 0;
  return assembly.once(type.id * 2 ** 32 + bits, () => {
    const id = typeId(assembly, type);
    if (scalar === "bool") return assembly.declareValue(value ? spv.OpConstantTrue : spv.OpConstantFalse, id);
    return assembly.declareValue(spv.OpConstant, id, [bits | 0]);
  });
}
