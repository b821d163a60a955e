// The state for polygons. The entry point does most of it, since that takes all three vertices of a triangle.
import { definePass, f32, vectorOf } from "../../pass.ts";
import { rasterVaryings } from "../../state/raster.ts";
import type { PolygonMode, PolygonOffset } from "../../state/state.ts";
import { applyCoverage, whereDrawnAs } from "../coverage.ts";

export const polygonMode = definePass<PolygonMode>({
  name: "polygonMode",
  phase: "coverage",
  reason: "WebGPU and WebGL2 only fill triangles.",
});

export const polygonOffset = definePass<PolygonOffset>({
  name: "polygonOffset",
  phase: "coverage",
  reason: "The device would take the slope of the quads that stand for the lines or points.",
  dynamic: ["factor", "units"],
  uniforms: { polygonOffset: ({ factor, units }) => [factor, units] },
});

export const edgeFlags = definePass<true>({
  name: "edgeFlags",
  phase: "coverage",
  reason: "No device has edge flags.",
});

/** Fades a filled polygon over the pixel that straddles each edge of its outline (OpenGL 2.1, section 3.5.6). */
export const polygonSmooth = definePass<true>({
  name: "polygonSmooth",
  phase: "color",
  reason: "No device has smooth polygons.",
  fragment(b, _, context) {
    if (!context.raster.smoothsPolygons) return;

    const scaled = b.varying(rasterVaryings.edgeDistances, vectorOf(f32, 4));
    const covered = b.math("clamp", b.add(b.divide(b.swizzle(scaled, "xyz"), b.swizzle(scaled, "w")), 0.5), 0, 1);
    const coverage = [..."xyz"].map((lane) => b.swizzle(covered, lane)).reduce((all, one) => b.multiply(all, one));
    applyCoverage(b, context, "triangle", coverage);
    b.discardIf(b.compare("equal", whereDrawnAs(b, context, "triangle", coverage, 1), 0));
  },
});
