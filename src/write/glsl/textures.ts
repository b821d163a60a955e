import { fail } from "../../base/error.ts";
import { builtin, constant, construct, convert, literal, zero } from "../../ir/expressions.ts";
import type { Expression, TextureCall } from "../../ir/nodes.ts";
import { i32, plainType, typeName, type PlainType, type Scalar, type TextureType } from "../../ir/types.ts";
import { hasEffects } from "../../ir/walk.ts";

const dimensions = { "1d": "2D", "2d": "2D", external: "2D", "3d": "3D", cube: "Cube", attachment: undefined };
const prefixes = { f32: "", depth: "", i32: "i", u32: "u" };

/** The GLSL type of the texture in a call, combined with a sampler. */
export function samplerType({ operands, at }: TextureCall, compares: boolean): string {
  const type = operands.texture.type as TextureType;
  const dimension = dimensions[type.dimension];
  if (!dimension) fail(at, "GLSL ES 3.00 has no input attachments.");
  if (type.storage || type.multisampled || (type.arrayed && dimension !== "2D")) {
    fail(at, `GLSL ES 3.00 has nothing like ${typeName(type)}.`);
  }
  return `${prefixes[type.sampled]}sampler${dimension}${type.arrayed ? "Array" : ""}${compares ? "Shadow" : ""}`;
}

/** GLSL takes the layer and the depth to compare as more coordinates. A 1D texture is a 2D one with one row. */
function joinedCoordinates({ operands }: TextureCall, scalar: Scalar): Expression {
  const { texture, coordinates, layer, compare } = operands;
  const row = (texture.type as TextureType).dimension === "1d" ? literal(plainType(scalar), 0.5) : undefined;
  const parts = [coordinates, row, layer, compare].flatMap((operand) => (operand ? convert(operand, scalar) : []));
  const size = parts.reduce((sum, { type }) => sum + (type as PlainType).size, 0);
  return construct(plainType(scalar, size), parts);
}

/** The lookups with four coordinates and a comparison take no level, and those of arrays take little else. */
function shadowGradients({ operands, at }: TextureCall): Expression[] | undefined {
  const { texture, coordinates, layer, compare, level, bias, offset, gradientX } = operands;
  if (!compare || gradientX || !(layer ?? (texture.type as TextureType).dimension === "cube")) return undefined;
  if (level?.value === 0) return [zero(coordinates!.type), zero(coordinates!.type)];
  if (level ?? (layer && bias)) fail(at, "GLSL ES 3.00 cannot choose the level of this depth comparison.");
  if (!offset) return undefined;
  if (hasEffects(coordinates!)) fail(at, "GLSL ES 3.00 needs the coordinates of this lookup in a variable.");
  return [builtin("dpdx", [coordinates!]), builtin("dpdy", [coordinates!])];
}

type Lookup = [name: string, args: Expression[]];

function sample(node: TextureCall): Lookup {
  const { bias, level, gradientX, gradientY, offset } = node.operands;
  const gradients = shadowGradients(node) ?? (gradientX && [gradientX, gradientY!]);
  const name = `texture${gradients ? "Grad" : level ? "Lod" : ""}${offset ? "Offset" : ""}`;
  const args = [joinedCoordinates(node, "f32"), ...(gradients ?? (level ? [level] : []))];
  if (offset) args.push(constant(offset.type, offset.value!));
  if (bias) args.push(bias);
  return [name, args];
}

/** The function for a call, and its arguments after the sampler. */
export function textureFunction(node: TextureCall): Lookup {
  const level = (): Expression => convert(node.operands.level ?? zero(i32), "i32");
  switch (node.operation) {
    case "sample":
      return sample(node);
    case "load":
      return ["texelFetch", [joinedCoordinates(node, "i32"), level()]];
    case "size":
    case "layers":
      return ["textureSize", [level()]];
    case "gather":
      return fail(node.at, "GLSL ES 3.00 cannot gather texels.");
    default:
      return fail(node.at, "GLSL ES 3.00 cannot count the levels of a texture.");
  }
}
