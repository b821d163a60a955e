// Places a point by OpenGL's rules (version 2.1, section 3.3), and turns it into a quad where the device cannot size it.
import type { Value } from "../../builder/pass.ts";
import { f32 } from "../../builder/values.ts";
import { type Expander, spreadPoint } from "../expander.ts";
import { fromPixels, insideBy, offsetDepth, toPixels, type Placement } from "./geometry.ts";

export type PlacedPoint = Omit<Placement, "weights">;

const depthOf = (b: Expander, position: Value): Value => b.divide(b.swizzle(position, "z"), b.swizzle(position, "w"));

/** A square of an odd size is centred on a pixel, and one of an even size between four. */
function snapSquare(b: Expander, position: Value, size: Value): Value {
  const half = b.multiply(size, 0.5);
  const corner = b.math("floor", b.add(b.subtract(toPixels(b, position), half), 0.5));
  return fromPixels(b, b.add(corner, half), depthOf(b, position), b.swizzle(position, "w"));
}

/** `offset` moves the depth of a polygon's corner. */
export function placePoint(b: Expander, given: Value, size = b.constant(f32, 1), offset?: Value): PlacedPoint {
  const { raster, pointsAsQuads } = b.draft.context;
  let centre = raster.pointShape === "square" ? snapSquare(b, given, size) : given;
  if (offset) {
    const w = b.swizzle(centre, "w");
    centre = b.vector(b.swizzle(centre, "xy"), b.multiply(offsetDepth(b, depthOf(b, centre), offset), w), w);
  }
  return {
    ...(pointsAsQuads ? spreadPoint(b, centre, size) : { position: centre, varyings: {} }),
    isShown: b.math("all", b.compare("greater-equal", b.math("min", ...insideBy(b, given)), 0)),
  };
}
