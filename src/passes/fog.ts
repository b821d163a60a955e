import { definePass, f32, isFloat, vectorOf, type FragmentBuilder, type Value } from "../pass.ts";
import type { Fog } from "../state/state.ts";

const FOG_COORDINATE = "gl_FogFragCoord";

/** Linear fog is `distance × x + y`, and the others take `x` as the density. An empty range scales by 1, as in Mesa. */
function coefficients({ mode, density = 1, start = 0, end = 1 }: Fog): number[] {
  if (mode !== "linear") return [density, 0];
  const scale = end === start ? 1 : 1 / (end - start);
  return [-scale, end * scale];
}

/** How much of the fragment's own colour is left. */
function clearness(b: FragmentBuilder, mode: Fog["mode"], distance: Value): Value {
  const numbers = b.uniform("fogCoefficients", vectorOf(f32, 2));
  const scaled = b.multiply(distance, b.swizzle(numbers, "x"));
  if (mode === "linear") return b.add(scaled, b.swizzle(numbers, "y"));
  return b.math("exp", b.multiply(mode === "exp" ? scaled : b.multiply(scaled, scaled), -1));
}

/** Fades each colour towards the fog's with distance, and leaves alpha (OpenGL 2.1, section 3.10). */
export const fog = definePass<Fog>({
  name: "fog",
  phase: "color",
  reason: "No device has fog.",
  dynamic: ["color", "density", "start", "end"],
  uniforms: { fogCoefficients: coefficients, fogColor: ({ color = [0, 0, 0] }) => [color[0], color[1], color[2]] },
  vertex(b, { coordinate }, context) {
    const given = b.varying(coordinate ?? FOG_COORDINATE);
    if (coordinate !== undefined && given?.type !== f32) {
      context.fail("fog.coordinate", `The vertex shader has no output "${coordinate}" that is a single f32.`);
    }
    // Under a perspective projection, clip w is the distance from the eye along the axis of view.
    b.setVarying("unfixed_fog", given ?? b.swizzle(b.output("position")!, "w"));
  },
  fragment(b, { mode }, { targets }) {
    let left: Value | undefined;
    for (let i = 0; i < targets.length; i++) {
      const color = b.output(`color${i}`);
      if (!color || !isFloat(color.type)) continue;
      left ??= b.math("clamp", clearness(b, mode, b.varying("unfixed_fog", f32)), 0, 1);
      const own = b.swizzle(color, "rgb");
      const inRange = targets[i]?.format.endsWith("float") ? own : b.math("clamp", own, 0, 1);
      const fogged = b.math("mix", b.uniform("fogColor", vectorOf(f32, 3)), inRange, left);
      b.setOutput(`color${i}`, b.vector(fogged, b.swizzle(color, "a")));
    }
  },
});
