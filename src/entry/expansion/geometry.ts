// What the parts of expansion share: their results, and the way between clip space and the screen.
import type { Arithmetic, Value } from "../../builder/pass.ts";
import type { Expander, ShadedVertex } from "../expander.ts";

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

export const lanesOf = (b: Arithmetic, vector: Value): Value[] =>
  [..."xyzw".slice(0, vector.type.size)].map((lane) => b.swizzle(vector, lane));

/** The item that a `u32` counts to. */
export const choose = (b: Arithmetic, index: Value, items: readonly Value[]): Value =>
  items.reduce((chosen, item, i) => b.select(b.compare("equal", index, i), item, chosen));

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
