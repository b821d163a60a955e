import { definePass, u32 } from "../pass.ts";
import { drawsAs } from "../state/raster.ts";
import { whereDrawnAs } from "./coverage.ts";

const SIZE = 32;

/** Masks triangles with a pattern that repeats from the lower left of the picture (OpenGL 2.1, section 3.5.2). */
export const polygonStipple = definePass<readonly number[]>({
  name: "polygonStipple",
  phase: "coverage",
  reason: "No device has polygon stipple.",
  dynamic: true,
  uniforms: { stipple: (rows) => rows },
  fragment(b, _, context) {
    if (context.primitive !== "triangle" || !drawsAs(context.raster, "triangle") || context.state.bitmap) return;

    const cell = b.and(b.convert(b.pixel(), "u32"), SIZE - 1);
    const row = b.uniformElement("stipple", u32, SIZE, b.swizzle(cell, "y"));
    const bit = b.and(b.shiftRight(row, b.subtract(SIZE - 1, b.swizzle(cell, "x"))), 1);
    b.discardIf(b.compare("equal", whereDrawnAs(b, context, "triangle", bit, 1), 0));
  },
});
