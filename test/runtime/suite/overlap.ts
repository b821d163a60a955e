// Primitives that overlap within one draw, and the work that making them exact takes.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { State } from "../../../src/index.ts";
import { boundsOf, hardLight, nand, oneAtATime, probes, randomStroke, recipes, SIZE } from "../random-draws.ts";
import { blended, boxes, plain, xor, type Stroke } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const clear = [0.2, 0.4, 0.6, 0.8];
const methodsUsed = ({ methods }) => Object.keys(methods).filter((name) => methods[name] > 0);
const triangles = (state: State, count?: number) => randomStroke(11, state, { topology: "triangle-list", count });

export function overlap({ draw, readsSamples }: Backend) {
  /** Draws one primitive at a time, and checks that the whole draw does the same with each of the hints. */
  async function expectInOrder(stroke: Stroke, more = {}, hints: object = { measured: undefined }) {
    const drawn = (strokes) => draw({ size: [SIZE, SIZE], clear, ...more, strokes: [...strokes, ...probes(stroke)] });
    const expected = await drawn(oneAtATime(stroke));
    expect(new Set(expected.picture.flat().map(String)).size).toBeGreaterThan(4);
    for (const [method, hint] of Object.entries(hints)) {
      const { pictures, counters } = await drawn([{ ...stroke, hint }]);
      expect(pictures).toEqual(expected.pictures);
      expect(methodsUsed(counters)).toContain(method);
    }
  }

  describe.each([
    ["nand", nand],
    ["hard-light", hardLight],
  ])("with %s", (_, state) => {
    async function checkRandom(recipe, sampleCount?) {
      const property = fc.asyncProperty(fc.noShrink(fc.nat()), async (seed) => {
        const stroke = randomStroke(seed, state, recipe);
        await expectInOrder(stroke, { sampleCount }, { levels: { bounds: boundsOf(stroke) }, measured: undefined });
      });
      await fc.assert(property, { seed: 5, numRuns: 2 });
    }
    test.each(recipes)("random %s equal one primitive at a time", (_, recipe) => checkRandom(recipe));
    if (readsSamples)
      test.each([recipes[1], recipes[4]])("so do multisampled %s", (_, recipe) => checkRandom(recipe, 4));
  });

  describe("measured draws", () => {
    test("have no limit to their depth", async () => {
      await expectInOrder(triangles(nand, 400));
      const add = { srcFactor: "one", dstFactor: "one" };
      const layers = (count) => Array(count).fill([0, 0, 8, 8]);
      const strokes = [
        boxes(layers(250), [1 / 255, 0, 0, 0], {
          state: blended({ color: add, alpha: add }),
          pipeline: { native: false },
        }),
        boxes(layers(601), [0, 1, 0, 0], { state: xor }),
      ];
      expect((await draw({ strokes })).picture[6][1]).toEqual([250, 255, 0, 0]);
    });

    test("take a triangle that passes the eye as reaching anywhere", async () => {
      const stroke = {
        vertex: "void main() { gl_Position = gl_Vertex; }",
        fragment: "void main() { gl_FragColor = vec4(1); }",
        // prettier-ignore
        attributes: { gl_Vertex: [[-0.2, -0.9, 0, 1], [0.2, -0.9, 0, 1], [0, 2, 0, -0.5]] },
      };
      const measured = await draw({ strokes: [33, 34].map((instances) => ({ ...stroke, state: xor, instances })) });
      expect(measured.text).toEqual((await draw({ strokes: [{ ...stroke, state: plain }] })).text);
      expect(measured.text.join()).toContain("f");
      expect(measured.counters.methods.measured).toBe(2);
    });

    test("serve several targets, whoever blends each", async () => {
      const targets: State["targets"] = [
        { format: "rgba8unorm", blend: { mode: "difference" }, writeMask: 13 },
        { format: "rgba8unorm", writeMask: 0 },
        { format: "rgba8unorm-srgb", blend: { mode: "src-over" } },
      ];
      await expectInOrder(triangles({ targets }));
    });

    test("round to the format after each layer", async () => {
      const target = { format: "rgba4unorm", storedAs: "rgba8unorm", blend: { mode: "exclusion" } } as const;
      await expectInOrder(triangles({ targets: [target] }));
    });

    test.each([
      ["wgsl", "fn blend(src: vec4f, dst: vec4f) -> vec4f { return abs(src - dst.gbra); }"],
      ["glsl", "vec4 blend(vec4 src, vec4 dst) { return abs(src - dst.gbra); }"],
    ])("take a custom blend in %s", async (language, text) => {
      await expectInOrder(triangles(blended({ custom: { [language]: text } })));
    });

    test("take the blend constant and the second source", async () => {
      const component = { srcFactor: "src1", dstFactor: "constant-alpha" } as const;
      const state: State = {
        targets: [{ format: "rgba8unorm", blend: { color: component, alpha: component } }],
        blendConstant: [0, 0, 0, 0.6],
      };
      const fragment = `#version 330
      flat in vec4 paint;
      layout(location = 0, index = 0) out vec4 first;
      layout(location = 0, index = 1) out vec4 second;
      void main() { first = paint; second = paint.bgra; }`;
      await expectInOrder({ ...triangles(state), fragment }, { options: { native: false } });
    });

    test("follow the shader's depth, and alpha to coverage", async () => {
      const stroke = randomStroke(2, { ...nand, alphaToCoverage: true }, { topology: "triangle-list", tested: true });
      const fragment = `#version 330
      flat in vec4 paint;
      out vec4 color;
      void main() { color = paint; gl_FragDepth = paint.r; }`;
      await expectInOrder({ ...stroke, fragment }, readsSamples ? { sampleCount: 4 } : {});
    });

    test("merge integer targets", async () => {
      const fragment = `#version 330
      flat in vec4 paint;
      out ivec4 color;
      void main() { color = ivec4(200.0 * paint) - 100; }`;
      await expectInOrder({ ...triangles({ targets: [{ format: "rgba8sint" }], logicOp: "nand" }), fragment });
    });

    test("keep within a viewport", async () => {
      await expectInOrder({ ...triangles(nand), viewport: [5, 3, 13, 18] });
    });

    if (!readsSamples) return;

    test("take a shader that runs for each sample", async () => {
      const code = `
      struct Corner { @builtin(position) clip: vec4f, @location(0) @interpolate(perspective, sample) paint: vec4f }
      @vertex fn place(@location(0) position: vec3f, @location(1) color: vec4f) -> Corner {
        return Corner(vec4f(position.xy / ${SIZE / 2} - 1, 0, 1), color);
      }
      @fragment fn shade(corner: Corner) -> @location(0) vec4f { return corner.paint; }`;
      await expectInOrder({ ...triangles(nand), vertex: code, fragment: code }, { sampleCount: 4 });
    });
  });
}

export function work({ draw, passesToClear }: Backend) {
  const [left, right] = [
    [0, 0, 2, 2],
    [4, 0, 2, 2],
  ];
  const sprites = (mode, sides, hint?) => boxes(sides, [0.1, 0.5, 0.3, 0.6], { state: blended({ mode }), hint });
  const boxed = (mode, ...sides) => sprites(mode, sides, { bounds: sides.flat(), primitivesPerBox: 2 });

  /** Also checks that the hints changed no pixel. */
  async function count(...strokes: Stroke[]) {
    const { picture, counters } = await draw({ clear, strokes });
    expect(picture).toEqual(
      (await draw({ clear, strokes: strokes.map((each) => ({ ...each, hint: undefined })) })).picture,
    );
    const { copies, passes } = counters;
    return { ...counters, passes: copies > 0 ? passes - passesToClear : passes, used: methodsUsed(counters) };
  }

  test("hardware blending takes one pass and no copy", async () => {
    const work = { draws: 3, passes: 1, copies: 0, pixelsCopied: 0, used: ["hardware"], methods: { hardware: 3 } };
    expect(await count(...Array(3).fill(sprites("screen", [left, left])))).toMatchObject(work);
  });

  test.each([
    [{ none: true }, 64],
    [{ none: true, region: [0, 0, 6, 2] }, 12],
  ])("the promise %j takes one copy, of %s pixels", async (hint, pixelsCopied) => {
    const work = { draws: 1, passes: 1, copies: 1, pixelsCopied, used: ["one-copy"] };
    expect(await count(sprites("overlay", [left, right], hint))).toMatchObject(work);
  });

  test.each([
    [undefined, 64],
    [{ region: [0, 0, 6, 2] }, 12],
  ])("a few primitives with the hint %j take a copy each, of %s pixels", async (hint, pixels) => {
    const work = { draws: 4, passes: 4, copies: 4, pixelsCopied: 4 * pixels, used: ["sub-draws"] };
    expect(await count(sprites("overlay", [left, right], hint))).toMatchObject(work);
  });

  test("levels share a copy across draws and modes, hardware ones too", async () => {
    const apart = [boxed("overlay", left, left), boxed("src-over", [0, 4, 2, 2]), boxed("hue", right, right)];
    expect(await count(...apart)).toMatchObject({ draws: 5, passes: 2, copies: 2, pixelsCopied: 24 });

    const piled = ["overlay", "screen", "multiply"].map((mode) => boxed(mode, [0, 0, 4, 4]));
    const work = { passes: 2, copies: 2, pixelsCopied: 64 + 16, used: ["levels"] };
    expect(await count(...piled, boxed("multiply", [4, 0, 4, 4]), boxed("overlay", [4, 4, 4, 4]))).toMatchObject(work);
  });

  test("draws with no hint are measured together, and copy only what they touch", async () => {
    const cells = Array.from({ length: 35 }, (_, i) => sprites("overlay", [[i % 7, Math.floor(i / 7), 1, 1]]));
    expect(await count(...cells)).toMatchObject({ copies: 1, pixelsCopied: 35, methods: { measured: 35 } });
  });
}
