// The passes that only OpenGL needs.
import { definePass, f32, vectorOf, type Pass } from "../../pass.ts";
import { applyCoverage, whereDrawnAs } from "../../passes/coverage.ts";

/** No device takes a depth range whose near end is the greater, so the depths are mirrored instead. */
const reversedDepth = definePass<true>({
  name: "reversedDepth",
  phase: "color",
  vertex(b) {
    const position = b.output("position")!;
    b.setOutput("position", b.multiply(position, b.vector(1, 1, -1, 1)));
  },
});

/**
 * Moves a vertex that lies exactly in the eye's plane a little in front of it, for a device that `failsAtZeroW`. The step
 * is about the least at which the vertex's window position still fits that device's integers.
 */
const offEyePlane = definePass<true>({
  name: "offEyePlane",
  phase: "color",
  vertex(b) {
    const position = b.output("position")!;
    const w = b.swizzle(position, "w");
    const step = b.multiply(b.math("length", b.swizzle(position, "xy")), 2 ** -16);
    b.setOutput("position", b.vector(b.swizzle(position, "xyz"), b.select(b.compare("equal", w, 0), step, w)));
  },
});

/** Makes a fragment that passes the alpha test add to the red of a counting target. It keeps alpha, for coverage. */
const countSamples = definePass<number>({
  name: "countSamples",
  phase: "alpha-test",
  fragment(b, step) {
    const alpha = b.swizzle(b.output("color0") ?? b.constant(vectorOf(f32, 4), 1), "a");
    b.setOutput("color0", b.vector(step / 255, 0, 0, alpha));
  },
});

/**
 * Makes sprites the smooth points of llvmpipe, which are not those of the state's shape "smooth": a disc with a hard rim,
 * whose alpha rises from the fragment's own at its outermost pixel towards the centre.
 */
const discPoints = definePass<true>({
  name: "discPoints",
  phase: "color",
  vertex(b, _, { raster }) {
    if (raster.pointShape) b.setVarying("unfixed_disc_size", b.output("pointSize")!);
  },
  fragment(b, _, context) {
    if (!context.raster.pointShape) return;
    const fromCentre = b.subtract(b.multiply(b.pointCoordinate(), 2), 1);
    const inside = b.subtract(1, b.math("dot", fromCentre, fromCentre));
    const core = b.math("max", b.subtract(1, b.divide(2, b.varying("unfixed_disc_size", f32))), 0);
    b.discardIf(b.compare("less", whereDrawnAs(b, context, "point", inside, 1), 0));
    applyCoverage(b, context, "point", b.math("max", b.divide(inside, b.subtract(1, b.multiply(core, core))), 1));
  },
});

export const glPasses: readonly Pass[] = [discPoints, reversedDepth, offEyePlane, countSamples];
