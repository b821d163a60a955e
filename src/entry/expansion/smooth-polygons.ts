// Grows a triangle by half a pixel, so that it reaches the pixels that its edges partly cover (OpenGL 2.1, section 3.5.6).
import { rasterVaryings } from "../../state/raster.ts";
import type { Expander } from "../expander.ts";
import { lanesOf, toPixels, type Placement, type ShadedPrimitive } from "./geometry.ts";

/** A sharp corner would move far. No edge moves by more than this many times the triangle's height over it. */
const MOST_GROWTH = 2;

/** Well inside, for an edge that is not smoothed. */
const FAR_INSIDE = 16;

/**
 * `filled` has one weight that is 1. Edges inside the polygon stay where they are, and so does a triangle that passes
 * behind the eye, which has no shape on the screen until it is clipped.
 */
export function growTriangle(b: Expander, { corners, isOutline }: ShadedPrimitive, filled: Placement): Placement {
  const ws = b.vector(...corners.map(({ position }) => b.swizzle(position, "w")));
  const pixels = corners.map(({ position }) => toPixels(b, position));
  const opposite = pixels.map((_, i) => b.subtract(pixels[(i + 2) % 3], pixels[(i + 1) % 3]));
  const [x, y] = lanesOf(b, b.multiply(opposite[0], b.swizzle(opposite[1], "yx")));
  const lengths = b.vector(...opposite.map((edge) => b.math("length", edge)));
  const heights = b.divide(b.math("abs", b.subtract(x, y)), b.math("max", lengths, 1e-6));

  const canGrow = b.math("all", b.and(b.compare("greater", ws, 0), b.compare("greater", heights, 0)));
  const isSmoothed = b.and(b.vector(isOutline[1], isOutline[2], isOutline[0]), canGrow);
  const growth = b.select(isSmoothed, b.math("min", b.divide(0.5, heights), MOST_GROWTH), 0);
  const onScreen = b.subtract(b.multiply(filled.weights, b.add(b.math("dot", growth, 1), 1)), growth);

  // On the screen 1/w is linear, and near the horizon it would pass 0.
  const overW = b.divide(onScreen, ws);
  const inverseW = b.math("dot", overW, 1);
  const moves = b.and(canGrow, b.compare("greater", inverseW, 0));
  const weights = b.select(moves, b.divide(overW, inverseW), filled.weights);
  const position = lanesOf(b, weights)
    .map((weight, i) => b.multiply(corners[i].position, weight))
    .reduce((sum, term) => b.add(sum, term));
  const distances = b.select(isSmoothed, b.multiply(b.select(moves, onScreen, filled.weights), heights), FAR_INSIDE);
  const varyings = { [rasterVaryings.edgeDistances]: b.multiply(b.vector(distances, 1), b.swizzle(position, "w")) };
  return { ...filled, position, weights, varyings };
}
