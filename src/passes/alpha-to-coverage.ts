import { definePass, isFloat } from "../pass.ts";

/** Keeps the lowest round(alpha × samples) samples, where hardware cannot see the alpha that the shader wrote. */
export const alphaToCoverage = definePass<true>({
  name: "alphaToCoverage",
  phase: "alpha-to-coverage",
  fragment(b, _, { plan, sampleCount }) {
    const color = b.output("color0");
    if (plan.alphaToCoverage !== "shader" || !color || !isFloat(color.type)) return;

    const alpha = b.math("clamp", b.swizzle(color, "a"), 0, 1);
    const covered = b.convert(b.add(b.multiply(alpha, sampleCount), 0.5), "u32");
    const mask = b.subtract(b.shiftLeft(1, covered), 1);
    const own = b.output("sampleMask");
    b.setOutput("sampleMask", own ? b.and(own, mask) : mask);
  },
});
