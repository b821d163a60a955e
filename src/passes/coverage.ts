// What the passes for lines, points and polygons share. Under a polygon mode, one draw may have two kinds of them.
import { isFloat, type FragmentBuilder, type PassContext, type Value } from "../pass.ts";
import type { Primitive } from "../state/raster.ts";

/** Gives `value` where the fragment belongs to this kind of primitive, and `otherwise` elsewhere. */
export function whereDrawnAs(
  b: FragmentBuilder,
  { raster }: PassContext,
  kind: Primitive,
  value: Value,
  otherwise: number,
): Value {
  if (raster.front === raster.back) return value;
  return raster.front === kind
    ? b.select(b.frontFacing(), value, otherwise)
    : b.select(b.frontFacing(), otherwise, value);
}

/** Multiplies each colour's alpha by how much of the pixel the primitive covers (OpenGL 2.1, section 3.12). */
export function applyCoverage(b: FragmentBuilder, context: PassContext, kind: Primitive, coverage: Value): void {
  const share = whereDrawnAs(b, context, kind, coverage, 1);
  // The alpha test sees output 0 even where there is no target.
  for (let i = 0; i < Math.max(context.targets.length, 1); i++) {
    const color = b.output(`color${i}`);
    if (color && isFloat(color.type)) b.setOutput(`color${i}`, b.multiply(color, b.vector(1, 1, 1, share)));
  }
}
