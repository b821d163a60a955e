// The fragment's half of wide, stippled and smooth lines. The entry point has made each line a quad.
import { definePass, f32, u32, vectorOf, type FragmentBuilder, type Value } from "../../pass.ts";
import { maxStippleFactor } from "../../state/names.ts";
import { drawsAs, rasterVaryings } from "../../state/raster.ts";
import type { LineStipple } from "../../state/state.ts";
import { applyCoverage, whereDrawnAs } from "../coverage.ts";

const [vec2, vec4] = [vectorOf(f32, 2), vectorOf(f32, 4)];

export const lineWidth = definePass<number>({
  name: "lineWidth",
  phase: "coverage",
  reason: "A device's lines are one pixel wide.",
  uniforms: { lineWidth: (width) => width },
  check: (width) => (width > 0 ? undefined : `Expected a width above 0, but found ${width}.`),
});

/** The pattern's bit, as a number, for the step that is `steps` after the line's start. */
function patternAt(b: FragmentBuilder, start: Value, steps: Value): Value {
  const stipple = b.uniform("lineStipple", vectorOf(u32, 2));
  const counter = b.convert(b.add(b.math("round", b.swizzle(start, "x")), b.math("max", steps, 0)), "u32");
  const bit = b.and(b.divide(counter, b.swizzle(stipple, "x")), 15);
  return b.convert(b.and(b.shiftRight(b.swizzle(stipple, "y"), bit), 1), "f32");
}

/**
 * Each dash is a line of its own, which starts a whole number of steps after this one. So a column belongs to the step
 * before it if the point of that many steps has already left the column's diamond.
 */
function aliasedStep(b: FragmentBuilder, start: Value, distance: Value): Value {
  const [minor, slope, reach] = [..."yzw"].map((lane) => b.swizzle(start, lane));
  const column = b.math("round", distance);
  const offCentre = b.math("abs", b.subtract(b.math("fract", b.add(minor, b.multiply(column, slope))), 0.5));
  return b.subtract(column, b.math("step", b.subtract(reach, 1e-4), offCentre));
}

const isWhole = (value: number, low: number, high: number): boolean =>
  Number.isInteger(value) && value >= low && value <= high;

/** Keeps the parts of a line where the pattern has a bit set (OpenGL 2.1, section 3.4.2). */
export const lineStipple = definePass<LineStipple>({
  name: "lineStipple",
  phase: "color",
  reason: "No device has line stipple.",
  dynamic: true,
  uniforms: { lineStipple: ({ factor, pattern }) => [factor, pattern] },
  check: ({ factor, pattern }) =>
    isWhole(factor, 1, maxStippleFactor) && isWhole(pattern, 0, 0xffff)
      ? undefined
      : `Expected a whole factor from 1 to ${maxStippleFactor}, and a pattern of 16 bits.`,
  fragment(b, _, context) {
    const { stipplesLines, lineShape } = context.raster;
    if (!stipplesLines) return;

    const scaled = b.varying(rasterVaryings.stippleDistance, vec2);
    const distance = b.divide(b.swizzle(scaled, "x"), b.swizzle(scaled, "y"));
    const start = b.varying(rasterVaryings.stippleStart, vec4);
    let kept: Value;
    if (lineShape === "smooth") {
      // A pixel lies over two steps, and so a dash's ends are as soft as the line's.
      const back = b.subtract(distance, 0.5);
      const [first, second] = [0, 1].map((ahead) => patternAt(b, start, b.add(b.math("floor", back), ahead)));
      kept = b.math("mix", first, second, b.math("fract", back));
      applyCoverage(b, context, "line", kept);
    } else {
      kept = patternAt(b, start, lineShape === "aliased" ? aliasedStep(b, start, distance) : b.math("floor", distance));
    }
    b.discardIf(b.compare("equal", whereDrawnAs(b, context, "line", kept, 1), 0));
  },
});

/** Fades a line towards its sides and ends (OpenGL 2.1, section 3.4.2). */
export const lineSmooth = definePass<true>({
  name: "lineSmooth",
  phase: "color",
  reason: "No device has smooth lines.",
  fragment(b, _, context) {
    if (context.raster.lineShape !== "smooth" || !drawsAs(context.raster, "line")) return;

    const place = b.varying(rasterVaryings.lineCoverage, vec4);
    const covered = b.math("clamp", b.subtract(b.swizzle(place, "yw"), b.math("abs", b.swizzle(place, "xz"))), 0, 1);
    applyCoverage(b, context, "line", b.multiply(b.swizzle(covered, "x"), b.swizzle(covered, "y")));
  },
});
