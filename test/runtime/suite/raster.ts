// Wide lines, stipple and polygon modes through the runtimes, with each way of feeding a draw.
import { expect, test } from "vitest";
import { inPixels, plain, red, xor, type Stroke } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const lines = (position: number[][], more: Partial<Stroke>) =>
  inPixels({ topology: "line-list", attributes: { position }, constants: { color: red(1) }, ...more });

// prettier-ignore
const square = [[1.5, 1.5], [6.5, 1.5], [6.5, 6.5], [1.5, 6.5]];

export function raster({ draw }: Backend) {
  const textOf = async (...strokes: Stroke[]) => (await draw({ strokes, bare: true })).text.join(" ");

  test("a shader that writes depth draws where there is no depth buffer", async () => {
    const fragment = `void main() { gl_FragColor = vec4(${red(1).join()}); gl_FragDepth = 0.25; }`;
    const position = [0, 4].map((x) => [x, 1.5]);
    expect(await textOf(lines(position, { state: plain, fragment }))).toBe(
      "........ ........ ........ ........ ........ ........ 1111.... ........",
    );
  });

  test("setState takes a line from the device's width to others, and back", async () => {
    const position = [1.5, 3.5, 6.5].flatMap((y) => [0, 4].map((x) => [x, y]));
    const calls = [
      ["draw", 2, 1, 0],
      ["setState", { lineWidth: 9 }],
      ["setState", { lineWidth: 3 }],
      ["draw", 2, 1, 2],
      ["setState", { lineWidth: 1 }],
      ["draw", 2, 1, 4],
    ];
    expect(await textOf(lines(position, { state: { ...plain, lineWidth: 1 }, calls }))).toBe(
      "........ 1111.... ........ 1111.... 1111.... 1111.... 1111.... ........",
    );
  });

  test("a wide line takes an odd first index, a base vertex and a first instance", async () => {
    const calls = [
      ["setIndexBuffer", { indices: [9, 0, 1, 9], format: "uint16" }, "uint16"],
      ["drawIndexed", 3, 2, 1, 1, 1],
    ];
    const stroke = lines(
      [
        [9, 9],
        [0, 1],
        [2, 1],
      ],
      { state: { ...plain, lineWidth: 2 }, uniforms: { instanceStep: [2, 3] }, calls },
    );
    expect(await textOf(stroke)).toBe("....11.. ....11.. ........ ..11.... ..11.... ........ ........ ........");
  });

  test.each([plain, xor])("a pattern runs on round a loop, and starts again after a restart", async (state) => {
    const position = [...square, [3, 3.5], [5, 3.5]];
    const lineStipple = { factor: 1, pattern: 0x00f1 };
    const stroke = lines(position, {
      topology: "line-loop",
      indices: [0, 1, 2, 3, 0xffff, 4, 5],
      indexFormat: "uint16",
    });
    expect(await textOf({ ...stroke, state: { ...state, lineStipple } })).toBe(
      "........ ........ .1...... ........ ...1..1. ......1. .1...11. ........",
    );
  });

  test("a quad's outline has no diagonal, and its edges blend in turn", async () => {
    const state = { ...xor, lineWidth: 3, polygonMode: { front: "line" } } as const;
    expect(await textOf(lines(square, { topology: "quad-list", state }))).toBe(
      "..11111. 11.1111. 11.11..1 111..111 111..111 1..11.11 .1111.11 .11111..",
    );
  });

  test("a point may be larger than the device's own", async () => {
    const state = { ...plain, pointSize: { min: 4000, max: 4000 } };
    const stroke = lines([[-1995, 4]], { topology: "point-list", state });
    expect(await textOf(stroke)).toBe(Array(8).fill("11111...").join(" "));
  });

  test("with multisampling, a line is a rectangle of its exact width", async () => {
    const stroke = lines(
      [
        [0, 4],
        [8, 4],
      ],
      { state: { ...plain, lineWidth: 3, lineSmooth: true }, constants: { color: red(14) } },
    );
    const { text } = await draw({ sampleCount: 4, strokes: [stroke] });
    expect(text.map((row) => row[3]).join("")).toBe("..7ee7..");
  });
}
