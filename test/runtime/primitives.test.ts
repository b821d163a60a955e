import { describe, expect, test } from "vitest";
import { assemble, checkTopology, cornerCount, listSize } from "../../src/draw/primitives.ts";

const chunks = (list, size) =>
  Array.from({ length: list.length / size }, (_, i) => [...list.slice(i * size, (i + 1) * size)]);

/** OpenGL's table of provoking vertices for six vertices, by the first and the last convention. */
const provoking = {
  "point-list": { first: [0, 1, 2, 3, 4, 5], last: [0, 1, 2, 3, 4, 5] },
  "line-list": { first: [0, 2, 4], last: [1, 3, 5] },
  "line-strip": { first: [0, 1, 2, 3, 4], last: [1, 2, 3, 4, 5] },
  "line-loop": { first: [0, 1, 2, 3, 4, 5], last: [1, 2, 3, 4, 5, 0] },
  "triangle-list": { first: [0, 3], last: [2, 5] },
  "triangle-strip": { first: [0, 1, 2, 3], last: [2, 3, 4, 5] },
  "triangle-fan": { first: [1, 2, 3, 4], last: [2, 3, 4, 5] },
  polygon: { first: [0, 0, 0, 0], last: [0, 0, 0, 0] },
  "quad-list": { first: [0, 0], last: [3, 3] },
  "quad-strip": { first: [0, 0, 2, 2], last: [3, 3, 5, 5] },
};

const lastToFirst = { 1: [0], 2: [1, 0], 3: [2, 0, 1] };
const firstToLast = { 1: [0], 2: [1, 0], 3: [1, 2, 0] };

describe.each(Object.entries(provoking))("%s", (topology, { first, last }) => {
  const size = cornerCount(topology);
  const draw = (target, order) => chunks(assemble({ topology, first: 0, count: 6 }, target, order), size);

  test("puts the source's provoking vertex where the target reads it", () => {
    expect(draw("wgsl").map((corners) => corners[0])).toEqual(first);
    expect(draw("glsl").map((corners) => corners.at(-1))).toEqual(last);
    expect(draw("wgsl", lastToFirst[size]).map((corners) => corners[0])).toEqual(last);
    expect(draw("glsl", firstToLast[size]).map((corners) => corners.at(-1))).toEqual(first);
  });

  test("gives nothing for too few vertices", () => {
    expect(assemble({ topology, first: 0, count: size * (listSize(topology) > 1 ? 1 : 0) }, "wgsl")).toHaveLength(0);
    expect(assemble({ topology, first: 0, count: size - 1 }, "wgsl")).toHaveLength(0);
  });
});

const zigzag = [0, 1, 0, 0, 1, 1, 1, 0, 2, 1, 2, 0];
const hexagon = [0, 0, 1, -1, 2, 0, 2, 1, 1, 2, 0, 1];

test.each([
  ["triangle-strip", zigzag, 2],
  ["quad-strip", zigzag, 2],
  ["triangle-fan", hexagon, 4],
  ["polygon", hexagon, 4],
  ["quad-list", [0, 0, 1, 0, 1, 1, 0, 1], 1],
])("%s keeps its winding and its area", (topology, xy, area) => {
  const signedArea = ([a, b, c]) =>
    ((xy[2 * b] - xy[2 * a]) * (xy[2 * c + 1] - xy[2 * a + 1]) -
      (xy[2 * c] - xy[2 * a]) * (xy[2 * b + 1] - xy[2 * a + 1])) /
    2;
  for (const [target, order] of [["wgsl"], ["glsl"], ["wgsl", lastToFirst[3]], ["glsl", firstToLast[3]]]) {
    const areas = chunks(assemble({ topology, first: 0, count: xy.length / 2 }, target, order), 3).map(signedArea);
    expect(Math.min(...areas)).toBeGreaterThan(0);
    expect(areas.reduce((sum, part) => sum + part)).toBe(area);
  }
});

test.each([Uint8Array, Uint16Array, Uint32Array])("restarts at the largest value of a %o", (Indices) => {
  const indices = new Indices([99, 1, 2, 3, -1, -1, 4, -1, 5, 6, 99]);
  const list = assemble({ topology: "line-loop", indices, first: 1, count: 9 }, "glsl");
  expect([...list]).toEqual([1, 2, 2, 3, 3, 1, 5, 6, 6, 5]);
});

test("a list restarts only when asked to", () => {
  const range = { topology: "triangle-list", indices: new Uint8Array([0, 255, 1, 2, 3]), first: 0, count: 5 };
  expect([...assemble(range, "wgsl")]).toEqual([0, 255, 1]);
  expect([...assemble({ ...range, restart: true }, "wgsl")]).toEqual([1, 2, 3]);
});

test("counts from the first vertex", () => {
  expect([...assemble({ topology: "triangle-fan", first: 7, count: 4 }, "glsl")]).toEqual([7, 8, 9, 7, 9, 10]);
});

test("names the nearest topology", () => {
  expect(() => checkTopology("quads-list")).toThrow('Did you mean "quad-list"?');
  expect(() => checkTopology("constructor")).toThrow("is not a topology");
});
