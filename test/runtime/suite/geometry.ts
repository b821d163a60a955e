import { describe, expect, test } from "vitest";
import {
  blended,
  boxCorners,
  colorShaders,
  fill,
  inPixels,
  plain,
  rectangle,
  red,
  xor,
  type Stroke,
} from "../sketch.ts";
import type { Backend } from "./backends.ts";

const wgsl = `
  struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) paint: vec4f }
  @vertex fn vertex(@location(0) position: vec2f, @location(1) color: vec4f) -> Out {
    return Out(vec4f(position / 4 - 1, 0, 1), color);
  }
  @fragment fn fragment(in: Out) -> @location(0) vec4f { return in.paint; }`;

/** Vertex n has red n + 1, so a pixel shows which vertex provoked it. */
function numbered(topology: Stroke["topology"], corners: number[][]): Stroke {
  const attributes = { gl_Vertex: corners, gl_Color: corners.map((_, i) => red(i + 1)) };
  return { ...colorShaders, state: { ...plain, flatShading: true }, topology, attributes, cullMode: "back" };
}

const zigzag = [0, 8, 0, 0, 4, 8, 4, 0, 8, 8, 8, 0];
// prettier-ignore
const [a, b, c, d, e, f] = [[-1, -1], [0, -1], [1, -1], [1, 1], [0, 1], [-1, 1]];
const columns = [0, 1, 2, 3].flatMap((x) => rectangle(x / 2 - 1, -1, x / 2 - 0.5, 1));

export function geometry({ draw }: Backend) {
  const textOf = async (size: [number, number], ...strokes: Stroke[]) => (await draw({ size, strokes })).text;

  test.each([
    ["quad-list", [0, 0, 4, 0, 4, 8, 0, 8, 4, 0, 8, 0, 8, 8, 4, 8], "44448888", "11115555"],
    ["quad-strip", zigzag, "44446666", "11113333"],
    ["triangle-strip", zigzag, "33445566", "11223344"],
    ["polygon", [0, 0, 8, 0, 8, 8, 0, 8], "11111111", "11111111"],
    ["triangle-fan", [0, 0, 8, 0, 8, 9, 0, 9], "44443333", "33332222"],
    ["line-loop", [-9, -9, -9, 4.5, 4, 4.5, 19, 4.5], "33334444", "22223333"],
    ["line-loop", [19, 4.5, 19, 99, -9, 99, -9, 4.5], "11111111", "44444444"],
  ])("%s takes flat values from the source's provoking vertex", async (topology, xy, last, first) => {
    const position = Array.from({ length: xy.length / 2 }, (_, i) => xy.slice(2 * i, 2 * i + 2));
    const shape = { topology, cullMode: "back", attributes: { position, color: position.map((_, i) => red(i + 1)) } };
    const calls = [
      ["setIndexBuffer", { indices: [9, 9, ...position.keys()], format: "uint8" }, "uint8", 1],
      ["drawIndexed", position.length, 1, 1],
    ];
    for (const way of [{ state: plain }, { state: blended({ mode: "lighten" }), calls }]) {
      expect((await textOf([8, 8], inPixels({ ...shape, ...way })))[3]).toBe(last);
      expect((await textOf([8, 8], { ...shape, ...way, vertex: wgsl, fragment: wgsl }))[3]).toBe(first);
    }
  });

  describe("flat shading takes OpenGL's provoking vertex", () => {
    test.each([
      ["quad-list", [a, b, e, f, b, c, d, e], "4488"],
      ["quad-strip", [f, a, e, b, d, c], "4466"],
      ["polygon", [a, c, d, f], "1111"],
      ["triangle-fan", [a, c, d, f], "4433"],
      ["triangle-strip", [f, a, d, c], "3344"],
    ])("in a %s", async (topology, corners, row) => {
      expect(await textOf([4, 1], numbered(topology, corners))).toEqual([row]);
    });

    test("in a line-loop", async () => {
      const corners = [a, c, d, f].map((corner) => corner.map((value) => (2 * value) / 3));
      const [top, middle, bottom] = await textOf([3, 3], numbered("line-loop", corners));
      expect([top[1], middle, bottom[1]]).toEqual(["4", "1.3", "2"]);
    });

    test.each([
      ["uint8", 0xff],
      ["uint16", 0xffff],
      ["uint32", 0xffffffff],
    ])("in fans that restart, with %s indices", async (indexFormat, restart) => {
      const indices = [0, 1, 4, 5, restart, 1, 2, 3, 4];
      const stroke = { ...numbered("triangle-fan", [a, b, c, d, e, f]), indices, indexFormat };
      expect(await textOf([4, 1], stroke)).toEqual(["6554"]);
    });
  });

  test.each([
    [0, "ff.ff..."],
    [4, "...ff.ff"],
  ])("strips restart, with a base vertex of %s", async (baseVertex, row) => {
    const position = [0, 3, 6].flatMap((x) => [0, 1, 2, 3].map((i) => [x + 2 * (i & 1), 8 * (i >> 1)]));
    const stroke = inPixels({
      topology: "triangle-strip",
      attributes: { position },
      constants: { color: [1] },
      indices: [0, 1, 2, 3, 0xffff, 4, 5, 6, 7],
      calls: [["drawIndexed", 9, 1, 0, baseVertex]],
    });
    expect((await textOf([8, 8], stroke))[0]).toBe(row);
  });

  test.each([plain, xor])("an offset, a first index and a base vertex hold", async (state) => {
    const calls = [
      ["setIndexBuffer", { indices: [9, 9, 9, 0, 1, 2, 3, 4, 5], format: "uint8" }, "uint8", 1],
      ["drawIndexed", 6, 1, 2, 12],
      ["draw", 6, 1, 0],
    ];
    expect(await textOf([4, 1], { ...fill(red(3), state, columns), calls })).toEqual(["3.3."]);
  });

  test.each([
    [[0, 1, 2], 4],
    [[9, 10, 11], -5],
  ])("the shader sees the indices %j with their base vertex of %s", async (indices, baseVertex) => {
    const vertex = `#version 330
      void main() { gl_Position = vec4(gl_VertexID == 5 ? 3 : -1, gl_VertexID == 6 ? 3 : -1, 0, 1); }`;
    const fragment = "void main() { gl_FragColor = vec4(1); }";
    const calls = [["drawIndexed", 3, 1, 0, baseVertex]];
    expect(await textOf([2, 1], { vertex, fragment, state: plain, indices, calls })).toEqual(["ff"]);
  });

  test("offsets and firsts hold for sized points", async () => {
    const vertex =
      "#version 120\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_PointSize = 2.0; }";
    const calls = [
      ["setVertexBuffer", 0, { vertices: [...Array(65).fill(9), -0.75, -0.25, 0.25, 0.75] }, 260],
      ["setIndexBuffer", { indices: [0, 0, 2], format: "uint16" }, "uint16", 2],
      ["drawIndexed", 1, 1, 1, 1],
      ["draw", 1, 1, 1],
    ];
    const stroke = { ...fill(red(5), plain, [[0]]), vertex, topology: "point-list", calls };
    expect(await textOf([8, 2], stroke)).toEqual(["..55..55", "..55..55"]);
  });

  test("a wide line takes its vertices from the caller's buffers", async () => {
    const attributes = {
      position: [
        [1, 7],
        [5, 7],
      ],
    };
    const state = { ...xor, lineWidth: 2 };
    const text = await textOf(
      [8, 8],
      inPixels({ topology: "line-list", state, attributes, constants: { color: red(5) } }),
    );
    expect(text.slice(0, 3)).toEqual([".5555...", ".5555...", "........"]);
  });

  test("the first instance moves both gl_InstanceID and instanced attributes", async () => {
    const stroke = inPixels({
      attributes: { position: boxCorners([0, 0, 1, 1]), shift: [0, 1, 2, 3].map((y) => [0, y]) },
      perInstance: ["shift"],
      constants: { color: [1] },
      uniforms: { instanceStep: [2, 0] },
      calls: [["draw", 6, 2, 0, 2]],
    });
    expect((await textOf([8, 8], stroke)).slice(4)).toEqual(["......f.", "....f...", "........", "........"]);
  });

  test("attributes may be packed, integer, constant, or have no stride", async () => {
    const attributes = [
      { name: "bytes", format: "unorm8x2", offset: 0 },
      { shaderLocation: 1, format: "sint16x2", offset: 4 },
    ];
    const stroke = {
      vertex: `#version 300 es
        in vec2 bytes; in ivec2 shorts; in uint fixedValue; flat out vec4 paint;
        void main() {
          gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
          paint = vec4(bytes, float(-shorts.y) / 255.0, float(fixedValue) / 255.0);
        }`,
      fragment: `#version 300 es
        precision highp float; flat in vec4 paint; out vec4 color; void main() { color = paint; }`,
      state: plain,
      pipeline: { vertex: { buffers: [{ arrayStride: 0, attributes }] } },
      calls: [
        ["setVertexBuffer", 0, { vertexShorts: [0, 0, 10 + 256 * 20, 0, 0, -30] }, 4],
        ["setConstantAttribute", "fixedValue", 40],
        ["draw", 3],
      ],
    };
    expect((await draw({ strokes: [stroke] })).picture[0][0]).toEqual([10, 20, 30, 40]);
  });
}
