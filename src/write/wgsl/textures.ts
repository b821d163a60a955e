import { binary, builtin, constant, convert, literal, part, rolesOf, texture } from "../../ir/expressions.ts";
import type { Helpers } from "../../ir/helpers.ts";
import type { Expression, TextureCall, TextureOperands } from "../../ir/nodes.ts";
import { f32, i32, type TextureType } from "../../ir/types.ts";
import { nearestCubeTexel, nearestTexel, pastTexelCentre, sizeOf } from "./integer-textures.ts";

const simpleNames = {
  load: "textureLoad",
  store: "textureStore",
  size: "textureDimensions",
  layers: "textureNumLayers",
  levels: "textureNumLevels",
  samples: "textureNumSamples",
};

const typeOf = (operands: TextureOperands): TextureType => operands.texture.type as TextureType;

export function functionName({ operation, operands }: TextureCall): string {
  const { compare, bias, level, gradientX } = operands;
  if (operation === "gather") return compare ? "textureGatherCompare" : "textureGather";
  if (operation !== "sample") return simpleNames[operation];
  if (typeOf(operands).dimension === "external") return "textureSampleBaseClampToEdge";
  return `textureSample${compare ? "Compare" : ""}${level ? "Level" : gradientX ? "Grad" : bias ? "Bias" : ""}`;
}

/** The arguments for a call that `legalTexture` leaves alone. */
export function argumentsOf(node: TextureCall): readonly Expression[] {
  const { operation, operands } = node;
  const { sampled, dimension } = typeOf(operands);
  const { compare, level, offset, component } = operands;
  const hasDepths = sampled === "depth";
  if (operation !== "gather" && !hasDepths && !offset && dimension !== "external") return node.args;
  const takesLevel = level && !compare && dimension !== "external";
  const args = [
    operation === "gather" && !hasDepths ? constant(i32, component?.value ?? 0) : undefined,
    operands.texture,
    operands.sampler,
    operands.coordinates,
    operands.layer,
    compare,
    operands.bias,
    takesLevel ? (hasDepths ? convert(level, "i32") : level) : undefined,
    operands.gradientX,
    operands.gradientY,
    offset && constant(offset.type, offset.value!),
    operands.sample,
    operands.texel,
  ];
  return args.filter((arg) => arg !== undefined);
}

/** Calls a function that applies `formula`, which may then use each operand many times. */
function inHelper(
  helpers: Helpers,
  name: string,
  operands: TextureOperands,
  formula: (operands: TextureOperands) => Expression,
): Expression {
  const roles = rolesOf(operands);
  const args = roles.map((role) => operands[role]!);
  // The types do not tell a bias from a level.
  return helpers.call(operands.bias ? `${name}_biased` : name, args, (...parameters) =>
    formula({ ...operands, ...Object.fromEntries(roles.map((role, i) => [role, parameters[i]])) }),
  );
}

/** The level of detail, from the longer step in texels between neighbouring pixels. */
function levelOfDetail(operands: TextureOperands): Expression {
  const { coordinates, bias, gradientX, gradientY } = operands;
  const size = sizeOf(operands);
  const gradients = [gradientX ?? builtin("dpdx", [coordinates!]), gradientY ?? builtin("dpdy", [coordinates!])];
  const steps = gradients.map((gradient) => builtin("length", [binary("*", gradient, size)]));
  const level = builtin("log2", [builtin("max", [builtin("max", steps), literal(f32, 1e-9)])]);
  return bias ? binary("+", level, bias) : level;
}

/** The nearest level that the texture has, as an `i32`. */
function nearestLevel(operands: TextureOperands): Expression {
  const level = builtin("ceil", [binary("-", operands.level ?? levelOfDetail(operands), literal(f32, 0.5))]);
  const last = binary("-", convert(texture("levels", { texture: operands.texture }), "f32"), literal(f32, 1));
  return convert(builtin("clamp", [level, literal(f32, 0), last]), "i32");
}

const withoutLevel = { bias: undefined, level: undefined, gradientX: undefined, gradientY: undefined };

function sampleIntegers(operands: TextureOperands, helpers: Helpers): Expression {
  if (typeOf(operands).dimension === "cube") {
    const coordinates = helpers.call(
      "past_texel_centre",
      [operands.coordinates!, part(sizeOf(operands), 0)],
      pastTexelCentre,
    );
    return inHelper(helpers, "nearest_texel", { ...operands, ...withoutLevel, coordinates }, nearestCubeTexel);
  }
  return inHelper(helpers, "sample_integers", operands, (given) =>
    inHelper(helpers, "nearest_texel", { ...given, ...withoutLevel, level: nearestLevel(given) }, nearestTexel),
  );
}

/** Puts lookups that WGSL has in place of those that only GLSL has. */
export function legalTexture(node: TextureCall, helpers: Helpers): Expression {
  const { operation, operands, at } = node;
  const { sampled } = typeOf(operands);
  const { compare, bias, gradientX } = operands;
  if (operation === "sample" && (sampled === "i32" || sampled === "u32")) return sampleIntegers(operands, helpers);
  if (!compare || !(bias ?? gradientX)) return node;
  // WGSL compares depths only at the implicit level or at level 0.
  return texture(operation, { ...operands, ...withoutLevel, level: gradientX && literal(f32, 0) }, at);
}
