import { definePass, f32, isFloat, type FragmentBuilder, type Value } from "../pass.ts";
import type { AlphaTest, Target } from "../state/state.ts";

/** Only a float target leaves the two sides unclamped, and `bits` rounds them as a target of that width would. */
function asCompared(b: FragmentBuilder, value: Value, target: Target | null | undefined, bits?: number): Value {
  if (bits === undefined && target?.format.endsWith("float")) return value;
  const clamped = b.math("clamp", value, 0, 1);
  return bits === undefined ? clamped : b.math("floor", b.add(b.multiply(clamped, 2 ** bits - 1), 0.5));
}

/** Drops fragments whose alpha fails the comparison (OpenGL 2.1, section 4.1.4). */
export const alphaTest = definePass<AlphaTest>({
  name: "alphaTest",
  phase: "alpha-test",
  reason: "No device has an alpha test.",
  dynamic: ["reference"],
  uniforms: { alphaReference: ({ reference }) => reference },
  fragment(b, { compare, bits }, { targets }) {
    const color = b.output("color0");
    if (compare === "always" || !color || !isFloat(color.type)) return;

    const alpha = asCompared(b, b.swizzle(color, "a"), targets[0], bits);
    const reference = asCompared(b, b.uniform("alphaReference", f32), targets[0], bits);
    b.discardIf(b.not(b.compare(compare, alpha, reference)));
  },
});
