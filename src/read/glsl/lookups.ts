import { mapped } from "../../base/lists.ts";
import { binary, builtin, constant, construct, convert, literal, swizzle, texture } from "../../ir/expressions.ts";
import type { Expression, TextureOperands } from "../../ir/nodes.ts";
import { f32, i32, plainType, vec4f, type PlainType, type Scalar } from "../../ir/types.ts";
import { scalarsOf } from "../../ir/values.ts";
import { hasEffects } from "../../ir/walk.ts";
import type { Context } from "./context.ts";
import { promote } from "./conversions.ts";
import type { Feature } from "./dialect.ts";
import { flattened, withKnownHandles } from "./handles.ts";
import { opaqueTypes, shapes, type Opaque, type Shape } from "./opaque-types.ts";
import type { Mutable } from "./symbols.ts";

/** What a texture function's name says. */
export interface Lookup {
  readonly operation: "sample" | "gather" | "load" | "size" | "levels" | "samples";
  readonly feature: Feature;
  readonly projects?: boolean;
  readonly detail?: "Lod" | "Grad" | "";
  readonly hasOffset?: boolean;
  /** The names from before 1.30 have the sampler's type in them. */
  readonly shape?: Shape;
  readonly isShadow?: boolean;
  /** Desktop's `shadow2D` gives its result as a luminance. */
  readonly isLuminance?: boolean;
}

/** The names that follow no pattern, and then each other one that has been met. */
const lookups = new Map<string, Lookup>([
  ["texelFetch", { operation: "load", feature: "glsl130" }],
  ["texelFetchOffset", { operation: "load", feature: "glsl130", hasOffset: true }],
  ["textureGather", { operation: "gather", feature: "textureGather" }],
  ["textureGatherOffset", { operation: "gather", feature: "textureGather", hasOffset: true }],
  ["textureSize", { operation: "size", feature: "glsl130" }],
  ["textureQueryLevels", { operation: "levels", feature: "textureLevels" }],
  ["textureSamples", { operation: "samples", feature: "textureLevels" }],
]);

/** The parts of every other name: a verb, a shape if it is from before 1.30, the form, and an extension's suffix. */
const LOOKUP_NAME =
  /^(textureSize|texelFetch|texture|shadow)([123]D\w*?|Cube(?:Array)?|Buffer)??(Proj)?(Lod|Grad)?(Offset)?(EXT|ARB)?$/;

/** The feature that brings a sampling function with a shape in its name, if any does. */
function legacyFeature(
  { shape, isShadow, detail, hasOffset }: Omit<Lookup, "feature">,
  suffix: string | undefined,
): Feature | undefined {
  if (!shape!.isFiltered || (suffix && hasOffset)) return undefined;
  if (isShadow && shape!.size === 3)
    return shape!.name === "Cube" && !suffix && detail !== "Lod" ? "gpuShader4" : undefined;
  if (!suffix) return hasOffset || detail === "Grad" ? "gpuShader4" : isShadow ? "desktop" : shape!.feature;
  if (!isShadow) return detail ? "textureLod" : undefined;
  if (suffix === "ARB") return detail === "Grad" ? "textureLod" : undefined;
  return detail ? undefined : "textureShadow";
}

function parseLookup(name: string): Lookup | undefined {
  const [, verb, shapeName, projection, detail = "", offset, suffix] = LOOKUP_NAME.exec(name) ?? [];
  const shape = shapes.find((candidate) => candidate.name === shapeName);
  const form = {
    operation: "sample",
    projects: !!projection,
    detail: detail as Lookup["detail"],
    hasOffset: !!offset,
  } as const;
  if (!shape) return verb === "texture" && !shapeName && !suffix ? { ...form, feature: "glsl130" } : undefined;
  if (verb === "texelFetch" || verb === "textureSize") {
    const later = projection || detail || suffix ? undefined : lookups.get(verb + (offset ?? ""));
    return later && { ...later, shape, feature: "gpuShader4" };
  }
  const isShadow = verb === "shadow";
  const legacy = { ...form, shape, isShadow, isLuminance: isShadow && suffix !== "EXT" };
  const feature = legacyFeature(legacy, suffix);
  return feature && { ...legacy, feature };
}

export function lookupNamed(name: string): Lookup | undefined {
  const lookup = lookups.get(name) ?? parseLookup(name);
  if (lookup) lookups.set(name, lookup);
  return lookup;
}

/** A call's arguments by their meaning, in GLSL's shapes. */
type Arguments = Mutable<TextureOperands>;
type Role = keyof Arguments;
type Form = [role: Role, scalar: Scalar, size: number, isOptional?: boolean][];

/** How many components of the coordinates come before the depth to compare with. */
const comparedLane = ({ size, arrayed }: Shape): number => Math.max(size + Number(arrayed), 2);

/** The parameters after the sampler, or nothing if the function does not take this sampler. */
function formOf(c: Context, lookup: Lookup, { shape, isShadow }: Opaque, givenSize: number): Form | undefined {
  const { operation, projects, detail, hasOffset } = lookup;
  const isCube = shape.dimension === "cube";
  const lanes = shape.size + Number(shape.arrayed);
  const level: Form = shape.hasLevels ? [["level", "i32", 1]] : [];
  const offset: Form = hasOffset ? [["offset", "i32", shape.size]] : [];
  if (hasOffset && (isCube || !shape.isFiltered)) return undefined;
  if (operation === "size") return level;
  if (operation === "levels") return shape.hasLevels ? [] : undefined;
  if (operation === "samples") return shape.isMultisampled ? [] : undefined;
  if (operation === "load") {
    const sample: Form = shape.isMultisampled ? [["sample", "i32", 1]] : [];
    return isCube || isShadow ? undefined : [["coordinates", "i32", lanes], ...level, ...sample, ...offset];
  }
  if (!shape.isFiltered) return undefined;
  if (operation === "gather") {
    if (shape.size === 1 || shape.dimension === "3d") return undefined;
    const rest: Form = isShadow ? [["compare", "f32", 1], ...offset] : [...offset, ["component", "i32", 1, true]];
    return [["coordinates", "f32", lanes], ...rest];
  }

  if ((projects && (isCube || shape.arrayed)) || (detail === "Lod" && !shape.hasLevels)) return undefined;
  const size = (isShadow ? comparedLane(shape) + 1 : lanes) + Number(projects);
  const form: Form = [["coordinates", "f32", projects && givenSize === 4 ? 4 : Math.min(size, 4)]];
  if (size > 4) form.push(["compare", "f32", 1]);
  if (detail === "Lod") form.push(["level", "f32", 1]);
  if (detail === "Grad") form.push(["gradientX", "f32", shape.size], ["gradientY", "f32", shape.size]);
  form.push(...offset);
  if (!detail && c.stage === "fragment" && shape.hasLevels) form.push(["bias", "f32", 1, true]);
  return form;
}

function fitsName(lookup: Lookup, { role, shape, isShadow }: Opaque): boolean {
  const needsSampler = lookup.operation === "sample" || lookup.operation === "gather";
  if (role === "sampler" || (needsSampler && role !== "combined")) return false;
  const name = shape.name === "ExternalOES" ? "2D" : shape.name;
  return !lookup.shape || (lookup.shape.name === name && !!lookup.isShadow === isShadow);
}

function checkConstant(c: Context, node: Expression | undefined, what: string, low: number, high: number): void {
  if (node && (node.value === undefined || scalarsOf(node.value).some((value) => value < low || value > high))) {
    c.fail(`A lookup's ${what} must be constant, and from ${low} to ${high}.`);
  }
}

export function applyLookup(c: Context, lookup: Lookup, args: readonly Expression[]): Expression | undefined {
  const opaque = args.length > 0 ? opaqueTypes.get(args[0].type) : undefined;
  const form = opaque && fitsName(lookup, opaque) && formOf(c, lookup, opaque, (args[1]?.type as PlainType)?.size);
  if (!form || args.length - 1 > form.length || (args.length <= form.length && !form[args.length - 1][3])) return;
  let operands = mapped(args, (arg, i) => (i > 0 ? promote(c, arg, form[i - 1][1]) : arg));
  if (operands.some(({ type }, i) => i > 0 && type !== plainType(form[i - 1][1], form[i - 1][2]))) return;
  if (lookup.shape && lookup.detail === "Lod" && c.stage === "fragment") {
    c.need("textureLod", "A fragment shader's lookup at a given level");
  }

  const { shape, isShadow } = opaque;
  const splitsCoordinates = lookup.projects || isShadow || shape.arrayed || shape.name === "Buffer";
  if (splitsCoordinates || (operands.length > 2 && operands.some(hasEffects))) operands = c.out.repeatable(operands);
  return withKnownHandles(c, operands, (known) => {
    const handles = flattened(known[0]);
    const given: Arguments = { texture: handles[0], sampler: handles[1] };
    for (let i = 1; i < known.length; i++) given[form[i - 1][0]] = known[i];
    checkConstant(c, given.offset, "offset", -8, 7);
    checkConstant(c, given.component, "component", 0, 3);
    return lower(c, lookup, opaque, given);
  });
}

const lanesFrom = (node: Expression, first: number, count = 1): Expression =>
  count === (node.type as PlainType).size ? node : swizzle(node, [0, 1, 2, 3].slice(first, first + count));

/** A 1D texture is one row of a 2D one. */
function inRow(node: Expression, y: number): Expression {
  const type = node.type as PlainType;
  return construct(plainType(type.scalar, 2), [node, literal(type, y)]);
}

function sizeOf(c: Context, shape: Shape, image: Expression, level?: Expression): Expression {
  const size = convert(texture("size", { texture: image, level }, c.here()), "i32");
  if (shape.name === "Buffer") return binary("*", lanesFrom(size, 0), lanesFrom(size, 1));
  const extent = shape.size === 1 ? lanesFrom(size, 0) : size;
  if (!shape.arrayed) return extent;
  const layers = convert(texture("layers", { texture: image }, c.here()), "i32");
  return construct(plainType("i32", (extent.type as PlainType).size + 1), [extent, layers]);
}

function load(c: Context, shape: Shape, image: Expression, given: Arguments): Expression {
  const { offset, sample, level = sample ? undefined : constant(i32, 0) } = given;
  const layer = shape.arrayed ? lanesFrom(given.coordinates!, shape.size) : undefined;
  let coordinates = lanesFrom(given.coordinates!, 0, shape.size);
  if (offset) coordinates = binary("+", coordinates, offset);
  if (shape.name === "Buffer") {
    const width = convert(lanesFrom(texture("size", { texture: image }, c.here()), 0), "i32");
    coordinates = construct(plainType("i32", 2), [binary("%", coordinates, width), binary("/", coordinates, width)]);
  } else if (shape.size === 1) coordinates = inRow(coordinates, 0);
  return texture("load", { texture: image, coordinates, layer, level, sample }, c.here());
}

/** Takes GLSL's one vector apart, into the coordinates, the layer and the depth to compare with. */
function splitCoordinates({ projects }: Lookup, { shape, isShadow }: Opaque, operands: Arguments): void {
  const whole = operands.coordinates!;
  const projected = (node: Expression): Expression =>
    projects ? binary("/", node, lanesFrom(whole, (whole.type as PlainType).size - 1)) : node;
  operands.coordinates = projected(lanesFrom(whole, 0, shape.size));
  if (isShadow) operands.compare ??= projected(lanesFrom(whole, comparedLane(shape)));
  if (shape.arrayed) {
    const nearest = builtin("floor", [binary("+", lanesFrom(whole, shape.size), literal(f32, 0.5))]);
    operands.layer = convert(nearest, "i32");
  }
}

function lower(c: Context, lookup: Lookup, opaque: Opaque, operands: Arguments): Expression {
  const { operation } = lookup;
  const { shape, isShadow } = opaque;
  const image = operands.texture;
  if (operation === "size") return sizeOf(c, shape, image, operands.level);
  if (operation === "load") return load(c, shape, image, operands);
  if (operation === "levels" || operation === "samples") {
    return convert(texture(operation, { texture: image }, c.here()), "i32");
  }

  splitCoordinates(lookup, opaque, operands);
  if (shape.size === 1) {
    for (const role of ["coordinates", "gradientX", "gradientY", "offset"] as const) {
      operands[role] &&= inRow(operands[role], role === "coordinates" ? 0.5 : 0);
    }
  }
  if (shape.name === "2DRect") {
    const size = convert(texture("size", { texture: image }, c.here()), "f32");
    for (const role of ["coordinates", "gradientX", "gradientY"] as const) {
      operands[role] &&= binary("/", operands[role], size);
    }
  }
  if (operation === "gather" && !isShadow) operands.component ??= constant(i32, 0);
  if (operation === "sample" && c.stage === "vertex" && !lookup.detail) operands.level = constant(f32, 0);
  const result = texture(operation, operands, c.here());
  return lookup.isLuminance ? construct(vec4f, [swizzle(result, [0, 0, 0]), constant(f32, 1)]) : result;
}
