import type { BuiltinName } from "../ir/builtins.ts";
import { binary, builtin, convert, literal, part, scalarOf, texture } from "../ir/expressions.ts";
import { Helpers } from "../ir/helpers.ts";
import type { BuiltinCall, Expression } from "../ir/nodes.ts";
import type { Rule } from "../ir/rewrite.ts";
import { isIntegerScalar, partCount, type PlainType, type TextureType } from "../ir/types.ts";

export type Spellings = Partial<Record<BuiltinName, (...args: Expression[]) => Expression>>;

/** A number with the type of `model`. */
export const like = (model: Expression, value: number): Expression => literal(model.type as PlainType, value);

/** Replaces built-ins by formulas. These are rewritten in turn, so one may use another, but not itself. */
export function spell(spellings: Spellings, applies?: (node: BuiltinCall) => boolean): Rule {
  const helpers = new Helpers();
  return {
    enter(node, rewriter) {
      if (node.kind !== "builtin") return undefined;
      const formula = spellings[node.name];
      if (!formula || applies?.(node) === false) return undefined;
      return rewriter.expression(helpers.expand(node.name, node.args, formula));
    },
  };
}

/** Both searches for a bit give -1 where there is none. */
const khronosSpellings: Spellings = {
  saturate: (x) => builtin("clamp", [x, like(x, 0), like(x, 1)]),
  countLeadingZeros: (x) =>
    binary("-", like(x, 31), convert(builtin("firstLeadingBit", [convert(x, "u32")]), scalarOf(x))),
  countTrailingZeros(x) {
    const position = convert(builtin("firstTrailingBit", [x]), "u32");
    return convert(builtin("min", [position, like(position, 32)]), scalarOf(x));
  },
  dot: (a, b) =>
    Array.from({ length: partCount(a.type) }, (_, i) => binary("*", part(a, i), part(b, i))).reduce((sum, product) =>
      binary("+", sum, product),
    ),
};

/** The built-ins that both GLSL and SPIR-V lack. */
export const spellForKhronos = (): Rule =>
  spell(khronosSpellings, (node) => node.name !== "dot" || isIntegerScalar(scalarOf(node)));

/** An external texture is a 2D one there, sampled no nearer to its edges than half a texel. */
export const clampExternalSamples = (): Rule => ({
  expression(node) {
    if (node.kind !== "texture" || node.operation !== "sample") return undefined;
    const { operands, at } = node;
    if ((operands.texture.type as TextureType).dimension !== "external") return undefined;
    const size = convert(texture("size", { texture: operands.texture }), "f32");
    const margin = binary("/", like(size, 0.5), size);
    const coordinates = builtin("clamp", [operands.coordinates!, margin, binary("-", like(size, 1), margin)]);
    return texture("sample", { ...operands, coordinates }, at);
  },
});
