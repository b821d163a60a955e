// Decides how a draw's primitives become fragments: by the device alone, or as triangles that the vertex stage makes.
import type { FaceMode, PointStyle, State } from "./state.ts";

export type Primitive = "point" | "line" | "triangle";

/** How a draw is rasterised. It depends on which fields the state has, and on no number but whether lines are 1 wide. */
export interface RasterPlan {
  /** What each face is drawn as. For points and lines both are the same. So are they where one face is culled. */
  readonly front: Primitive;
  readonly back: Primitive;
  /** Whether the vertex stage reads each line or triangle whole, and makes triangles of its own for it. */
  readonly expands: boolean;
  /** An "aliased" line has whole pixels across, and a "rectangle" is for multisampling. */
  readonly lineShape: "aliased" | "rectangle" | "smooth";
  readonly stipplesLines: boolean;
  /** Absent where the device's own rules for points apply. */
  readonly pointShape: PointStyle["shape"] | undefined;
  readonly smoothsPolygons: boolean;
}

/** What the vertex stage sends to the passes that finish its lines, points and polygons. */
export const rasterVaryings = {
  /** 1 where the polygon faces the front. */
  facing: "unfixed_facing",
  pointCoordinate: "unfixed_point_coord",
  /** Across a smooth line and then along it: the distance from the middle, and the distance at which coverage ends. */
  lineCoverage: "unfixed_line_coverage",
  /** The distance along a stippled line in pixels, times w, and w. */
  stippleDistance: "unfixed_stipple_distance",
  /** The pattern's counter at the line's start, and three numbers that say where aliased dashes end. */
  stippleStart: "unfixed_stipple_start",
  /** The distance inside each edge of a smooth polygon in pixels, times w, and w. */
  edgeDistances: "unfixed_edge_distances",
} as const;

/** The high bits of a 32-bit index, where lines are stippled or polygons are expanded. */
export const indexMarks = {
  /** On a triangle's corner: the edge that starts here is inside the polygon. */
  innerEdge: 2 ** 31,
  /** On a primitive's first corner: the stipple pattern runs on from the primitive before. */
  runsOn: 2 ** 30,
} as const;

/** The pattern starts again after this many primitives, because each vertex adds up the lengths of those before it. */
export const LONGEST_STIPPLE_RUN = 1024;

const primitiveOf = (mode: FaceMode = "fill"): Primitive => (mode === "fill" ? "triangle" : mode);

export const drawsAs = ({ front, back }: Pick<RasterPlan, "front" | "back">, primitive: Primitive): boolean =>
  front === primitive || back === primitive;

/** Multisampling takes the place of every kind of smoothing (OpenGL 2.1, sections 3.3.3, 3.4.4 and 3.5.6). */
export function planRaster(state: State, primitive: Primitive, cullMode: GPUCullMode, sampleCount: number): RasterPlan {
  const { polygonMode: modes = {}, lineWidth = 1, point } = state;
  const isPolygon = primitive === "triangle";
  const front = isPolygon ? primitiveOf(cullMode === "front" ? modes.back : modes.front) : primitive;
  const back = isPolygon ? primitiveOf(cullMode === "back" ? modes.front : modes.back) : primitive;
  const faces = { front, back };

  const hasSamples = sampleCount > 1;
  const lineShape = hasSamples ? "rectangle" : state.lineSmooth ? "smooth" : "aliased";
  const stipplesLines = !!state.lineStipple && drawsAs(faces, "line");
  const smoothsPolygons = !!state.polygonSmooth && !hasSamples && drawsAs(faces, "triangle");
  const expands = isPolygon
    ? smoothsPolygons || front !== "triangle" || back !== "triangle"
    : primitive === "line" && (lineWidth !== 1 || stipplesLines || lineShape === "smooth");
  const pointShape = point && drawsAs(faces, "point") ? (hasSamples ? "sprite" : point.shape) : undefined;
  return { front, back, expands, lineShape, stipplesLines, pointShape, smoothsPolygons };
}

/** The width of the `r32uint` textures from which GLSL pulls vertices and indices. Every context allows it. */
export const PULLED_ROW_WORDS = 2048;
