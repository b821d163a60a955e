// The shapes of OpenGL's points (version 2.1, section 3.3.1). The entry point places them.
import { definePass, f32, type FragmentBuilder, type Value } from "../../pass.ts";
import type { PointStyle } from "../../state/state.ts";
import { applyCoverage, whereDrawnAs } from "../coverage.ts";

const SOLID_VARYING = "unfixed_point_solid";

/** The square of the distance from the centre, which is 1 on the circle that fits the point. */
function squaredRadius(b: FragmentBuilder): Value {
  const fromCentre = b.subtract(b.multiply(b.pointCoordinate(), 2), 1);
  return b.math("dot", fromCentre, fromCentre);
}

/** Settles the size, and the origin of the coordinate that the shader reads. */
export const point = definePass<PointStyle>({
  name: "point",
  phase: "inputs",
  reason: "A device's points are squares of any size, with one origin.",
  vertex(b, _, { raster: { pointShape } }) {
    const size = b.output("pointSize");
    if (pointShape === "square" && size) b.setOutput("pointSize", b.math("ceil", b.subtract(size, 0.5)));
    // A smaller disc could miss every pixel's centre.
    if (pointShape === "smooth") b.setOutput("pointSize", b.math("max", size ?? b.constant(f32, 1), 2));
  },
  fragment(b, { origin }, { raster }) {
    const coordinate = raster.pointShape && origin === "lower-left" && b.input("gl_PointCoord");
    if (coordinate) b.setInput("gl_PointCoord", b.add(b.multiply(coordinate, b.vector(1, -1)), b.vector(0, 1)));
  },
});

/** The part of a smooth point that comes after the user's shader. */
export const pointCoverage = definePass<PointStyle>({
  name: "point",
  phase: "color",
  vertex(b, _, { raster }) {
    if (raster.pointShape !== "smooth") return;
    // Coverage falls over the outermost pixel.
    const solid = b.subtract(1, b.divide(2, b.output("pointSize")!));
    b.setVarying(SOLID_VARYING, b.multiply(solid, solid));
  },
  fragment(b, _, context) {
    if (context.raster.pointShape !== "smooth") return;

    const inside = b.subtract(1, squaredRadius(b));
    const coverage = b.divide(inside, b.subtract(1, b.varying(SOLID_VARYING, f32)));
    b.discardIf(b.compare("less", whereDrawnAs(b, context, "point", inside, 1), 0));
    applyCoverage(b, context, "point", b.math("min", coverage, 1));
  },
});
