import { expect, test } from "vitest";
import { blended, boxes, xor } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const sampling = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)); }";
const calling = (...call) => ({ calls: [call] });

export function refusals({ refusal }: Backend) {
  test.each([
    [{ topology: "quads" }, '"quads" is not a topology'],
    [{ state: blended({ mode: "overlya" }) }, '"overlay"'],
    [{ hint: { bounds: [0, 0, 1, 1] } }, "has 2 primitives, but the hint has 1 box"],
    [{ fragment: sampling }, /image.*texture|texture.*image/],
    [calling("drawIndexed", 3), "Call setIndexBuffer first"],
    [calling("setState", { logicOp: "nandd" }), /logicOp.*Did you mean "nand"/],
    [calling("setUniform", "sise", 1), '"size"'],
    [calling("setOverlap", { box: [] }), "no such field"],
    [calling("drawBitmap", { width: 8, height: 2, bits: [1] }, { position: [0, 0] }), "needs 5 bytes"],
  ])("%j is refused", async (change, message) => {
    expect(await refusal({ strokes: [boxes([[0, 0, 8, 8]], [1], { state: xor, ...change })] })).toMatch(message);
  });
}
