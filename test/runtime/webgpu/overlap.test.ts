import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { State } from "../../../src/index.ts";
import type { Device, DeviceOptions } from "../../../src/api/webgpu/index.ts";
import { expectNear } from "../../support/near.ts";
import { fill, rectangle, type Sketch, type Stroke } from "../sketch.ts";
import { drawSketch, drawTargets, openGpu } from "./kit.ts";
import { boundsOf, hardLight, nand, oneAtATime, randomStroke, SIZE, type Recipe } from "./random-draws.ts";

const clear: Sketch["clear"] = [0.2, 0.4, 0.6, 0.8];

const sketchOf = (strokes: Stroke[], sampleCount?: 4): Sketch => ({ size: [SIZE, SIZE], clear, sampleCount, strokes });

const methodsUsed = ({ counters }: Device) =>
  Object.entries(counters.methods).flatMap(([name, draws]) => (draws > 0 ? [name] : []));

/** Shows what the draw left in depth and stencil, too. */
function probes({ state, depthStencil }: Stroke): Stroke[] {
  if (!depthStencil) return [];
  const inverting = { targets: state.targets, logicOp: "xor" } as const;
  const face = { compare: "less" } as const;
  return [
    { ...fill([1, 0, 0, 0], inverting), depthStencil: { depthCompare: "less" }, hint: { none: true } },
    {
      ...fill([0, 1, 0, 0], inverting),
      depthStencil: { stencilFront: face },
      stencilReference: 2,
      hint: { none: true },
    },
  ];
}

/** A shader rounds a tie where hardware may not, and later layers can double that. A logic op has no ties. */
const toleranceOf = (state: State) => (state.logicOp ? 0 : 2);

/** Draws one primitive at a time, and gives a check that a whole draw, with or without a hint, does the same. */
async function referenceFor(stroke: Stroke, sampleCount?: 4) {
  const expected = await drawTargets(
    await openGpu(),
    sketchOf([...oneAtATime(stroke), ...probes(stroke)], sampleCount),
  );
  expect(new Set(expected[0].flat().map(String)).size).toBeGreaterThan(4);
  return async (gpu: Device, method: string, hint?: Stroke["hint"]) => {
    gpu.resetCounters();
    const drawing = drawTargets(gpu, sketchOf([{ ...stroke, hint }, ...probes(stroke)], sampleCount));
    // The device's own queue cuts a wait short.
    if (method === "sub-draws") gpu.device.queue.submit([]);
    expectNear(await drawing, expected, toleranceOf(stroke.state));
    expect(methodsUsed(gpu)).toContain(method);
  };
}

const recipes: [string, Recipe][] = [
  ["triangles", { topology: "triangle-list" }],
  [
    "indexed, instanced triangles, with depth and stencil",
    { topology: "triangle-list", indexed: true, instances: 2, count: 40, tested: true },
  ],
  ["culled strips that restart", { topology: "triangle-strip", indexed: true, cullMode: "back" }],
  ["instanced lines", { topology: "line-strip", instances: 2, count: 40 }],
  ["indexed points, with depth and stencil", { topology: "point-list", indexed: true, tested: true }],
];

describe.each([
  ["nand", nand],
  ["hard-light", hardLight],
] as const)("with %s", (_, state) => {
  async function checkEveryMethod(recipe: Recipe, sampleCount?: 4) {
    const gpu = await openGpu();
    const property = fc.asyncProperty(fc.noShrink(fc.nat()), async (seed) => {
      const stroke = randomStroke(seed, state, recipe);
      const check = await referenceFor(stroke, sampleCount);
      await check(gpu, "levels", { bounds: boundsOf(stroke) });
      await check(gpu, "measured");
      await check(gpu, "sub-draws");
    });
    await fc.assert(property, { seed: 5, numRuns: 2 });
  }

  test.each(recipes)("random %s equal one primitive at a time", (_, recipe) => checkEveryMethod(recipe));
  test.each([recipes[1], recipes[4]])("so do multisampled %s", (_, recipe) => checkEveryMethod(recipe, 4));
});

describe("measured draws", () => {
  async function expectInOrder(stroke: Stroke, options?: DeviceOptions, sampleCount?: 4) {
    const gpu = await openGpu(options);
    await (
      await referenceFor(stroke, sampleCount)
    )(gpu, "measured");
    return gpu;
  }

  const triangles = (state: State, count?: number) => randomStroke(11, state, { topology: "triangle-list", count });

  test("have no limit to their depth", async () => {
    await expectInOrder(triangles(nand, 400));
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
    const check = await referenceFor(
      triangles({ targets: [{ format: "rgba8unorm", blend: { custom: { [language]: text } } }] }),
    );
    await check(await openGpu(), "measured");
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
    await expectInOrder({ ...triangles(state), fragment }, { native: false });
  });

  test("follow the shader's depth, and alpha to coverage", async () => {
    const stroke = randomStroke(2, { ...nand, alphaToCoverage: true }, { topology: "triangle-list", tested: true });
    const fragment = `#version 330
      flat in vec4 paint;
      out vec4 color;
      void main() { color = paint; gl_FragDepth = paint.r; }`;
    await expectInOrder({ ...stroke, fragment }, {}, 4);
  });

  test("take a shader that runs for each sample", async () => {
    const code = `
      struct Corner { @builtin(position) clip: vec4f, @location(0) @interpolate(perspective, sample) paint: vec4f }
      @vertex fn place(@location(0) position: vec3f, @location(1) color: vec4f) -> Corner {
        return Corner(vec4f(position.xy / ${SIZE / 2} - 1, 0, 1), color);
      }
      @fragment fn shade(corner: Corner) -> @location(0) vec4f { return corner.paint; }`;
    await expectInOrder({ ...triangles(nand), vertex: code, fragment: code }, {}, 4);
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
});

describe("counters", () => {
  const halves = [...rectangle(-1, -1, 0, 1), ...rectangle(0, -1, 1, 1)];
  const mode = (name: "overlay" | "multiply" | "screen"): State => ({
    targets: [{ format: "rgba8unorm", blend: { mode: name } }],
  });
  const color = [0.1, 0.5, 0.3, 0.6];

  async function count(...strokes: Stroke[]) {
    const gpu = await openGpu();
    const picture = await drawSketch(gpu, sketchOf(strokes));
    const { passes, copies, pixelsCopied } = gpu.counters;
    const work = { passes, copies, pixelsCopied, methods: methodsUsed(gpu) };
    expect(picture).toEqual(await drawSketch(gpu, sketchOf(strokes.map((stroke) => ({ ...stroke, hint: undefined })))));
    return work;
  }

  test("hardware blending takes one pass and no copy", async () => {
    expect(await count(fill(color, mode("screen"), halves))).toEqual({
      passes: 1,
      copies: 0,
      pixelsCopied: 0,
      methods: ["hardware"],
    });
  });

  test("a small draw takes a copy for each primitive, of its region", async () => {
    const stroke = {
      ...fill(color, mode("overlay"), rectangle(-1, 0, 0, 1)),
      hint: { region: [0, 0, 12, 12] },
    } as const;
    expect(await count(stroke)).toEqual({ passes: 3, copies: 2, pixelsCopied: 288, methods: ["sub-draws"] });
  });

  test("a promise of no overlap takes one copy", async () => {
    const stroke = { ...fill(color, mode("overlay"), halves), hint: { none: true } };
    expect(await count(stroke)).toEqual({ passes: 2, copies: 1, pixelsCopied: SIZE * SIZE, methods: ["one-copy"] });
  });

  test("levels share a copy across draws and modes, hardware ones too", async () => {
    const quarter = (name: Parameters<typeof mode>[0], x: number, y: number): Stroke => ({
      ...fill(color, mode(name), rectangle(x - 1, -y, x, 1 - y)),
      hint: { bounds: [12 * x, 12 * y, 12, 12], primitivesPerBox: 2 },
    });
    const strokes = [
      quarter("overlay", 0, 0),
      quarter("screen", 0, 0),
      quarter("multiply", 0, 0),
      quarter("multiply", 1, 0),
      quarter("overlay", 1, 1),
    ];
    expect(await count(...strokes)).toEqual({ passes: 3, copies: 2, pixelsCopied: 576 + 144, methods: ["levels"] });
  });
});
