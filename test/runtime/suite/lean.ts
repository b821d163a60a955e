// The entry points with no compiler: with one reader and one writer, and with what the Vite plugin lowered.
import { createServer } from "vite";
import { beforeEach, expect, test } from "vitest";
import { unfixed } from "../../../src/plugins/vite/index.ts";
import { folderWith } from "../../cli/run.ts";
import { boxes, colorShaders, inPixels, pixelShaders, red, xor, type Stroke } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const queries = {
  xor: "a.frag?vertex=a.vert&logic-op=xor",
  or: "a.frag?vertex=a.vert&logic-op=or",
  cutOut: "a.frag?vertex=a.vert&alpha-test=greater:0.5&blend=src-over&clip-plane=1,0,0,0.5",
  constant: "a.frag?vertex=a.vert&blend=constant,one&no-native",
  points: "a.frag?vertex=a.vert&point-size=1:4",
  text: "alone.frag?logic-op=xor&bitmaps",
};

export function lean({ draw, refusal, language }: Backend) {
  const lowered = {};
  beforeEach(async () => {
    if ("text" in lowered) return;
    const files = {
      "a.vert": pixelShaders.vertex,
      "a.frag": pixelShaders.fragment,
      "alone.frag": colorShaders.fragment,
    };
    const { path } = folderWith(files);
    const server = await createServer({
      root: path,
      configFile: false,
      plugins: [unfixed()],
      server: { middlewareMode: true, ws: false, watch: null },
    });
    for (const [name, query] of Object.entries(queries)) {
      lowered[name] = (await server.ssrLoadModule(`/${query}&to=${language}&unfixed=program`)).default;
    }
    await server.close();
  });

  /** Draws with no compiler, and checks that the whole compiler draws the same. */
  async function textOf(names: string[], stroke: Partial<Stroke>, more = {}) {
    const full = { ...stroke, state: lowered[names[0]].state };
    const expected = await draw({ ...more, strokes: [full] });
    const strokes = [{ ...full, lowered: names.map((name) => lowered[name]) }];
    const { picture, text, counters } = await draw({ ...more, core: true, strokes });
    expect([picture, counters.methods]).toEqual([expected.picture, expected.counters.methods]);
    return text;
  }

  test("one reader and one writer lower any state", async () => {
    const stroke = boxes(
      [
        [0, 0, 4, 8],
        [2, 0, 4, 8],
      ],
      red(5),
      { state: xor, pair: language },
    );
    expect((await draw({ core: true, strokes: [stroke] })).text[0]).toBe("55..55..");
  });

  test("lowered states share their uniforms, and overlap stays exact", async () => {
    const calls = [
      ["draw", 6 * 33, 2, 0, 1],
      ["setState", lowered.or.state],
      ["draw", 6, 3],
    ];
    const stroke = boxes(Array(33).fill([0, 0, 1, 8]), red(5), { uniforms: { instanceStep: [3, 0] } });
    expect((await textOf(["xor"], { ...stroke, calls: calls.slice(0, 1) }))[0]).toBe("...5..5.");
    expect((await textOf(["xor", "or"], { ...stroke, calls }))[0]).toBe("5..5..5.");
    expect((await textOf(["cutOut"], { ...stroke, constants: { color: [1, 0, 0, 0.4] } }))[0]).toBe("........");
  });

  test("the blend constant can still change", async () => {
    const calls = [
      ["setBlendConstant", red(3)],
      ["draw", 6],
      ["setState", { blendConstant: red(4) }],
      ["draw", 6],
    ];
    expect(
      (await textOf(["constant"], boxes([[0, 0, 2, 8]], red(15), { calls }), { options: { native: false } }))[0],
    ).toBe("77......");
  });

  test.each([undefined, [1, 0]])("sized points draw, with the indices %j", async (indices) => {
    const attributes = {
      position: [
        [2, 6, 0],
        [7, 2, 0],
      ],
      shift: [
        [0, 0],
        [-1, 0],
      ],
      color: [red(1), red(2)],
    };
    const text = await textOf(
      ["points"],
      inPixels({ topology: "point-list", attributes, indices, uniforms: { pointSize: 9 } }),
    );
    expect([text[0], text[7]]).toEqual(["1111....", "....2222"]);
  });

  test("a fragment shader alone draws bitmaps", async () => {
    const bitmap = { glyphs: [{ width: 8, height: 1, bits: [0xcc] }], raster: { position: [0, 7] } };
    expect((await textOf(["text"], { fragment: colorShaders.fragment, bitmap }))[0]).toBe("ff..ff..");
  });

  test("a variant that does not depend on the samples serves any count", async () => {
    expect((await textOf(["cutOut"], boxes([[0, 0, 4, 8]], red(15)), { sampleCount: 4 }))[0]).toBe("..ff....");
  });

  test.each([
    [{ state: { ...xor, logicOp: "and" } }, 'No import has the state {"logicOp":"and"'],
    [{ flipY: true }, "lowered with flipY false, but this draw has true"],
    [{ topology: "line-list" }, "lowered with topology triangle-list"],
    [{ calls: [["drawBitmap", [], { position: [0, 0] }]] }, 'Bitmaps need "bitmaps"'],
    [{ pipeline: { program: colorShaders } }, "has no compiler to read sources with"],
    [{ lowered: [{}] }, 'ends in "unfixed=program"'],
  ])("%j is refused", async (change, message) => {
    const stroke = boxes([[0, 0, 8, 8]], [1], { state: xor, lowered: [lowered.xor], ...change });
    expect(await refusal({ core: true, strokes: [stroke] })).toContain(message);
  });

  test("variants of different shaders are refused", async () => {
    const stroke = boxes([[0, 0, 8, 8]], [1], { state: xor, lowered: [lowered.xor, lowered.text] });
    expect(await refusal({ core: true, strokes: [stroke] })).toContain("not lowered from the same shaders");
  });
}
