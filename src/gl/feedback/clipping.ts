// Clipping and the viewport on the CPU (OpenGL 2.1, sections 2.11 and 2.12), for vertices laid out as `Shaded`.
import { Shaded } from "../draw/stages.ts";
import type { StateRecords } from "../state/state.ts";

export type Vertex = Float32Array;

/** A vertex is inside where this is not negative. */
export type Boundary = (vertex: Vertex) => number;

const viewVolume: readonly Boundary[] = [0, 1, 2].flatMap((axis) =>
  [1, -1].map((sign) => (vertex: Vertex) => vertex[3] + sign * vertex[axis]),
);

export function boundariesOf({ clipPlanes }: StateRecords): Boundary[] {
  const planes = clipPlanes.filter(({ enabled }) => enabled);
  return [
    ...viewVolume,
    ...planes.map(
      ({ equation }) =>
        (vertex: Vertex) =>
          equation.reduce((sum, factor, i) => sum + factor * vertex[Shaded.clipVertex + i], 0),
    ),
  ];
}

export const isInside = (vertex: Vertex, boundaries: readonly Boundary[]): boolean =>
  boundaries.every((distance) => distance(vertex) >= 0);

function crossing(inside: Vertex, outside: Vertex, distance: Boundary): Vertex {
  const t = distance(inside) / (distance(inside) - distance(outside));
  return inside.map((value, i) => value + t * (outside[i] - value));
}

/** What is left of a line, which may be nothing. */
export function clipLine(line: readonly Vertex[], boundaries: readonly Boundary[]): Vertex[] {
  let [a, b] = line;
  for (const distance of boundaries) {
    const [hasA, hasB] = [distance(a) >= 0, distance(b) >= 0];
    if (!hasA && !hasB) return [];
    if (!hasA) a = crossing(b, a, distance);
    if (!hasB) b = crossing(a, b, distance);
  }
  return [a, b];
}

export interface Corner {
  readonly vertex: Vertex;
  /** Whether the outline has the edge that starts here. */
  readonly hasEdge: boolean;
}

export function clipPolygon(polygon: readonly Corner[], boundaries: readonly Boundary[]): readonly Corner[] {
  for (const distance of boundaries) {
    if (polygon.every(({ vertex }) => distance(vertex) >= 0)) continue;
    polygon = polygon.flatMap((corner, i, all) => {
      const { vertex, hasEdge } = corner;
      const next = all[(i + 1) % all.length].vertex;
      const [isIn, isNextIn] = [distance(vertex) >= 0, distance(next) >= 0];
      if (isIn) return isNextIn ? [corner] : [corner, { vertex: crossing(vertex, next, distance), hasEdge: true }];
      return isNextIn ? [{ vertex: crossing(next, vertex, distance), hasEdge }] : [];
    });
  }
  return polygon;
}

/** x, y and z in the window, and clip w. */
export function toWindow({ view: { viewport, depthRange } }: StateRecords, [x, y, z, w]: Vertex): number[] {
  const fraction = (value: number): number => (w === 0 ? value + 1 : value / w + 1) / 2;
  return [
    viewport[0] + fraction(x) * viewport[2],
    viewport[1] + fraction(y) * viewport[3],
    depthRange[0] + fraction(z) * (depthRange[1] - depthRange[0]),
    w,
  ];
}
