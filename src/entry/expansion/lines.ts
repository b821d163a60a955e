// Turns a line into a quad that covers the pixels that Mesa's llvmpipe gives it (OpenGL 2.1, section 3.4).
import type { Value } from "../../builder/pass.ts";
import { f32 } from "../../builder/values.ts";
import { rasterVaryings, type RasterPlan } from "../../state/raster.ts";
import type { Expander } from "../expander.ts";
import { fromPixels, lanesOf, offsetDepth, type Placement } from "./geometry.ts";
import type { Segment } from "./segment.ts";

/** One corner of a line's quad, on the screen. */
interface Corner {
  readonly pixels: Value;
  /** Where it takes its depth and varyings: 0 at the segment's start and 1 at its end, or a little past them. */
  readonly share: Value;
  readonly isShown: Value;
  /** For stipple: how many pixels along the line it is, and what says where dashes end. */
  readonly distance: Value;
  readonly dashRule: Value;
  readonly coverage?: Value;
}

/** `end` is -1 at the start and 1 at the end, and `side` is 1 on the left and -1 on the right. */
type Shape = (b: Expander, segment: Segment, width: Value, end: Value, side: Value) => Corner;

const SHORTEST = 1e-6;

/** Every device can place a vertex to this share of a pixel. */
const COARSEST_GRID = 16;

const leftOf = (b: Expander, forward: Value): Value => b.multiply(b.swizzle(forward, "yx"), b.vector(-1, 1));

/**
 * An aliased line steps along its major axis, and each step is a column of pixels. It has the columns whose diamonds it
 * leaves: an end has left its own column's if it is past the centre and outside the diamond.
 */
const aliased: Shape = (b, { start, end: last, span }, width, end, side) => {
  const [wide, high] = lanesOf(b, b.math("abs", span));
  const isFlat = b.compare("greater-equal", wide, high);
  const majorFirst = (point: Value): Value => b.select(isFlat, point, b.swizzle(point, "yx"));
  const [run, rise] = lanesOf(b, majorFirst(span));
  const direction = b.select(b.compare("less", run, 0), -1, 1);
  const length = b.math("max", b.math("abs", run), SHORTEST);

  const [first, second] = [start, last].map(({ pixels }) => {
    const [major, minor] = lanesOf(b, majorFirst(pixels));
    const centre = b.add(b.math("floor", major), 0.5);
    const past = b.multiply(b.subtract(major, centre), direction);
    // The diamond narrows to its tip, so this is how far off the centre line an end must be to have left it.
    const reach = b.select(b.compare("greater", past, 0), b.subtract(0.5, past), 1);
    const hasLeft = b.compare("greater-equal", b.math("abs", b.subtract(b.math("fract", minor), 0.5)), reach);
    return { major, minor, centre, reach, border: b.add(centre, b.multiply(b.select(hasLeft, 0.5, -0.5), direction)) };
  });

  const major = b.select(b.compare("greater", end, 0), second.border, first.border);
  const share = b.divide(b.multiply(b.subtract(major, first.major), direction), length);
  const columnHeight = b.math("max", b.math("floor", b.add(width, 0.5)), 1);
  const minor = b.add(b.add(first.minor, b.multiply(share, rise)), b.multiply(b.multiply(side, columnHeight), 0.5));
  return {
    pixels: majorFirst(b.vector(major, minor)),
    share,
    isShown: b.compare("greater", b.multiply(b.subtract(second.border, first.border), direction), 0),
    distance: b.multiply(b.subtract(major, first.centre), direction),
    dashRule: b.vector(b.math("fract", first.minor), b.divide(rise, length), first.reach),
  };
};

/** A rectangle round the segment that reaches `margin` past its ends. */
function rectangleCorner(b: Expander, segment: Segment, reach: Value, margin: number, end: Value): Corner {
  const { span } = segment;
  const length = b.math("length", span);
  const forward = b.divide(span, b.math("max", length, SHORTEST));
  const left = leftOf(b, forward);
  // From its own end, so that the line covers the same pixels at the same depths when it is drawn backwards.
  const own = b.select(b.compare("greater", end, 0), segment.end.pixels, segment.start.pixels);
  const share = b.math("max", end, 0);
  const distance = b.add(b.multiply(share, length), b.multiply(end, margin));
  return {
    pixels: b.add(own, b.add(b.multiply(forward, b.multiply(end, margin)), b.multiply(left, reach))),
    share,
    isShown: b.compare("greater", length, 0),
    distance,
    dashRule: b.vector(0, 0, 0),
  };
}

const rectangle: Shape = (b, segment, width, end, side) =>
  rectangleCorner(b, segment, b.multiply(b.multiply(side, width), 0.5), 0, end);

/** Coverage falls from 1 to 0 over the pixel that straddles each side. A line shorter than a pixel fades with its length. */
const smooth: Shape = (b, segment, width, end, side) => {
  const halfWidth = b.add(b.multiply(b.math("max", width, 1), 0.5), 0.5);
  const length = b.math("length", segment.span);
  const halfLength = b.math("min", length, b.add(b.multiply(length, 0.5), 0.5));
  const across = b.multiply(side, halfWidth);
  const corner = rectangleCorner(b, segment, across, 0.5, end);

  // A device that moved the corner to its own grid would move the coverage with it. So it goes there now, without.
  const pixels = b.divide(b.math("round", b.multiply(corner.pixels, COARSEST_GRID)), COARSEST_GRID);
  const moved = b.divide(b.subtract(pixels, corner.pixels), b.math("max", length, SHORTEST));
  const [sideways, onwards] = [leftOf(b, segment.span), segment.span].map((axis) => b.math("dot", moved, axis));
  const along = b.multiply(b.add(end, b.divide(b.multiply(onwards, 2), b.add(length, 1))), halfLength);
  const coverage = b.vector(b.add(across, sideways), halfWidth, along, halfLength);
  return { ...corner, pixels, distance: b.add(corner.distance, onwards), coverage };
};

const shapes: Record<RasterPlan["lineShape"], Shape> = { aliased, rectangle, smooth };

/** How far a segment moves the stipple pattern's counter. */
export function stippleSteps(b: Expander, { span, exists }: Segment): Value {
  const [wide, high] = lanesOf(b, b.math("abs", span));
  const length = b.draft.context.raster.lineShape === "aliased" ? b.math("max", wide, high) : b.math("length", span);
  return b.select(exists, b.math("ceil", length), 0);
}

/** The weights are those of the line's two ends. `counter` is the stipple's at its start, and `offset` moves its depth. */
export function placeOnLine(b: Expander, segment: Segment, counter?: Value, offset?: Value): Placement {
  const { context, builtInState } = b.draft;
  const { start, end } = segment;
  const width = (builtInState.lineWidth ?? 1) === 1 ? b.constant(f32, 1) : b.uniformOf("lineWidth", "lineWidth", f32);
  const corner = shapes[context.raster.lineShape](
    b,
    segment,
    width,
    ...(lanesOf(b, b.pointCorner()) as [Value, Value]),
  );

  // On the screen 1/w is linear. Past the end of a line that points at the eye it would reach 0, so there it stops.
  const inverseW = (share: Value): Value => b.math("mix", b.divide(1, start.w), b.divide(1, end.w), share);
  const staysInFront = b.compare("greater", b.multiply(inverseW(corner.share), b.math("max", start.w, end.w)), 0.25);
  const share = b.select(staysInFront, corner.share, b.math("clamp", corner.share, 0, 1));
  const w = b.divide(1, inverseW(share));
  const along = b.add(
    start.along,
    b.multiply(b.subtract(end.along, start.along), b.divide(b.multiply(share, w), end.w)),
  );
  const [near, far] = [start, end].map(({ depth }) => offsetDepth(b, depth, offset));
  const depth = b.select(b.compare("equal", share, 1), far, b.add(near, b.multiply(b.subtract(far, near), share)));

  const varyings: Record<string, Value> = {};
  if (corner.coverage) varyings[rasterVaryings.lineCoverage] = corner.coverage;
  if (counter) {
    varyings[rasterVaryings.stippleDistance] = b.multiply(b.vector(corner.distance, 1), w);
    varyings[rasterVaryings.stippleStart] = b.vector(counter, corner.dashRule);
  }
  return {
    position: fromPixels(b, corner.pixels, depth, w),
    weights: b.vector(b.subtract(1, along), along),
    isShown: b.and(segment.exists, corner.isShown),
    varyings,
  };
}
