import { fail } from "../../base/error.ts";
import { constant } from "../../ir/expressions.ts";
import { layoutOf } from "../../ir/layout.ts";
import type { Stage } from "../../ir/module.ts";
import type { BuiltinIo, Expression, Value, Variable } from "../../ir/nodes.ts";
import { Rewriter } from "../../ir/rewrite.ts";
import { arrayType, isPlain, u32, type Type } from "../../ir/types.ts";
import { hasLeaf } from "../../legalize/blocks.ts";
import type { Assembly, Id } from "./assembly.ts";
import * as spv from "./spec.ts";
import { constantId, nullId, pointerTypeId, storedTypeId, typeId } from "./types.ts";

// Variables at module scope, each declared when first used.

/** A place in memory: a variable, and the indices of an access chain that is not yet written. */
export interface Pointer {
  readonly base: Id;
  readonly indices: readonly Id[];
  readonly storage: number;
  readonly type: Type;
}

export const pointerTo = (base: Id, storage: number, type: Type): Pointer => ({ base, indices: [], storage, type });

const initialValues = new WeakMap<Variable, Value>();

const overridesAsDefaults = new Rewriter([
  {
    enter: (node: Expression) =>
      node.kind === "variable" && node.variable.space === "override"
        ? constant(node.type, initialValue(node.variable))
        : undefined,
  },
]);

/** What an override or a private variable starts as, with each override at its default. */
export function initialValue(variable: Variable): Value {
  const { name, initial, at } = variable;
  const value = initialValues.get(variable) ?? (initial && overridesAsDefaults.expression(initial).value);
  if (value === undefined) fail(at, `'${name}' needs a constant value for SPIR-V: give it one in 'constants'`);
  initialValues.set(variable, value);
  return value;
}

export function declareGlobal(assembly: Assembly, storage: number, pointee: Id, name: string, initial?: Id): Id {
  const type = pointerTypeId(assembly, storage, pointee);
  const id = assembly.declareValue(spv.OpVariable, type, initial ? [storage, initial] : [storage]);
  assembly.name(id, name);
  return id;
}

export function globalPointer(assembly: Assembly, variable: Variable, stage: Stage): Pointer {
  return assembly.once(variable, () => {
    const { name, type, initial } = variable;
    if (variable.resource) return declareResource(assembly, variable);
    if (variable.io) return declareIo(assembly, variable, stage);
    const start = initial ? constantId(assembly, type, initialValue(variable)) : nullId(assembly, type);
    const id = declareGlobal(assembly, spv.StoragePrivate, typeId(assembly, type), name, start);
    return pointerTo(id, spv.StoragePrivate, type);
  });
}

function declareResource(assembly: Assembly, { name, type, space, resource }: Variable): Pointer {
  const { group, binding, rules, writable, attachment } = resource!;
  const isUniform = space === "uniform";
  const layout = space === "handle" ? undefined : layoutOf(type, rules!);
  const storage = !layout ? spv.StorageUniformConstant : isUniform ? spv.StorageUniform : spv.StorageBuffer;
  const pointee = layout ? storedTypeId(assembly, layout) : typeId(assembly, type);
  const id = declareGlobal(assembly, storage, pointee, name);
  assembly.decorate(id, spv.DecorationDescriptorSet, group!);
  assembly.decorate(id, spv.DecorationBinding, binding!);
  const isAttachment = type.kind === "texture" && type.dimension === "attachment";
  if (isAttachment) assembly.decorate(id, spv.DecorationInputAttachmentIndex, attachment!);

  const access = type.kind === "texture" && type.storage?.access;
  if (access === "write") assembly.decorate(id, spv.DecorationNonReadable);
  if (access === "read" || (space === "storage" && !writable)) assembly.decorate(id, spv.DecorationNonWritable);
  if (layout) assembly.decorate(pointee, spv.DecorationBlock);
  if (hasLeaf(type, (leaf) => leaf.scalar === "f16")) {
    assembly.require(
      isUniform ? spv.CapabilityUniformAndStorageBuffer16BitAccess : spv.CapabilityStorageBuffer16BitAccess,
    );
  }
  return pointerTo(id, storage, type);
}

const builtinIo: Record<BuiltinIo, readonly [number: number, capability?: number]> = {
  position: [0],
  "point-size": [1],
  "clip-distances": [3, spv.CapabilityClipDistance],
  "primitive-index": [7, spv.CapabilityGeometry],
  "frag-coord": [15],
  "point-coord": [16],
  "front-facing": [17],
  "sample-index": [18, spv.CapabilitySampleRateShading],
  "sample-mask": [20],
  "frag-depth": [22],
  "vertex-index": [42],
  "instance-index": [43],
};

function declareIo(assembly: Assembly, { name, type, space, io }: Variable, stage: Stage): Pointer {
  const { builtin, location, blendSource, interpolation, sampling, invariant } = io!;
  const isInput = space === "input";
  const storage = isInput ? spv.StorageInput : spv.StorageOutput;
  // Vulkan's sample mask is an array of words.
  const isMask = builtin === "sample-mask";
  const id = declareGlobal(assembly, storage, typeId(assembly, isMask ? arrayType(type, 1) : type), name);
  if (builtin) {
    const [number, capability] = builtinIo[builtin];
    assembly.decorate(id, spv.DecorationBuiltIn, number);
    if (capability) assembly.require(capability);
  } else assembly.decorate(id, spv.DecorationLocation, location!);
  if (blendSource !== undefined) assembly.decorate(id, spv.DecorationIndex, blendSource);
  if (invariant && !isInput) assembly.decorate(id, spv.DecorationInvariant);

  const isVarying = isInput === (stage === "fragment");
  if (isVarying && !isMask) {
    const isInteger = isPlain(type) && (type.scalar === "i32" || type.scalar === "u32");
    if (isInteger || interpolation === "flat") assembly.decorate(id, spv.DecorationFlat);
    else if (interpolation) assembly.decorate(id, spv.DecorationNoPerspective);
    if (sampling) assembly.decorate(id, sampling === "sample" ? spv.DecorationSample : spv.DecorationCentroid);
    if (sampling === "sample") assembly.require(spv.CapabilitySampleRateShading);
  }
  return { ...pointerTo(id, storage, type), indices: isMask ? [constantId(assembly, u32, 0)] : [] };
}
