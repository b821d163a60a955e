// Bitcasts between pairs of `f16` and 32 bits, by packing. GLSL holds an `f16` in a `float`, and naga has no such cast.
import { bitcast, builtin, construct, convert, scalarOf, swizzle } from "../ir/expressions.ts";
import type { Helpers } from "../ir/helpers.ts";
import type { Cast, Expression } from "../ir/nodes.ts";
import { plainType, type PlainType } from "../ir/types.ts";

const sizeOf = ({ type }: Expression): number => (type as PlainType).size;

/** Makes a value of `type` from `count` parts. */
export const assemble = (type: PlainType, count: number, make: (i: number) => Expression): Expression =>
  construct(
    type,
    Array.from({ length: count }, (_, i) => make(i)),
  );

export function legalBitcast(node: Cast, helpers: Helpers): Expression {
  const type = node.type as PlainType;
  const { operand } = node;
  if (scalarOf(operand) === "f16") {
    const words = helpers.call("half_bits", [operand], (x) =>
      assemble(plainType("u32", sizeOf(x) / 2), sizeOf(x) / 2, (i) =>
        builtin("pack2x16float", [convert(swizzle(x, [2 * i, 2 * i + 1]), "f32")]),
      ),
    );
    return bitcast(words, type);
  }
  if (type.scalar !== "f16") return node;
  return helpers.call("halves_from_bits", [bitcast(operand, plainType("u32", type.size / 2))], (x) =>
    assemble(type, type.size / 2, (i) => convert(builtin("unpack2x16float", [swizzle(x, [i])]), "f16")),
  );
}
