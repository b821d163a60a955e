import fc from "fast-check";
import { expect, test } from "vitest";
import { scheduleLevels } from "../../src/draw/overlap/levels.ts";

const clip = [3, 2, 40, 30];
const itemsOf = (levels) => levels.map(({ items }) => [...items]);

function pixelsOf([x, y, width, height]) {
  const pixels = [];
  for (let row = Math.max(Math.floor(y), 2); row < Math.min(y + height, 32); row++) {
    for (let column = Math.max(Math.floor(x), 3); column < Math.min(x + width, 43); column++) {
      pixels.push(row * 64 + column);
    }
  }
  return pixels;
}

/** Each pixel remembers its history. A reader sees only the copy, and any other item sees the target. */
function paint(items, levels) {
  const target = new Map();
  for (const level of levels) {
    const copy = new Map(pixelsOf(level.region).map((pixel) => [pixel, target.get(pixel) ?? ""]));
    for (const item of level.items) {
      const { box, reads } = items[item];
      for (const pixel of pixelsOf(box))
        target.set(pixel, `${reads ? copy.get(pixel) : (target.get(pixel) ?? "")} ${item}`);
    }
  }
  return target;
}

test("drawing by levels equals drawing one by one", () => {
  const quarters = (min, max) => fc.integer({ min: 4 * min, max: 4 * max }).map((n) => n / 4);
  const box = fc.tuple(quarters(-8, 48), quarters(-8, 36), quarters(0, 20), quarters(0, 20));
  const scene = fc.array(fc.record({ box, reads: fc.boolean() }), { maxLength: 40, size: "max" });
  const property = fc.property(scene, (items) => {
    const bounds = items.flatMap(({ box }) => box);
    const reads = items.map(({ reads }) => reads);
    const oneByOne = items.map((_, item) => ({ items: [item], region: clip }));
    expect(paint(items, scheduleLevels(bounds, clip, reads))).toEqual(paint(items, oneByOne));
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});

test("tiles that touch but share no pixel make one level", () => {
  const bounds = Array.from({ length: 400 }, (_, i) => [1 + (i % 20) * 11, 1 + Math.floor(i / 20) * 7, 11, 7]).flat();
  expect(scheduleLevels(bounds, [0, 0, 512, 512]).map(({ region }) => region)).toEqual([[1, 1, 220, 140]]);
});

test("an item goes just above what it covers, and each level copies only its own region", () => {
  const levels = scheduleLevels([4, 4, 8, 8, 8, 8, 8, 8, 30, 20, 4, 4, 10.5, 10.5, 1, 1], clip);
  expect(itemsOf(levels)).toEqual([[0, 2], [1], [3]]);
  expect(levels.map(({ region }) => region)).toEqual([
    [4, 4, 30, 20],
    [8, 8, 8, 8],
    [10, 10, 2, 2],
  ]);
});

test("an item beside a stack starts at the bottom", () => {
  expect(itemsOf(scheduleLevels([4, 4, 1, 1, 4, 4, 1, 1, 5, 4, 1, 1], clip))).toEqual([[0, 2], [1]]);
});

test("an item that reads nothing joins the level beneath it", () => {
  const same = [4, 4, 8, 8];
  expect(itemsOf(scheduleLevels([same, same, same].flat(), clip, [1, 0, 1]))).toEqual([[0, 1], [2]]);
});

test("a box that is not a number covers everything, and one outside covers nothing", () => {
  expect(itemsOf(scheduleLevels([4, 4, 2, 2, NaN, NaN, 1, 1, 90, 90, 5, 5], clip))).toEqual([[0, 2], [1]]);
  expect(scheduleLevels([90, 90, 5, 5], clip)[0].region).toEqual([0, 0, 0, 0]);
  expect(scheduleLevels([], clip)).toEqual([]);
});

test("there is no limit to the depth", () => {
  expect(scheduleLevels(Array(70_000).fill([4, 4, 1, 1]).flat(), clip)).toHaveLength(70_000);
});
