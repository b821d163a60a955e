import { fail } from "../../base/error.ts";
import { binary, builtin, constant, convert, literal, texture } from "../../ir/expressions.ts";
import type { Helpers } from "../../ir/helpers.ts";
import type { Expression, TextureCall, TextureOperands } from "../../ir/nodes.ts";
import { f32, i32, type TextureType } from "../../ir/types.ts";
import { operandsOf, textureOperandOrder } from "../../ir/walk.ts";
import { like } from "../../legalize/spellings.ts";
import { withAllowedOffset } from "../offsets.ts";

const simpleNames = {
  load: "textureLoad",
  store: "textureStore",
  size: "textureDimensions",
  layers: "textureNumLayers",
  levels: "textureNumLevels",
  samples: "textureNumSamples",
};

const typeOf = (operands: TextureOperands): TextureType => operands.texture.type as TextureType;

/** The function and arguments for a call that `legalTexture` leaves alone. */
export function textureFunction(node: TextureCall): [name: string, args: readonly Expression[]] {
  const { operation, operands } = node;
  const { compare, bias, level, gradientX, offset, component } = operands;
  const { dimension, sampled } = typeOf(operands);
  const withOperands = (name: string, changes: Partial<TextureOperands>): [string, readonly Expression[]] => {
    const byValue = (operand?: Expression): Expression | undefined => operand && constant(operand.type, operand.value!);
    const changed = { ...operands, offset: byValue(offset), component: byValue(component), ...changes };
    return [name, operandsOf({ ...node, operands: changed })];
  };
  if (operation === "gather") {
    if (sampled === "depth")
      return withOperands(compare ? "textureGatherCompare" : "textureGather", { component: undefined });
    return withOperands("textureGather", component ? {} : { component: constant(i32, 0) });
  }
  if (operation !== "sample") return [simpleNames[operation], operandsOf(node)];
  if (dimension === "external") return withOperands("textureSampleBaseClampToEdge", { level: undefined });
  if (compare) return withOperands(level ? "textureSampleCompareLevel" : "textureSampleCompare", { level: undefined });
  if (level) return withOperands("textureSampleLevel", sampled === "depth" ? { level: convert(level, "i32") } : {});
  return withOperands(gradientX ? "textureSampleGrad" : bias ? "textureSampleBias" : "textureSample", {});
}

type Formula = (operands: TextureOperands) => Expression;

/** Calls a function that applies `formula`, so that it may use each operand many times. Offsets stay constant. */
function inHelper(name: string, operands: TextureOperands, helpers: Helpers, formula: Formula): Expression {
  const roles = textureOperandOrder.filter((role) => operands[role] && role !== "component");
  const args = roles.map((role) => operands[role]!);
  const suffix = roles.filter((role) => ["layer", "bias", "level", "gradientX", "offset"].includes(role));
  return helpers.call([name, ...suffix].join("_"), args, (...parameters) =>
    formula({ ...operands, ...Object.fromEntries(roles.map((role, i) => [role, parameters[i]])) }),
  );
}

const sizeAt = (operands: TextureOperands, level?: Expression): Expression =>
  convert(texture("size", { texture: operands.texture, level }), "f32");

/** The nearest mipmap level to the one that the operands ask for. */
function nearestLevel(operands: TextureOperands): Expression {
  const { coordinates, bias, gradientX, gradientY } = operands;
  let { level } = operands;
  if (!level) {
    const texels = (gradient: Expression): Expression => builtin("length", [binary("*", gradient, sizeAt(operands))]);
    const across = texels(gradientX ?? builtin("dpdx", [coordinates!]));
    const down = texels(gradientY ?? builtin("dpdy", [coordinates!]));
    level = builtin("log2", [builtin("max", [builtin("max", [across, down]), literal(f32, 1e-9)])]);
    if (bias) level = binary("+", level, bias);
  }
  const last = binary("-", convert(texture("levels", { texture: operands.texture }), "f32"), literal(f32, 1));
  return convert(
    builtin("clamp", [builtin("ceil", [binary("-", level, literal(f32, 0.5))]), literal(f32, 0), last]),
    "i32",
  );
}

/** WGSL cannot sample integers. They are never filtered, so this loads the nearest texel, clamped to the edge. */
function loadNearest(operands: TextureOperands): Expression {
  const { texture: image, coordinates, layer, offset } = operands;
  const level = nearestLevel(operands);
  const size = sizeAt(operands, level);
  let position = builtin("floor", [binary("*", coordinates!, size)]);
  if (offset) position = binary("+", position, convert(offset, "f32"));
  const inside = builtin("clamp", [position, like(size, 0), binary("-", size, like(size, 1))]);
  return texture("load", { texture: image, coordinates: convert(inside, "i32"), layer, level });
}

export function legalTexture(node: TextureCall, helpers: Helpers): Expression {
  const { operation, operands, at } = node;
  const { sampled, dimension } = typeOf(operands);
  const { compare, bias, gradientX } = operands;
  if (operation === "sample" && (sampled === "i32" || sampled === "u32")) {
    if (dimension === "cube") fail(at, "WGSL cannot sample a cube map of integers");
    return inHelper("sample_nearest", { ...operands, sampler: undefined }, helpers, loadNearest);
  }
  if (sampled !== "depth" || !(bias ?? gradientX)) return withAllowedOffset(node);
  const level = compare ? gradientX && literal(f32, 0) : convert(nearestLevel(operands), "f32");
  return texture(operation, { ...operands, level, bias: undefined, gradientX: undefined, gradientY: undefined }, at);
}
