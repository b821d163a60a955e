// The shader code between a material's colour and its target. Each helper is one expression of four-component
// vectors, which reads the same in GLSL and WGSL.
import type { Language } from "../../blend/text.ts";
import { modeCode, type Blend } from "./blend.ts";

type Definition = readonly [name: string, parameters: readonly string[], result: string];

/** Alpha, or 1 where it is 0: a logic op can leave colour there, and the next one must find it. */
const weight = "(c.a + step(abs(c.a), 0.0))";

// `how` is: whether to premultiply the source, whether to convert to sRGB, and the lowest and highest value.
// `route` is: whether the hardware blends, and whether the target's colours go to sRGB without being divided by alpha.
const helpers: readonly Definition[] = [
  ["unfixedDivide", ["c"], `vec4(c.rgb / ${weight}, c.a)`],
  ["unfixedMultiply", ["c"], `vec4(c.rgb * ${weight}, c.a)`],
  ["unfixedClamp", ["c", "how"], "clamp(c, how.zzzz, how.wwww)"],
  ["unfixedPremultiply", ["c", "how"], "vec4(c.rgb * mix(1.0, c.a, how.x), c.a)"],
  [
    "unfixedEncode",
    ["c"],
    `vec4(mix(c.rgb * 12.92, 1.055 * pow(max(c.rgb, vec3(0.0031308)), vec3(1.0 / 2.4)) - 0.055,
    step(vec3(0.0031308), c.rgb)), c.a)`,
  ],
  [
    "unfixedDecode",
    ["c"],
    `vec4(mix(c.rgb / 12.92, pow((max(c.rgb, vec3(0.04045)) + 0.055) / 1.055, vec3(2.4)),
    step(vec3(0.04045), c.rgb)), c.a)`,
  ],
  // Some modes jump at exactly 1, which rounding on the way through linear light must not hide.
  ["unfixedSnap", ["c", "full"], "vec4(mix(c.rgb, full.aaa, step(abs(c.rgb - full.a), vec3(0.001))), c.a)"],
  ["unfixedStraighten", ["c", "route"], "mix(unfixedDivide(c), c, route.y)"],
  ["unfixedUnstraighten", ["c", "route"], "mix(unfixedMultiply(c), c, route.y)"],
  [
    "unfixedEnter",
    ["c", "how", "route"],
    `unfixedClamp(mix(c,
    unfixedUnstraighten(unfixedSnap(unfixedEncode(unfixedStraighten(c, route)), mix(vec4(1.0), c, route.y)), route),
    how.y), how)`,
  ],
  [
    "unfixedLeave",
    ["c", "how", "route"],
    "mix(c, unfixedUnstraighten(unfixedDecode(unfixedStraighten(c, route)), route), how.y)",
  ],
  ["unfixedSource", ["c", "how"], "unfixedPremultiply(unfixedClamp(c, how), how)"],
  [
    "unfixedShade",
    ["src", "dst", "how", "route"],
    `unfixedLeave(unfixedClamp(unfixedBlend(
    unfixedEnter(unfixedSource(src, how), how, vec4(0.0)), unfixedEnter(dst, how, route)), how), how, route)`,
  ],
];

const choices = {
  glsl: "route.x > 0.0 ? unfixedSource(src, how) : unfixedShade(src, dst, how, route)",
  wgsl: "select(unfixedShade(src, dst, how, route), unfixedSource(src, how), route.x > 0.0)",
};

function print([name, parameters, result]: Definition, language: Language): string {
  const head =
    language === "glsl"
      ? `vec4 ${name}(${parameters.map((parameter) => `vec4 ${parameter}`).join(", ")})`
      : `fn ${name}(${parameters.map((parameter) => `${parameter}: vec4<f32>`).join(", ")}) -> vec4<f32>`;
  return `${head} {\n  return ${result};\n}\n`;
}

/** `main` is the function `unfixedMerge(src, dst, how, route)`, and `library` is all that it calls. */
export const shaderCode = (blend: Blend, language: Language): { library: string; main: string } => ({
  library: [modeCode(blend, language), ...helpers.map((helper) => print(helper, language))].join("\n"),
  main: print(["unfixedMerge", ["src", "dst", "how", "route"], choices[language]], language),
});
