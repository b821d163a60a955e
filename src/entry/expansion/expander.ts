// What the parts of expansion share. Neither API has geometry shaders, so each drawn vertex runs the user's shader for all
// the vertices of its primitive, and then works out where it goes itself.
import type { Arithmetic, Operand, PassContext, Value, ValueType } from "../../builder/pass.ts";
import { u32, vec2f, vec4f, type PlainType } from "../../ir/types.ts";
import { drawsAs, rasterVaryings, type RasterPlan } from "../../state/raster.ts";
import type { Draft } from "../draft.ts";

export const VERTICES_PER_QUAD = 6;

/** One of the user's vertices, after the shader and the passes. */
export interface ShadedVertex {
  /** In the source's clip space. */
  readonly position: Value;
  readonly pointSize: Value | undefined;
  /** Those that go to the hardware. */
  readonly clipDistances: readonly Value[];
  readonly varyings: ReadonlyMap<string, Value>;
}

/** A line or a triangle. */
export interface ShadedPrimitive {
  readonly corners: readonly ShadedVertex[];
  /** For each corner, whether the edge that starts there belongs to the outline. */
  readonly isOutline: readonly Value[];
}

/** Where one drawn vertex goes. */
export interface Placement {
  /** In the source's clip space. */
  readonly position: Value;
  /** How much it takes of each corner's varyings, as a vector whose components add up to 1. */
  readonly weights: Value;
  /** False for every vertex of a triangle that is not to be drawn. */
  readonly isShown: Value;
  /** Those of `rasterVaryings`. */
  readonly varyings: Readonly<Record<string, Value>>;
}

/** The vertex entry point, as expansion sees it. Primitives are numbered from the start of the draw. */
export interface Expander extends Arithmetic {
  readonly draft: Draft;
  readonly depthFromZero: boolean;
  viewportSize(): Value;
  pointCorner(): Value;
  /** One of the uniforms of a built-in pass. */
  uniformOf(pass: string, name: string, type: ValueType): Value;
  shadePrimitive(number: Value): ShadedPrimitive;
  /** Adds up `term` of the primitives before this one, for as long as the pattern runs on. */
  sumOverRun(number: Value, term: (earlier: Value) => Value): Value;
}

/** A quad for a line; a quad for each edge or corner of a triangle; and a triangle where all are filled. */
export function verticesPerPrimitive({ front, back }: RasterPlan, primitive: string): number {
  if (primitive === "line") return VERTICES_PER_QUAD;
  return front === "triangle" && back === "triangle" ? 3 : 3 * VERTICES_PER_QUAD;
}

/** How many of the caller's vertices lie between one primitive and the next. */
export const verticesPerStep = (topology: GPUPrimitiveTopology): number =>
  topology === "line-list" ? 2 : topology === "triangle-list" ? 3 : 1;

export const lanesOf = (b: Arithmetic, vector: Value): Value[] =>
  [..."xyzw".slice(0, vector.type.size)].map((lane) => b.swizzle(vector, lane));

/** The item that a `u32` counts to. */
export const choose = (b: Arithmetic, index: Value, items: readonly Value[]): Value =>
  items.reduce((chosen, item, i) => b.select(b.compare("equal", index, i), item, chosen));

export const remainder = (b: Arithmetic, whole: Value, divisor: Operand): Value =>
  b.subtract(whole, b.multiply(b.divide(whole, divisor), divisor));

export const yes = (b: Arithmetic): Value => b.constant({ scalar: "bool", size: 1 }, 1);

/** Rasterisers put vertices on a grid, which also keeps rounding errors from moving one into the next pixel. */
const SUBPIXELS = 256;

/** Where a clip position lies, in pixels from the lower left of the viewport. */
export function toPixels(b: Expander, position: Value): Value {
  const unit = b.add(b.multiply(b.divide(b.swizzle(position, "xy"), b.swizzle(position, "w")), 0.5), 0.5);
  return b.divide(b.math("round", b.multiply(b.multiply(unit, b.viewportSize()), SUBPIXELS)), SUBPIXELS);
}

/** The other way. `depth` is z divided by w. */
export function fromPixels(b: Expander, pixels: Value, depth: Value, w: Value): Value {
  return b.multiply(b.vector(b.subtract(b.divide(b.multiply(pixels, 2), b.viewportSize()), 1), depth, 1), w);
}

/** How far a clip position is inside the three lower planes of the view volume, and inside the three upper ones. */
export function insideBy(b: Expander, position: Value): [Value, Value] {
  const [xyz, w] = [b.swizzle(position, "xyz"), b.swizzle(position, "w")];
  return [b.add(xyz, b.depthFromZero ? b.vector(w, w, 0) : w), b.subtract(w, xyz)];
}

/** A depth after polygon offset, which may not push it out of the view volume. */
export const offsetDepth = (b: Expander, depth: Value, offset: Value | undefined): Value =>
  offset ? b.math("clamp", b.add(depth, offset), b.depthFromZero ? 0 : -1, 1) : depth;

/** The varyings that expansion gives, for a stage that is lowered alone and so cannot ask the other. */
export function expansionVaryings({ raster, primitive, pointsAsQuads }: PassContext): [string, PlainType][] {
  const all: [boolean, string, PlainType][] = [
    [raster.expands && primitive === "triangle", rasterVaryings.facing, u32],
    [pointsAsQuads, rasterVaryings.pointCoordinate, vec2f],
    [raster.lineShape === "smooth" && drawsAs(raster, "line"), rasterVaryings.lineCoverage, vec4f],
    [raster.stipplesLines, rasterVaryings.stippleDistance, vec2f],
    [raster.stipplesLines, rasterVaryings.stippleStart, vec4f],
    [raster.smoothsPolygons, rasterVaryings.edgeDistances, vec4f],
  ];
  return all.filter(([isGiven]) => isGiven).map(([, name, type]) => [name, type]);
}
