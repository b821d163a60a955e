import { binary, builtin, convert, literal, texture } from "../../ir/expressions.ts";
import type { Expression, TextureCall, TextureOperands } from "../../ir/nodes.ts";
import { comparisonSampler, f32, plainType, sampler, type Scalar, type TextureType } from "../../ir/types.ts";
import { scalarsOf } from "../../ir/values.ts";
import { refuseArguments, type BuiltinFunction } from "./builtins.ts";
import { checkArgumentCount, valuesOf, type CallSite } from "./calls.ts";
import { toInteger, toType } from "./conversion.ts";
import type { Parser } from "./parser.ts";

type Role = keyof TextureOperands;

interface Signature {
  readonly operation: TextureCall["operation"];
  readonly accepts: (type: TextureType) => boolean;
  /** The arguments that follow the coordinates and the layer, but for the optional offset. */
  readonly last?: readonly Role[];
  /** Whether it takes derivatives, which only a fragment stage has. */
  readonly implicitLevel?: boolean;
  /** Whether it samples level 0 without being told to. */
  readonly baseLevel?: boolean;
}

const isDepth = (type: TextureType): boolean => type.sampled === "depth" && !type.multisampled;
const hasLevels = (type: TextureType): boolean => !type.storage && !type.multisampled && type.dimension !== "external";
const isFloat = (type: TextureType): boolean => hasLevels(type) && type.sampled === "f32";
const isSampled = (type: TextureType): boolean => isFloat(type) || isDepth(type);
const hasMipmaps = (type: TextureType): boolean => isFloat(type) && type.dimension !== "1d";
const isFlat = (type: TextureType): boolean => type.dimension === "2d" && !type.arrayed;

const signatures: Readonly<Record<string, Signature>> = {
  Sample: { operation: "sample", accepts: isSampled, implicitLevel: true },
  SampleBias: { operation: "sample", accepts: hasMipmaps, last: ["bias"], implicitLevel: true },
  SampleLevel: { operation: "sample", accepts: isSampled, last: ["level"] },
  SampleGrad: { operation: "sample", accepts: hasMipmaps, last: ["gradientX", "gradientY"] },
  SampleCompare: { operation: "sample", accepts: isDepth, last: ["compare"], implicitLevel: true },
  SampleCompareLevel: { operation: "sample", accepts: isDepth, last: ["compare"], baseLevel: true },
  SampleBaseClampToEdge: {
    operation: "sample",
    accepts: (type) => type.dimension === "external" || (isFloat(type) && isFlat(type)),
    baseLevel: true,
  },
  Gather: {
    operation: "gather",
    accepts: (type) => hasLevels(type) && (type.dimension === "2d" || type.dimension === "cube"),
  },
  GatherCompare: { operation: "gather", accepts: isDepth, last: ["compare"] },
  Load: { operation: "load", accepts: (type) => type.dimension !== "cube" && type.storage?.access !== "write" },
  Store: { operation: "store", accepts: ({ storage }) => !!storage && storage.access !== "read", last: ["texel"] },
  Dimensions: { operation: "size", accepts: () => true },
  NumLayers: { operation: "layers", accepts: (type) => !!type.arrayed },
  NumLevels: { operation: "levels", accepts: hasLevels },
  NumSamples: { operation: "samples", accepts: (type) => !!type.multisampled },
};

const CLAMP_TO_EDGE = "textureSampleBaseClampToEdge";

/** What each argument is for. An optional one is listed if the call has enough arguments for it. */
function rolesOf({ operation, last = [] }: Signature, type: TextureType, { name, operands }: CallSite): Role[] {
  const roles: Role[] = name === "textureGather" && !isDepth(type) ? ["component", "texture"] : ["texture"];
  const samples = operation === "sample" || operation === "gather";
  if (samples) roles.push("sampler");
  if (samples || operation === "load" || operation === "store") {
    roles.push("coordinates");
    if (type.arrayed) roles.push("layer");
  }
  roles.push(...last);
  const hasMore = operands.length > roles.length;
  if (hasLevels(type) && (operation === "load" || (operation === "size" && hasMore))) roles.push("level");
  if (type.multisampled && operation === "load") roles.push("sample");
  const takesOffset = samples && name !== CLAMP_TO_EDGE && (type.dimension === "2d" || type.dimension === "3d");
  if (takesOffset && hasMore) roles.push("offset");
  return roles;
}

function checkRange(p: Parser, node: Expression, role: Role, [low, high]: number[], at: number): Expression {
  if (node.value !== undefined && scalarsOf(node.value).every((value) => value >= low && value <= high)) return node;
  return p.fail(at, `The ${role} must be a constant from ${low} to ${high}.`);
}

function convertOperand(
  p: Parser,
  { operation, last }: Signature,
  type: TextureType,
  role: Role,
  node: Expression,
  at: number,
): Expression {
  const size = type.dimension === "1d" ? 1 : type.dimension === "3d" || type.dimension === "cube" ? 3 : 2;
  const samples = operation === "sample" || operation === "gather";
  switch (role) {
    case "texture":
      return node;
    case "sampler":
      return toType(p, node, last?.[0] === "compare" ? comparisonSampler : sampler, at);
    case "component":
      return checkRange(p, toInteger(p, node, at), role, [0, 3], at);
    case "offset":
      return checkRange(p, toType(p, node, plainType("i32", size), at), role, [-8, 7], at);
    case "coordinates":
    case "gradientX":
    case "gradientY":
      return samples ? toType(p, node, plainType("f32", size), at) : toInteger(p, node, at, size);
    case "level":
      if (!samples) return toInteger(p, node, at);
      return isDepth(type) ? convert(toInteger(p, node, at), "f32") : toType(p, node, f32, at);
    case "layer":
    case "sample":
      return toInteger(p, node, at);
    case "texel":
      return toType(p, node, plainType(type.sampled as Scalar, 4), at);
    default:
      return toType(p, node, f32, at);
  }
}

/** Keeps coordinates half a texel inside the texture, so that the sampler's addressing has no say. */
function clampToEdge(coordinates: Expression, size: Expression): Expression {
  const margin = binary("/", literal(f32, 0.5), convert(size, "f32"));
  return builtin("clamp", [coordinates, margin, binary("-", literal(f32, 1), margin)]);
}

function callTexture(p: Parser, signature: Signature, site: CallSite): Expression {
  const args = valuesOf(p, site);
  const position = site.name === "textureGather" && args[0]?.type.kind !== "texture" ? 1 : 0;
  const type = args.at(position)?.type;
  if (type?.kind !== "texture" || !signature.accepts(type)) return refuseArguments(p, site);
  const roles = rolesOf(signature, type, site);
  if (roles[position] !== "texture") refuseArguments(p, site);
  checkArgumentCount(p, site, roles.length);
  const operands: { -readonly [Key in keyof TextureOperands]: TextureOperands[Key] } = { texture: args[position] };
  roles.forEach((role, i) => (operands[role] = convertOperand(p, signature, type, role, args[i], site.starts[i])));
  if (signature.baseLevel) operands.level = literal(f32, 0);
  if (signature.implicitLevel) p.usage.fragmentOnly ??= site.at;
  if (site.name === CLAMP_TO_EDGE && type.dimension === "2d") {
    const size = texture("size", { texture: operands.texture });
    operands.coordinates = p.helpers.call("clampToEdge", [operands.coordinates!, size], clampToEdge);
  }
  return texture(signature.operation, operands, p.span(site.at));
}

export const textureFunctions = Object.entries(signatures).map(([name, signature]): [string, BuiltinFunction] => [
  `texture${name}`,
  (p, site) => callTexture(p, signature, site),
]);
