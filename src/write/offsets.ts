import { binary, convert, scalarOf, texture } from "../ir/expressions.ts";
import type { Expression, TextureCall } from "../ir/nodes.ts";
import { scalarsOf } from "../ir/values.ts";

const isAllowed = ({ value }: Expression): boolean =>
  value !== undefined && scalarsOf(value).every((lane) => lane >= -8 && lane <= 7);

/** Both languages take offsets from -8 to 7. Any other moves the coordinates, by texels of the largest level. */
export function withAllowedOffset(node: TextureCall): Expression {
  const { operation, operands, at } = node;
  const { coordinates, offset } = operands;
  if (!offset || (operation !== "load" && isAllowed(offset))) return node;
  const size = convert(texture("size", { texture: operands.texture }, at), "f32");
  const step =
    operation === "load" ? convert(offset, scalarOf(coordinates!)) : binary("/", convert(offset, "f32"), size);
  return texture(operation, { ...operands, coordinates: binary("+", coordinates!, step), offset: undefined }, at);
}
