import { expect, test } from "vitest";
import { screenBoxes } from "../../src/draw/overlap/screen-boxes.ts";

const viewport = [10, 20, 8, 8] as const;

/** From pixels of the viewport. */
const clip = (x, y, w = 1, z = 0) => [(x / 4 - 1) * w, (y / 4 - 1) * w, z, w];

function boxesOf(...corners: number[][]) {
  const floats = Float32Array.from(corners.flat());
  const { size, bounds } = screenBoxes({ floats, perPrimitive: 3 }, viewport);
  return { size, bounds: Array.from(bounds) };
}

/** A triangle on the edge from (2, 2) to (6, 6). */
const half = [clip(2, 2), clip(6, 2), clip(6, 6)];
const withOtherTip = (x, y, w = 1) => [...half, clip(2, 2), clip(6, 6), clip(x, y, w)];

test("the halves of a sprite share a box, which is cut to the viewport", () => {
  expect(boxesOf(...withOtherTip(-100, 7))).toEqual({ size: 2, bounds: [10, 22, 6, 5] });
});

test("triangles that are folded over their edge, or that snapping might fold, have a box each", () => {
  expect(boxesOf(...withOtherTip(7, 3))).toEqual({ size: 1, bounds: [12, 22, 4, 4, 12, 22, 5, 4] });
  expect(boxesOf(...withOtherTip(4, 4.0625)).size).toBe(1);
});

test("so have triangles whose edges meet only on the screen", () => {
  expect(boxesOf(...half, clip(2, 2, 1, -5), clip(6, 6), clip(2, 6)).size).toBe(1);
});

test("a sprite of no size leaves the others their pairs", () => {
  const { size, bounds } = boxesOf(...withOtherTip(2, 6), ...Array(6).fill(clip(3.5, 3.5)));
  expect({ size, bounds }).toEqual({ size: 2, bounds: [12, 22, 4, 4, 13, 23, 0, 0] });
});

test("a rounding error adds no pixel, and a sliver keeps its own", () => {
  expect(boxesOf(clip(1.9999, 2), clip(6.0001, 2), clip(6, 6.1)).bounds).toEqual([12, 22, 4, 5]);
  expect(boxesOf(clip(2.4999, 2), clip(2.5001, 2), clip(2.5, 6)).bounds).toEqual([12, 22, 1, 4]);
});

test("a triangle that passes the eye takes the whole viewport, and one behind it nothing", () => {
  expect(boxesOf(...withOtherTip(2, 6, -1))).toEqual({ size: 1, bounds: [12, 22, 4, 4, ...viewport] });
  expect(boxesOf(clip(2, 2, -1), clip(6, 2, -1), clip(6, 6, -1)).bounds).toEqual([0, 0, 0, 0]);
});
