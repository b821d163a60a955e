// Finds the pixels that each primitive of a draw may touch, from the clip positions of its corners.

import type { Rect, Spans } from "./levels.ts";

/** What a vertex stage gave for each corner of a draw's primitives, in order. */
export interface Corners {
  /** Four for each: its clip position. */
  readonly floats: Float32Array;
  /** Whether each is a point with its size in place of z. */
  readonly hasSizes?: boolean;
  /** 1 to 3, or 6 for a point that is drawn as two triangles. */
  readonly perPrimitive: number;
}

export interface ScreenBoxes {
  /** The primitives in a box, which do not overlap each other. */
  readonly size: number;
  readonly bounds: Float64Array;
  /** Narrows the boxes that are mostly empty, as those of long, thin primitives are. */
  readonly spans: Spans;
}

/** How far a primitive may draw past its corners, in pixels, by their number. A point with a size has its own. */
const reaches = [0, 0.5, 1];

/** More than a rasteriser moves a vertex, in pixels, when it snaps it to its grid. */
const SNAP = 1 / 8;

/** No sample lies this near a pixel's edge, so a rounding error need not add a pixel to a box. */
const SLIVER = 1 / 256;

/** A box is narrowed if it has this many pixels, and its primitives cover less than this share of them. */
const SPARSE = { pixels: 128, share: 1 / 3 };

/** A rasteriser clips a primitive that reaches further than this, and its edges may then move. */
const FARTHEST = 2 ** 13;

/** Corners on the target, by their numbers. */
class Projection {
  readonly #corners: Corners;
  readonly #viewport: Rect;
  readonly #clip: Rect;

  constructor(corners: Corners, viewport: Rect, clip: Rect) {
    this.#corners = corners;
    this.#viewport = viewport;
    this.#clip = clip;
  }

  #read(corner: number, field: number): number {
    return this.#corners.floats[4 * corner + field];
  }

  /** Axis 0 is x, and 1 is y. */
  #at(corner: number, axis: number): number {
    const unit = (this.#read(corner, axis) / this.#read(corner, 3) + 1) / 2;
    return this.#viewport[axis] + unit * this.#viewport[axis + 2];
  }

  #countBehindEye(start: number, end: number): number {
    let count = 0;
    for (let corner = start; corner < end; corner++) if (!(this.#read(corner, 3) > 0)) count++;
    return count;
  }

  /** Twice a triangle's signed area, or 0 if snapping could change the sign. */
  #winding(a: number, b: number, c: number): number {
    const x = this.#at(a, 0);
    const y = this.#at(a, 1);
    const alongX = this.#at(b, 0) - x;
    const alongY = this.#at(b, 1) - y;
    const toX = this.#at(c, 0) - x;
    const toY = this.#at(c, 1) - y;
    const cross = alongX * toY - alongY * toX;
    return Math.abs(cross) > SNAP * (Math.abs(alongX) + Math.abs(alongY) + Math.abs(toX) + Math.abs(toY)) ? cross : 0;
  }

  /** Which corner of a triangle is the same as `corner`, or -1. Depth counts, since it decides where an edge is clipped. */
  #findIn(triangle: number, corner: number): number {
    for (let k = 0; k < 3; k++) {
      let field = 0;
      while (field < 4 && this.#read(triangle + k, field) === this.#read(corner, field)) field++;
      if (field === 4) return k;
    }
    return -1;
  }

  /** Whether two triangles lie on opposite sides of an edge that they share, as a sprite's do. They share no sample. */
  areHalves(first: number): boolean {
    if (this.#countBehindEye(first, first + 6) > 0) return false;
    for (let tip = 0; tip < 3; tip++) {
      const a = first + ((tip + 1) % 3);
      const b = first + ((tip + 2) % 3);
      const otherA = this.#findIn(first + 3, a);
      const otherB = otherA < 0 ? -1 : this.#findIn(first + 3, b);
      if (otherB < 0 || otherB === otherA) continue;
      const otherTip = first + 3 + (3 - otherA - otherB);
      return this.#winding(a, b, first + tip) * this.#winding(a, b, otherTip) < 0;
    }
    return false;
  }

  /** In whole pixels. What lies behind the eye draws nothing, and what passes the eye may reach anywhere. */
  putBox(start: number, end: number, bounds: Float64Array, at: number): void {
    const behind = this.#countBehindEye(start, end);
    if (behind > 0) return behind < end - start ? bounds.set(this.#clip, at) : undefined;
    const { hasSizes, perPrimitive } = this.#corners;
    const reach = hasSizes ? Math.max(this.#read(start, 2), 1) / 2 : (reaches[perPrimitive] ?? 0);
    for (let axis = 0; axis < 2; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let corner = start; corner < end; corner++) {
        const place = this.#at(corner, axis);
        low = Math.min(low, place);
        high = Math.max(high, place);
      }
      // A far corner would leave no precision for the size, so the box is clipped first.
      low = Math.max(low - reach, this.#clip[axis]);
      high = Math.min(high + reach, this.#clip[axis] + this.#clip[axis + 2]);
      bounds[at + axis] = Math.floor(low + SLIVER);
      bounds[at + axis + 2] = high <= low ? 0 : Math.ceil(high - SLIVER) - bounds[at + axis];
    }
  }

  /** Whether lines or triangles leave most of their box empty, and lie where their edges can be trusted. */
  isSparse(start: number, end: number, boxPixels: number): boolean {
    const { perPrimitive } = this.#corners;
    if (perPrimitive === 1 || boxPixels < SPARSE.pixels) return false;
    let area = 0;
    for (let first = start; perPrimitive > 2 && first < end; first += 3)
      area += Math.abs(this.#winding(first, first + 1, first + 2)) / 2;
    if (!(area < SPARSE.share * boxPixels)) return false;
    for (let corner = start; corner < end; corner++) {
      if (!(Math.abs(this.#at(corner, 0)) + Math.abs(this.#at(corner, 1)) < FARTHEST)) return false;
    }
    return this.#countBehindEye(start, end) === 0;
  }

  /** Widens the span of each row from `top` to `bottom` to hold every edge. A triangle lies between its edges. */
  putSpans(start: number, end: number, top: number, bottom: number, spans: Float64Array): void {
    const sides = Math.min(this.#corners.perPrimitive, 3);
    const margin = SNAP + (reaches[sides] ?? 0);
    for (let from = start; from < end; from++) {
      const to = from - ((from - start) % sides) + ((from - start + 1) % sides);
      const upper = this.#at(from, 1) <= this.#at(to, 1) ? from : to;
      const [x, y] = [this.#at(upper, 0), this.#at(upper, 1)];
      const [across, down] = [this.#at(from + to - upper, 0) - x, this.#at(from + to - upper, 1) - y];
      const last = Math.min(y + down + margin, bottom);
      for (let row = Math.max(Math.floor(y - margin), top); row < last; row++) {
        const enters = down > 0 ? x + across * Math.max((row - margin - y) / down, 0) : x;
        const leaves = down > 0 ? x + across * Math.min((row + 1 + margin - y) / down, 1) : x + across;
        const at = 2 * (row - top);
        spans[at] = Math.min(spans[at], Math.min(enters, leaves) - margin);
        spans[at + 1] = Math.max(spans[at + 1], Math.max(enters, leaves) + margin);
      }
    }
  }
}

/**
 * A box for each primitive, or for each pair of triangles if the whole draw is made of such halves. A viewport with a
 * negative height has y downwards. Boxes are cut to `clip`.
 */
export function screenBoxes(corners: Corners, viewport: Rect, clip = viewport): ScreenBoxes {
  const projection = new Projection(corners, viewport, clip);
  const total = corners.floats.length / 4;

  const boxes = (size: number): ScreenBoxes | undefined => {
    const perBox = size * corners.perPrimitive;
    const bounds = new Float64Array((4 * total) / perBox);
    for (let start = 0, at = 0; start < total; start += perBox, at += 4) {
      projection.putBox(start, start + perBox, bounds, at);
      if (bounds[at + 2] === 0 || bounds[at + 3] === 0) continue;
      if (size === 2 && !projection.areHalves(start)) return undefined;
    }
    const spans: Spans = (box, top, bottom, into) => {
      const start = box * perBox;
      if (!projection.isSparse(start, start + perBox, bounds[4 * box + 2] * bounds[4 * box + 3])) return false;
      for (let at = 0; at < 2 * (bottom - top); at++) into[at] = at % 2 ? -Infinity : Infinity;
      projection.putSpans(start, start + perBox, top, bottom, into);
      return true;
    };
    return { size, bounds, spans };
  };
  return (corners.perPrimitive === 3 && total % 6 === 0 && boxes(2)) || boxes(1)!;
}
