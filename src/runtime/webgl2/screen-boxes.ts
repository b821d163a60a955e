import type { Rect } from "../overlap.ts";
import type { Geometry } from "./geometry.ts";
import type { Parts } from "./methods/method.ts";

/** What a vertex stage gave for one draw: `count` vertices from `first`, for each instance in turn. */
export interface Captured {
  readonly floats: Float32Array;
  /** 4 for the clip position alone, and 5 with the point size. */
  readonly stride: number;
  readonly first: number;
  readonly count: number;
  readonly instanceCount: number;
}

/** A corner on the target. `reach` is how far the primitive may draw past it, in pixels. */
interface Corner {
  x: number;
  y: number;
  reach: number;
  isBehindEye: boolean;
}

/** By the number of corners. A point with a size has its own. */
const reaches = [0, 0.5, 1, 0];

/** More than a rasteriser moves a vertex, in pixels, when it snaps it to its grid. */
const SNAP = 1 / 8;

/** Gives the corners of a primitive, by its number through all the instances. */
function projector(captured: Captured, geometry: Geometry, viewport: Rect): (primitive: number) => Corner[] {
  const { floats, stride, first, count } = captured;
  const { list, corners, primitives } = geometry;
  const [left, bottom, width, height] = viewport;
  return (primitive) => {
    const instance = Math.floor(primitive / primitives);
    const projected: Corner[] = [];
    for (let corner = 0; corner < corners; corner++) {
      const at = stride * (instance * count + list[(primitive % primitives) * corners + corner] - first);
      const w = floats[at + 3];
      projected.push({
        x: left + ((floats[at] / w + 1) * width) / 2,
        y: bottom + ((floats[at + 1] / w + 1) * height) / 2,
        reach: stride === 5 ? Math.max(floats[at + 4], 1) / 2 : reaches[corners],
        isBehindEye: !(w > 0),
      });
    }
    return projected;
  };
}

/** Which side of the line from `a` to `b` a corner is on: 1, -1, or 0 if snapping could change the answer. */
function sideOf(corner: Corner, a: Corner, b: Corner): number {
  const [alongX, alongY, toX, toY] = [b.x - a.x, b.y - a.y, corner.x - a.x, corner.y - a.y];
  const cross = alongX * toY - alongY * toX;
  const doubt = SNAP * (Math.abs(alongX) + Math.abs(alongY) + Math.abs(toX) + Math.abs(toY));
  return Math.abs(cross) > doubt ? Math.sign(cross) : 0;
}

/** Whether two triangles lie on opposite sides of an edge that they share, as a sprite's do. They share no sample. */
function areHalves(first: Corner[], second: Corner[]): boolean {
  const isIn = (triangle: Corner[], { x, y }: Corner): boolean => triangle.some((at) => at.x === x && at.y === y);
  const edge = first.filter((corner) => isIn(second, corner));
  const tips = [first.find((corner) => !isIn(edge, corner)), second.find((corner) => !isIn(edge, corner))];
  if (edge.length !== 2 || !tips[0] || !tips[1]) return false;
  if (first.some(({ isBehindEye }) => isBehindEye) || second.some(({ isBehindEye }) => isBehindEye)) return false;
  return sideOf(tips[0], edge[0], edge[1]) * sideOf(tips[1], edge[0], edge[1]) < 0;
}

/** What lies behind the eye draws nothing, and what passes the eye may reach anywhere. */
function boxRound(corners: Corner[], viewport: Rect): Rect {
  if (corners.every(({ isBehindEye }) => isBehindEye)) return [0, 0, 0, 0];
  if (corners.some(({ isBehindEye }) => isBehindEye)) return viewport;
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, reach } of corners) {
    left = Math.min(left, x - reach);
    bottom = Math.min(bottom, y - reach);
    right = Math.max(right, x + reach);
    top = Math.max(top, y + reach);
  }
  // A far corner would leave no precision for the size, so the box is cut to the viewport first.
  left = Math.max(left, viewport[0]);
  bottom = Math.max(bottom, viewport[1]);
  right = Math.min(right, viewport[0] + viewport[2]);
  top = Math.min(top, viewport[1] + viewport[3]);
  return [left, bottom, Math.max(right - left, 0), Math.max(top - bottom, 0)];
}

/** A box for each primitive, or for each pair of triangles if the whole draw is made of such halves. */
export function screenBoxes(captured: Captured, geometry: Geometry, viewport: Rect): Parts {
  const cornersOf = projector(captured, geometry, viewport);
  const total = geometry.primitives * captured.instanceCount;

  const boxPairs = (): Float64Array | undefined => {
    const bounds = new Float64Array(2 * total);
    for (let primitive = 0; primitive < total; primitive += 2) {
      const [first, second] = [cornersOf(primitive), cornersOf(primitive + 1)];
      if (!areHalves(first, second)) return undefined;
      bounds.set(boxRound(first.concat(second), viewport), 2 * primitive);
    }
    return bounds;
  };
  const pairs = geometry.corners === 3 && total % 2 === 0 ? boxPairs() : undefined;
  if (pairs) return { size: 2, bounds: pairs };

  const bounds = new Float64Array(4 * total);
  for (let primitive = 0; primitive < total; primitive++) {
    bounds.set(boxRound(cornersOf(primitive), viewport), 4 * primitive);
  }
  return { size: 1, bounds };
}
