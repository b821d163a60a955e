import { binary, builtin, constant, construct, convert, literal, part, texture, unary } from "../../ir/expressions.ts";
import type { Expression, TextureOperands } from "../../ir/nodes.ts";
import { f32, i32, plainType, vec3f, type Scalar, type TextureType } from "../../ir/types.ts";
import { like } from "../../legalize/spellings.ts";

// WGSL cannot sample integers. GLSL never filters them, so a sample is the nearest texel.

export const sizeOf = ({ texture: image }: TextureOperands, level?: Expression): Expression =>
  convert(texture("size", { texture: image, level }), "f32");

/** Gathering does take a sampler, and so wraps. The last texel gathered is the one before the coordinates. */
function texelBefore({ texture: image, sampler, layer }: TextureOperands, coordinates: Expression): Expression {
  const channels = [0, 1, 2, 3].map((channel) =>
    part(texture("gather", { component: constant(i32, channel), texture: image, sampler, coordinates, layer }), 3),
  );
  return construct(plainType((image.type as TextureType).sampled as Scalar, 4), channels);
}

function texelPosition({ coordinates, offset }: TextureOperands, size: Expression): Expression {
  const position = builtin("floor", [binary("*", coordinates!, size)]);
  return offset ? binary("+", position, convert(offset, "f32")) : position;
}

/** `level` is an integer. Only level 0 of a 2D texture can be gathered: the rest is loaded, clamped to the edge. */
export function nearestTexel(operands: TextureOperands): Expression {
  const { texture: image, layer, level } = operands;
  const size = sizeOf(operands, level);
  const position = texelPosition(operands, size);
  const coordinates = convert(builtin("clamp", [position, like(size, 0), binary("-", size, like(size, 1))]), "i32");
  const loaded = texture("load", { texture: image, coordinates, layer, level });
  if ((image.type as TextureType).dimension !== "2d") return loaded;
  const gathered = texelBefore(operands, binary("/", binary("+", position, like(size, 1)), size));
  return builtin("select", [gathered, loaded, binary(">", level!, like(level!, 0))]);
}

/** Moves a direction to a quarter of a texel past the centre of its texel, along its face's own axes. */
export function pastTexelCentre(direction: Expression, size: Expression): Expression {
  const magnitudes = builtin("abs", [direction]);
  const largest = [0, 1, 2].map((axis) => part(magnitudes, axis)).reduce((a, b) => builtin("max", [a, b]));
  const isMajor = binary("==", magnitudes, construct(vec3f, [largest]));
  const onCube = binary("/", direction, largest);
  const signs = builtin("sign", [direction]);
  const faceAxes = construct(vec3f, [
    builtin("select", [literal(f32, 1), part(signs, 2), part(isMajor, 2)]),
    literal(f32, -1),
    builtin("select", [part(signs, 1), unary("-", part(signs, 0)), part(isMajor, 0)]),
  ]);
  const half = binary("/", size, literal(f32, 2));
  const texel = builtin("floor", [binary("*", binary("+", onCube, literal(f32, 1)), half)]);
  const moved = binary("+", texel, binary("+", literal(f32, 0.5), binary("*", literal(f32, 0.25), faceAxes)));
  return builtin("select", [binary("-", binary("/", moved, half), literal(f32, 1)), signs, isMajor]);
}

export const nearestCubeTexel = (operands: TextureOperands): Expression => texelBefore(operands, operands.coordinates!);
