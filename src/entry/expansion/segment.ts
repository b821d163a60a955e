// Clips a line to the view volume before it is widened, as OpenGL does (version 2.1, section 2.12).
import type { Value } from "../../builder/pass.ts";
import type { Expander } from "../expander.ts";
import { insideBy, toPixels } from "./geometry.ts";

export interface SegmentEnd {
  /** How far along the whole line it is, from 0 to 1, in clip space. */
  readonly along: Value;
  readonly pixels: Value;
  /** z divided by w. */
  readonly depth: Value;
  readonly w: Value;
}

/** The part of a line that is in view. Its ends mean nothing unless it `exists`. */
export interface Segment {
  readonly start: SegmentEnd;
  readonly end: SegmentEnd;
  /** From the start to the end, in pixels. */
  readonly span: Value;
  readonly exists: Value;
}

const LEAST_W = 1e-30;

function reduceLanes(b: Expander, how: "min" | "max", [first, second]: readonly Value[]): Value {
  const both = b.math(how, first, second);
  return b.math(how, b.math(how, b.swizzle(both, "x"), b.swizzle(both, "y")), b.swizzle(both, "z"));
}

export function clipSegment(b: Expander, from: Value, to: Value): Segment {
  const [before, after] = [insideBy(b, from), insideBy(b, to)];
  const crossings = before.map((inside, i) => {
    const change = b.subtract(inside, after[i]);
    return b.divide(inside, b.select(b.compare("equal", change, 0), 1, change));
  });
  const crossingOr = (inside: readonly Value[], otherwise: number): Value[] =>
    crossings.map((crossing, i) => b.select(b.compare("less", inside[i], 0), crossing, otherwise));
  const enters = reduceLanes(b, "max", crossingOr(before, 0));
  const leaves = reduceLanes(b, "min", crossingOr(after, 1));
  const nearest = reduceLanes(
    b,
    "min",
    before.map((inside, i) => b.math("max", inside, after[i])),
  );

  const [start, end] = [enters, leaves].map((along): SegmentEnd => {
    const position = b.select(b.compare("equal", along, 1), to, b.add(from, b.multiply(b.subtract(to, from), along)));
    const w = b.math("max", b.swizzle(position, "w"), LEAST_W);
    const pixels = toPixels(b, b.vector(b.swizzle(position, "xyz"), w));
    const depth = b.math("clamp", b.divide(b.swizzle(position, "z"), w), b.depthFromZero ? 0 : -1, 1);
    return { along, pixels, depth, w };
  });
  const exists = b.and(b.compare("greater-equal", nearest, 0), b.compare("less", enters, leaves));
  return { start, end, span: b.subtract(end.pixels, start.pixels), exists };
}
