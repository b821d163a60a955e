import { construct, convert, rolesOf, swizzle, zero } from "../../ir/expressions.ts";
import type { Expression, TextureCall, TextureOperands } from "../../ir/nodes.ts";
import { i32, plainType, vec4f, type PlainType, type TextureType } from "../../ir/types.ts";
import type { Id } from "./assembly.ts";
import type { Body } from "./body.ts";
import { hold, valueOf, valuesOf } from "./expressions.ts";
import { unlessDiscarded } from "./memory.ts";
import * as spv from "./spec.ts";
import { typeId, uniqueType } from "./types.ts";

/** The optional operands of an image instruction, in order, each with its bit in the mask that precedes them. */
const imageOperandBits = [
  ["bias", 1],
  ["level", 2],
  ["gradientX", 4],
  ["gradientY", 4],
  ["offset", 8],
  ["sample", 64],
] as const;

function imageOperands(body: Body, operands: TextureOperands): number[] {
  const words = [0];
  for (const [name, bit] of imageOperandBits) {
    if (!operands[name]) continue;
    words[0] |= bit;
    words.push(valueOf(body, operands[name]));
  }
  return words[0] ? words : [];
}

/** The layer is the last coordinate. An input attachment is read at an offset of zero. */
function coordinatesOf({ coordinates = zero(plainType("i32", 2)), layer }: TextureOperands): Expression {
  if (!layer) return coordinates;
  const { scalar, size } = coordinates.type as PlainType;
  return construct(plainType(scalar, size + 1), [coordinates, convert(layer, scalar)]);
}

export function writeTexture(body: Body, node: TextureCall): Id {
  // Instructions take the operands in another order than the one in which they must be evaluated.
  const operands = { ...node.operands };
  rolesOf(operands).forEach((role, i) => (operands[role] = hold(body, node.args[i])));
  const { operation, type } = node;
  if (operation === "store") {
    const ids = valuesOf(body, [operands.texture, coordinatesOf(operands), operands.texel!]);
    unlessDiscarded(body, () => body.perform(spv.OpImageWrite, ids));
    return 0;
  }
  if (operation === "load") return writeLoad(body, type as PlainType, operands);
  if (operation === "sample" || operation === "gather") return writeSample(body, node, operands);
  body.assembly.require(spv.CapabilityImageQuery);
  if (operation === "size" || operation === "layers") return writeSize(body, node, operands);
  const opcode = operation === "levels" ? spv.OpImageQueryLevels : spv.OpImageQuerySamples;
  return body.compute(opcode, type, [valueOf(body, operands.texture)]);
}

/** But for a comparison, an instruction gives four channels, even of a depth texture. */
function readTexel(body: Body, opcode: number, type: PlainType, ids: readonly number[]): Id {
  if (type.size === 4) return body.compute(opcode, type, ids);
  return body.compute(spv.OpCompositeExtract, type, [body.compute(opcode, vec4f, ids), 0]);
}

function writeLoad(body: Body, type: PlainType, operands: TextureOperands): Id {
  const { storage, dimension } = operands.texture.type as TextureType;
  const opcode = storage || dimension === "attachment" ? spv.OpImageRead : spv.OpImageFetch;
  const ids = valuesOf(body, [operands.texture, coordinatesOf(operands)]);
  return readTexel(body, opcode, type, [...ids, ...imageOperands(body, operands)]);
}

function writeSample(body: Body, { operation, type }: TextureCall, operands: TextureOperands): Id {
  const { texture, sampler, compare, component = zero(i32), level, gradientX } = operands;
  const pairType = uniqueType(body.assembly, spv.OpTypeSampledImage, [typeId(body.assembly, texture.type)]);
  const isGather = operation === "gather";
  const required = compare ? [compare] : isGather ? [component] : [];
  const ids = [
    body.compute(spv.OpSampledImage, pairType, valuesOf(body, [texture, sampler!])),
    ...valuesOf(body, [coordinatesOf(operands), ...required]),
    ...imageOperands(body, operands),
  ];
  if (isGather) return body.compute(compare ? spv.OpImageDrefGather : spv.OpImageGather, type, ids);
  const isExplicit = level ?? gradientX;
  if (compare) {
    return body.compute(isExplicit ? spv.OpImageSampleDrefExplicitLod : spv.OpImageSampleDrefImplicitLod, type, ids);
  }
  const opcode = isExplicit ? spv.OpImageSampleExplicitLod : spv.OpImageSampleImplicitLod;
  return readTexel(body, opcode, type as PlainType, ids);
}

/** One query gives the size and then the number of layers. */
function writeSize(body: Body, { operation }: TextureCall, { texture, level = zero(i32) }: TextureOperands): Id {
  const { dimension, arrayed, multisampled, storage } = texture.type as TextureType;
  const lanes = dimension === "1d" ? [0] : dimension === "3d" ? [0, 1, 2] : [0, 1];
  const type = plainType("u32", lanes.length + Number(arrayed));
  const id =
    multisampled || storage
      ? body.compute(spv.OpImageQuerySize, type, [valueOf(body, texture)])
      : body.compute(spv.OpImageQuerySizeLod, type, valuesOf(body, [texture, level]));
  return valueOf(body, swizzle(body.alias(type, id), operation === "size" ? lanes : [lanes.length]));
}
