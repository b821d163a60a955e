// Places a point by OpenGL's rules (version 2.1, section 3.3), and turns it into a quad where the device cannot size it.
import type { Value } from "../../builder/pass.ts";
import { f32 } from "../../builder/values.ts";
import { rasterVaryings } from "../../state/raster.ts";
import { fromPixels, insideBy, offsetDepth, toPixels, yes, type Expander, type Placement } from "./expander.ts";

export type PlacedPoint = Omit<Placement, "weights">;

const depthOf = (b: Expander, position: Value): Value => b.divide(b.swizzle(position, "z"), b.swizzle(position, "w"));

/** A square of an odd size is centred on a pixel, and one of an even size between four. */
function snapSquare(b: Expander, position: Value, size: Value): Value {
  const half = b.multiply(size, 0.5);
  const corner = b.math("floor", b.add(b.subtract(toPixels(b, position), half), 0.5));
  return fromPixels(b, b.add(corner, half), depthOf(b, position), b.swizzle(position, "w"));
}

/** Moves this corner of the quad out from the centre. Depth stays, so the near and far planes drop a point whole. */
function spread(b: Expander, centre: Value, size: Value): Pick<Placement, "position" | "varyings"> {
  const corner = b.pointCorner();
  const reach = b.multiply(b.divide(size, b.viewportSize()), b.swizzle(centre, "w"));
  return {
    position: b.vector(b.add(b.swizzle(centre, "xy"), b.multiply(corner, reach)), b.swizzle(centre, "zw")),
    varyings: { [rasterVaryings.pointCoordinate]: b.add(b.multiply(corner, b.vector(0.5, -0.5)), 0.5) },
  };
}

/** `offset` moves the depth of a polygon's corner. */
export function placePoint(b: Expander, given: Value, size = b.constant(f32, 1), offset?: Value): PlacedPoint {
  const { raster, pointsAsQuads } = b.draft.context;
  let centre = raster.pointShape === "square" ? snapSquare(b, given, size) : given;
  if (offset) {
    const w = b.swizzle(centre, "w");
    centre = b.vector(b.swizzle(centre, "xy"), b.multiply(offsetDepth(b, depthOf(b, centre), offset), w), w);
  }
  const isInView = (): Value => b.math("all", b.compare("greater-equal", b.math("min", ...insideBy(b, given)), 0));
  return {
    ...(pointsAsQuads ? spread(b, centre, size) : { position: centre, varyings: {} }),
    isShown: raster.pointShape || raster.expands ? isInView() : yes(b),
  };
}
