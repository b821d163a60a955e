// The two passes that only OpenGL needs.
import { definePass, f32, vectorOf, type Pass } from "../../pass.ts";

/** No device takes a depth range whose near end is the greater, so the depths are mirrored instead. */
const reversedDepth = definePass<true>({
  name: "reversedDepth",
  phase: "color",
  vertex(b) {
    const position = b.output("position")!;
    b.setOutput("position", b.multiply(position, b.vector(1, 1, -1, 1)));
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

export const glPasses: readonly Pass[] = [reversedDepth, countSamples];
