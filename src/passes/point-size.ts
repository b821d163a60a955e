import { definePass, f32, vectorOf, type VertexBuilder, type Value } from "../pass.ts";
import { drawsAs } from "../state/raster.ts";
import type { PointSize } from "../state/state.ts";

const vec2 = vectorOf(f32, 2);
const NO_LIMITS: PointSize = {};
const LARGEST_FLOAT = 3.4e38;

/** A bound that is missing, zero or negative does not clamp, and no point is smaller than a pixel. */
const limitsOf = ({ min = 0, max = 0 }: PointSize): number[] => [
  Math.max(min, 1),
  max > 0 ? Math.max(max, 1) : LARGEST_FLOAT,
];

function clampedSize(b: VertexBuilder, limits: PointSize): Value {
  const size = b.output("pointSize") ?? b.constant(f32, 1);
  if (limits === NO_LIMITS) return b.math("max", size, 1);
  const bounds = b.uniform("pointSizeLimits", vec2);
  return b.math("min", b.math("max", size, b.swizzle(bounds, "x")), b.swizzle(bounds, "y"));
}

/** Clamps a point's size (OpenGL 2.1, section 3.3). */
export const pointSize = definePass<PointSize>({
  name: "pointSize",
  phase: "inputs",
  reason: "No device has limits on point size that a draw can set.",
  fallback: NO_LIMITS,
  dynamic: true,
  uniforms: { pointSizeLimits: limitsOf },
  check: ({ min = 0, max = 0 }) => (max > 0 && min > max ? `min (${min}) is greater than max (${max}).` : undefined),
  vertex(b, limits, { target, raster, pointsAsQuads }) {
    const asked = drawsAs(raster, "point") || limits !== NO_LIMITS || b.output("pointSize");
    if (pointsAsQuads || (target !== "wgsl" && asked)) b.setOutput("pointSize", clampedSize(b, limits));
  },
});
