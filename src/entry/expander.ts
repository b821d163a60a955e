// Neither API has geometry shaders. To draw a wide line or a polygon's outline, each drawn vertex runs the user's shader for
// all the vertices of its primitive, and then works out where it goes itself. That is expansion, which is in expansion/ and
// which a compiler may lack. This file has what it shares with the rest of the entry point.
import type { Arithmetic, Operand, Pass, PassContext, Value, ValueType, VertexBuilder } from "../builder/pass.ts";
import type { StatementList } from "../builder/statement-list.ts";
import { u32, vec2f, vec4f, type PlainType } from "../ir/types.ts";
import { drawsAs, rasterVaryings, type RasterPlan } from "../state/raster.ts";
import type { Draft } from "./draft.ts";
import type { StoredVertex, VertexPuller } from "./pull.ts";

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

/** The vertex entry point, as expansion sees it. */
export interface Expander extends VertexBuilder {
  readonly draft: Draft;
  readonly depthFromZero: boolean;
  readonly statements: StatementList;
  readonly puller: VertexPuller | undefined;
  /** The fields of the state that made a difference. */
  readonly changedBy: Set<string>;
  drawnVertex(): Value;
  /** Runs the shader and the passes, by default for the vertex that is drawn. The values hold until they run again. */
  shade(stored?: StoredVertex): ShadedVertex;
  /** One of the uniforms of a built-in pass. */
  uniformOf(pass: string, name: string, type: ValueType): Value;
}

/** What `unfixed/raster` adds to a compiler. */
export interface RasterSupport {
  readonly passes: readonly Pass[];
  /** Gives the vertex that the device draws. */
  readonly expand: (b: Expander) => ShadedVertex;
}

/** A quad for a line; a quad for each edge or corner of a triangle; and a triangle where all are filled. */
export function verticesPerPrimitive({ front, back }: RasterPlan, primitive: string): number {
  if (primitive === "line") return VERTICES_PER_QUAD;
  return front === "triangle" && back === "triangle" ? 3 : 3 * VERTICES_PER_QUAD;
}

/** How many of the caller's vertices lie between one primitive and the next. */
export const verticesPerStep = (topology: GPUPrimitiveTopology): number =>
  topology === "line-list" ? 2 : topology === "triangle-list" ? 3 : 1;

export const remainder = (b: Arithmetic, whole: Value, divisor: Operand): Value =>
  b.subtract(whole, b.multiply(b.divide(whole, divisor), divisor));

/** Moves this corner of a point's quad out from the centre. Depth stays, so the near and far planes drop a point whole. */
export function spreadPoint(
  b: Expander,
  centre: Value,
  size: Value,
): { position: Value; varyings: Record<string, Value> } {
  const corner = b.pointCorner();
  const reach = b.multiply(b.divide(size, b.viewportSize()), b.swizzle(centre, "w"));
  return {
    position: b.vector(b.add(b.swizzle(centre, "xy"), b.multiply(corner, reach)), b.swizzle(centre, "zw")),
    varyings: { [rasterVaryings.pointCoordinate]: b.add(b.multiply(corner, b.vector(0.5, -0.5)), 0.5) },
  };
}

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
