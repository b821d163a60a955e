import { definePass, isFloat } from "../pass.ts";

/** Makes every floating-point colour opaque, but for the second source (OpenGL 2.1, section 4.1.3). */
export const alphaToOne = definePass<true>({
  name: "alphaToOne",
  phase: "alpha-to-one",
  reason: "WebGPU and WebGL2 lack it, and Vulkan applies it to one output only.",
  fragment(b, _, { targets }) {
    // The alpha test sees output 0 even where there is no target.
    for (let i = 0; i < Math.max(targets.length, 1); i++) {
      const color = b.output(`color${i}`);
      if (color && isFloat(color.type)) b.setOutput(`color${i}`, b.vector(b.swizzle(color, "rgb"), 1));
    }
  },
});
