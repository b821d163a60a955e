import { expect, test } from "vitest";
import { screenBoxes } from "../../../src/runtime/webgl2/screen-boxes.ts";

const viewport = [10, 20, 8, 8] as const;

/** Two triangles on the edge from (2, 2) to (6, 6) of the viewport. One has its tip at (6, 2). */
function boxesWithOtherTip(x, y, w = 1) {
  const clip = (x, y, w = 1) => [(x / 4 - 1) * w, (y / 4 - 1) * w, 0, w];
  const floats = Float32Array.of(...clip(2, 2), ...clip(6, 6), ...clip(6, 2), ...clip(x, y, w));
  const geometry = { list: Uint32Array.of(0, 2, 1, 0, 1, 3), corners: 3, primitives: 2 };
  const { size, bounds } = screenBoxes({ floats, stride: 4, first: 0, count: 4, instanceCount: 1 }, geometry, viewport);
  return { size, bounds: Array.from(bounds) };
}

test("the halves of a sprite share a box, which is cut to the viewport", () => {
  expect(boxesWithOtherTip(-100, 7)).toEqual({ size: 2, bounds: [10, 22, 6, 5] });
});

test("triangles that are folded over their edge, or that snapping might fold, have a box each", () => {
  expect(boxesWithOtherTip(7, 3)).toEqual({ size: 1, bounds: [12, 22, 4, 4, 12, 22, 5, 4] });
  expect(boxesWithOtherTip(4, 4.0625).size).toBe(1);
});

test("a triangle that passes the eye takes the whole viewport", () => {
  expect(boxesWithOtherTip(2, 6, -1)).toEqual({ size: 1, bounds: [12, 22, 4, 4, ...viewport] });
});
