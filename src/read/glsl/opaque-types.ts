import {
  comparisonSampler,
  sampler,
  structType,
  textureType,
  type Member,
  type StructType,
  type TextureShape,
  type Type,
} from "../../ir/types.ts";
import type { Feature } from "./dialect.ts";

// While GLSL is checked, each opaque type is a struct of the handles that it becomes. None reaches the IR.

export interface Shape {
  /** As type names spell it: `2D`, `CubeArray`. */
  readonly name: string;
  readonly dimension: TextureShape["dimension"];
  /** How many coordinates a lookup has, besides the layer. */
  readonly size: number;
  readonly arrayed: boolean;
  readonly isMultisampled: boolean;
  readonly isFiltered: boolean;
  readonly hasLevels: boolean;
  readonly feature: Feature;
}

export interface Opaque {
  readonly type: StructType;
  /** A texture or a sampler alone is Vulkan's. */
  readonly role: "combined" | "texture" | "sampler";
  readonly shape: Shape;
  readonly isShadow: boolean;
  readonly features: readonly Feature[];
}

const shapeTable: readonly [name: string, Shape["dimension"], size: number, Feature][] = [
  ["2D", "2d", 2, "always"],
  ["1D", "2d", 1, "desktop"],
  ["3D", "3d", 3, "texture3D"],
  ["Cube", "cube", 3, "always"],
  ["2DRect", "2d", 2, "desktop"],
  ["1DArray", "2d", 1, "textureArray"],
  ["2DArray", "2d", 2, "textureArray"],
  ["CubeArray", "cube", 3, "textureCubeArray"],
  ["Buffer", "2d", 1, "textureBuffer"],
  ["2DMS", "2d", 2, "textureMultisample"],
  ["2DMSArray", "2d", 2, "textureMultisample"],
  ["ExternalOES", "2d", 2, "textureExternal"],
];

export const shapes: readonly Shape[] = shapeTable.map(([name, dimension, size, feature]) => ({
  name,
  dimension,
  size,
  arrayed: name.endsWith("Array"),
  isMultisampled: name.includes("MS"),
  isFiltered: !/MS|Buffer/.test(name),
  hasLevels: !/MS|Buffer|Rect/.test(name),
  feature,
}));

export const opaqueTypes = new Map<Type, Opaque>();

function define(name: string, role: Opaque["role"], shape: Shape, sampled: TextureShape["sampled"]): void {
  const { dimension, arrayed } = shape;
  const isShadow = sampled === "depth";
  const members: Member[] = [];
  if (role !== "sampler") {
    members.push({ name: "", type: textureType({ dimension, sampled, arrayed, multisampled: shape.isMultisampled }) });
  }
  if (role !== "texture" && shape.isFiltered) members.push({ name: "", type: isShadow ? comparisonSampler : sampler });

  const features = [shape.feature];
  if (role !== "combined") features.push("glsl420");
  if (isShadow) features.push(shape.name === "Cube" ? "glsl130" : "textureShadow");
  if (sampled === "i32" || sampled === "u32") features.push("glsl130");
  if (shape.name === "1DArray") features.push("desktop");
  const type = structType(name, members);
  opaqueTypes.set(type, { type, role, shape, isShadow, features });
}

for (const shape of shapes) {
  for (const [prefix, sampled] of Object.entries({ "": "f32", i: "i32", u: "u32" } as const)) {
    define(`${prefix}sampler${shape.name}`, "combined", shape, sampled);
    define(`${prefix}texture${shape.name}`, "texture", shape, sampled);
  }
  if (shape.isFiltered && shape.name !== "3D") define(`sampler${shape.name}Shadow`, "combined", shape, "depth");
}
define("sampler", "sampler", shapes[0], "f32");
define("samplerShadow", "sampler", shapes[0], "depth");
