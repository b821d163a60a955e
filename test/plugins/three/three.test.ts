import { build } from "esbuild";
import { MeshBasicMaterial, SRGBColorSpace, Color } from "three";
import { describe, expect, test } from "vitest";
import { blendPixel, logicOps, modes, type BlendState } from "../../../src/blend/index.ts";
import { setBlendMode, UnfixedError, type BlendMode } from "../../../src/plugins/three/index.ts";
import { expectNear } from "../../support/near.ts";
import { paint, seeded, SIZE } from "../pixi/pictures.ts";
import { loadWith, versionsToTest } from "../versions.ts";
import type { Api, Surface } from "./kit.ts";
import type { Bars } from "./page.ts";
import type { Crowd } from "./scenes.ts";

const cssModes = `multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference
  exclusion hue saturation color luminosity`.split(/\s+/) as BlendMode[];

/** Every pair of four alphas. The colours are whole bytes, premultiplied or not, and include 0 and 1. */
function rowsFor(count: number) {
  const random = seeded(7);
  const alphas = [1, 0.6, 0.4, 0];
  const channel = () => (random() < 0.2 ? Math.round(random()) : Math.floor(52 * random()) / 51);
  const rows = (shift: number) =>
    paint(SIZE, count, (x) => [channel(), channel(), channel(), alphas[(x >> shift) % 4]]);
  return [rows(0), rows(2)] as const;
}

function wrongRows(names: unknown[], actual: number[], expected: ArrayLike<number>, tolerance: number) {
  const errors = actual.map((value, at) => Math.abs(value - expected[at]));
  const worst = (row: number) => Math.max(...errors.slice(4 * SIZE * row, 4 * SIZE * (row + 1)));
  return names.flatMap((name, row) => (worst(row) <= tolerance ? [] : [`${name} by ${worst(row)}`]));
}

const toBytes = (color: number[]) => color.map((value) => Math.round(255 * value));
const fromBytes = (bytes: ArrayLike<number>) => Array.from(bytes, (value) => value / 255);

const bars: Bars = {
  backdrop: [200, 90, 40, 255],
  color: [60, 150, 220, 204],
  lefts: [0, 30, 8, 40, 12],
  width: 16,
  modes: ["difference"],
};

/** The bars one by one on the CPU, or with `once`, all against the first backdrop. */
function barsOnCpu(state: BlendState = { blend: { mode: "difference" } }, { color = bars.color, once = false } = {}) {
  const blend = blendPixel(state);
  const [r, g, b, a] = fromBytes(color);
  return Array.from({ length: SIZE }, (_, x) => {
    const layers = bars.lefts.filter((left) => x >= left && x < left + bars.width).slice(0, once ? 1 : undefined);
    return toBytes(layers.reduce((under) => blend([r * a, g * a, b * a, a], under), fromBytes(bars.backdrop)));
  }).flat();
}

const average = {
  glsl: "vec4 mean(vec4 a, vec4 b) { return (a + b) / 2.0; } vec4 blend(vec4 s, vec4 d) { return mean(s, d); }",
  wgsl: "fn mean(a: vec4f, b: vec4f) -> vec4f { return (a + b) / 2; } fn blend(s: vec4f, d: vec4f) -> vec4f { return mean(s, d); }",
};

const runs = [];
for (const { version, isWhole } of versionsToTest("three")) {
  const page = await loadWith<typeof import("./page.ts")>(new URL("page.ts", import.meta.url), "three", version);
  const revision = Number(version.split(".")[1]);
  // Each old version stands for one renderer in the quick run.
  const apis: Api[] = revision < 180 ? ["webgl"] : isWhole ? ["webgl", "webgpu", "fallback"] : ["webgpu"];
  // As in most programs, a renderer is there before any material has a mode.
  for (const api of apis) await page.makeRenderer({ api });
  runs.push(...apis.map((api) => ({ page, revision, isWhole, api })));
  if (revision < 171 || revision >= 180) continue;
  test(`WebGPURenderer of r${revision} is refused, with the versions that work`, async () => {
    await expect(page.drawBars({ api: "webgpu" }, bars)).rejects.toThrow("WebGPURenderer from r180");
  });
}

describe.each(runs)("r$revision on $api", ({ page, revision, isWhole, api }) => {
  /** In the quick run of an old version, only the last `count` cases. */
  const some = <Case>(cases: readonly Case[], count: number) => (isWhole ? cases : cases.slice(-count));
  const drawBars = (changes: Partial<Bars>, surface: Partial<Surface> = {}) =>
    page.drawBars({ api, ...surface }, { ...bars, ...changes });

  test("the CSS modes are within 4/255 of Canvas2D", async () => {
    const rows = rowsFor(cssModes.length);
    const expected = await page.drawRowsOnCanvas(cssModes as string[], ...rows);
    expect(wrongRows(cssModes, await page.drawRows({ api }, cssModes, ...rows), expected, 4)).toEqual([]);
  });

  const surfaces: [string, Partial<Surface>][] = [
    ["the canvas", {}],
    ["an antialiased canvas", { antialias: true }],
    ["a linear canvas", { linearOutput: true }],
    ["a render target", { target: {} }],
    ["an sRGB target", { target: { srgb: true } }],
    ["a float target", { target: { float: true } }],
    ["a multisampled target", { target: { samples: 4 } }],
  ];
  test.each(some(surfaces, 3))("meshes that share a material see each other on %s", async (_, surface) => {
    expectNear((await drawBars({}, surface)).pixels, barsOnCpu(), 2);
  });

  test("instances see each other, and those that do not overlap share a draw", async () => {
    const { pixels, draws } = await drawBars({ shape: "instanced" }, { target: {} });
    expectNear(pixels, barsOnCpu(), 2);
    expect(draws).toBe(1 + 3);
  });

  test("a custom blend is in the backend's language", async () => {
    const [language, other] = api === "webgpu" ? ["wgsl", "glsl"] : ["glsl", "wgsl"];
    const custom = (name: string) => drawBars({ modes: [{ [name]: average[name] }], color: [60, 150, 220, 255] });
    expectNear((await custom(language)).pixels.slice(0, 4), [130, 120, 130, 255], 1);
    await expect(custom(other)).rejects.toThrow(`a custom blend needs "${language}" text`);
  });

  const crowds: [Crowd, Partial<Surface>][] = [
    ["sprites and meshes", { viewport: [6, 10, 50, 44] }],
    ["sprites and meshes", { target: { samples: 4 } }],
    ["points", {}],
    // Old versions misplace these, so they have a renderer of their own.
    ["sprites about other centres", { opaque: api === "webgl", antialias: api !== "webgl" }],
    ["lines", {}],
  ];
  test.each(some(crowds, 3))(
    "%s on %j share copies of their bounds, as if each had a whole one",
    async (crowd, surface) => {
      const [together, apart] = await page.drawCrowd({ api, ...surface }, crowd);
      // A driver may round the mean of the samples another way when it resolves only a part.
      expectNear(together.pixels, apart.pixels, surface.target || surface.antialias ? 2 : 0);
      expect(new Set(apart.pixels).size).toBeGreaterThan(4);
      if (crowd === "sprites about other centres" && api !== "webgl" && revision < 187) return;
      expect(together.copiedPixels).toBeLessThan(apart.copiedPixels / 4);
      expect(together.draws).toBeLessThanOrEqual(api === "webgl" && !crowd.startsWith("sprites") ? 20 : apart.draws);
    },
  );

  // The rest is the same code on both backends of WebGPURenderer.
  if (api === "fallback") return;

  test("every mode and logic op matches the CPU", async () => {
    const states = new Map<BlendMode, BlendState>(
      [
        ...modes.map((mode) => [mode, { blend: { mode } }] as const),
        ...logicOps.map((logicOp) => [`logic-${logicOp}`, { logicOp }] as const),
      ].filter((_, at) => isWhole || at % 8 === 1),
    );
    const names = [...states.keys()];
    const blends = [...states.values()].map(blendPixel);
    const [source, destination] = rowsFor(names.length);
    const expected = Array.from({ length: SIZE * names.length }, (_, pixel) => {
      const [src, dst] = [source, destination].map((bytes) => fromBytes(bytes.subarray(4 * pixel, 4 * pixel + 4)));
      return toBytes(blends[Math.floor(pixel / SIZE)](src, dst));
    });
    const pixels = await page.drawRows({ api, target: {} }, names, source, destination);
    expect(wrongRows(names, pixels, expected.flat(), 1)).toEqual([]);
  });

  test("a logic op acts on the bytes that the canvas shows, and the write mask keeps alpha", async () => {
    const color = [60, 150, 220, 255];
    const { pixels } = await drawBars({ color, modes: ["logic-nand"], options: { writeMask: 7 } });
    expect(pixels).toEqual(barsOnCpu({ logicOp: "nand", writeMask: 7 }, { color }));
  });

  test("`split` says which parts of an object see each other", async () => {
    const whole = await drawBars({ shape: "instanced", options: { split: "none" } }, { target: {} });
    expectNear(whole.pixels, barsOnCpu(undefined, { once: true }), 2);
    expect(whole.draws).toBe(2);
    expectNear((await drawBars({ shape: "merged" })).pixels, barsOnCpu(undefined, { once: true }), 2);
    expectNear((await drawBars({ shape: "merged", options: { split: "primitives" } })).pixels, barsOnCpu(), 2);
  });

  test("the instances of an InstancedBufferGeometry see each other", async () => {
    const lefts = [4, 4, 4];
    expect((await drawBars({ lefts, shape: "stacked" })).pixels).toEqual((await drawBars({ lefts })).pixels);
  });

  test("sprites blend", async () => {
    expectNear((await drawBars({ shape: "sprites", material: "sprite" })).pixels, barsOnCpu(), 2);
  });

  test("a precompiled scene with shadows blends", async () => {
    const { pixels } = await drawBars({ shape: "shadowed", material: "standard" }, { precompile: true });
    expectNear(pixels, barsOnCpu(), 2);
  });

  test("`srgb` blends in a linear target as on a canvas", async () => {
    const { pixels } = await drawBars({ options: { srgb: true } }, { target: { float: true } });
    const encoded = pixels.map((value, at) =>
      at % 4 === 3 ? value : 255 * new Color(value / 255, 0, 0).getRGB(new Color(), SRGBColorSpace).r,
    );
    expectNear(encoded, barsOnCpu(), 2);
  });

  const own = api === "webgl" ? (["shader", "edited"] as const) : (["outputNode", "fragmentNode"] as const);
  test.each(some(["premultiplied", "doubleSided", "standard", ...own] as const, 2))(
    "it blends a material that is: %s",
    async (material) => {
      expectNear((await drawBars({ material })).pixels, barsOnCpu(), 2);
    },
  );

  test("a mode can be changed, taken away, given again and cloned", async () => {
    expectNear((await drawBars({ modes: ["difference", "hue", null, "difference"] })).pixels, barsOnCpu(), 2);
    expectNear((await drawBars({ clone: true })).pixels, barsOnCpu(), 2);
  });

  test("normal blending draws the same pixels in the same number of draws, before and after a mode", async () => {
    const plain = await drawBars({ shape: "instanced", modes: [] }, { target: {} });
    expect(plain.draws).toBe(2);
    expectNear(plain.pixels, barsOnCpu({ blend: { mode: "src-over" } }), 1);
    expect(await drawBars({ shape: "instanced", modes: ["difference", null] }, { target: {} })).toEqual(plain);
  });

  test("100 small separate sprites copy less than one screen in all, and share a copy where they are near", async () => {
    const spread = await page.drawGrid({ api }, "overlay", 1);
    expect(spread.copiedPixels).toBeLessThan(SIZE * SIZE);
    expect(await page.drawGrid({ api }, "overlay", 0.35)).toMatchObject({ copies: 1 });
    expect(spread.pixels.filter((value, at) => at % 4 === 0 && value < 100)).toHaveLength(100 * 4);
  });

  test("the hardware blends where it is exact, with no copy", async () => {
    const screen = { blend: { mode: "screen" } } as const;
    const surface = api === "webgl" ? {} : { target: {} };
    for (const shape of ["meshes", "instanced"] as const) {
      const drawn = await drawBars({ shape, modes: ["screen"] }, surface);
      expectNear(drawn.pixels, barsOnCpu(screen), 2);
      expect(drawn.copies).toBe(0);
    }
    // Here it would blend the parts in turn, and there it would blend linear values.
    expectNear(
      (await drawBars({ shape: "merged", modes: ["screen"] }, surface)).pixels,
      barsOnCpu(screen, { once: true }),
      2,
    );
    expectNear((await drawBars({ modes: ["screen"] }, { target: { srgb: true } })).pixels, barsOnCpu(screen), 2);
  });

  test.each([
    ["difference", [63, 127, 191, 255]],
    ["xor", [0, 0, 0, 0]],
  ] as const)("a white double-sided box in %s blends once", async (mode, expected) => {
    expectNear(await page.drawBox({ api }, mode), [...expected], 1);
  });

  test("a wide line blends once at its joints", async () => {
    const { pixels, copies } = await page.drawWideLine({ api });
    const reds = pixels.filter((_, at) => at % 4 === 0).map((red) => Math.round(red / 8));
    expect([new Set(reds), copies]).toEqual([new Set([192 / 8, 160 / 8]), 1]);
  });

  if (api === "webgl") {
    test.each(["screen", "difference"] as const)("soft points in %s see each other", async (mode) => {
      const { points, sprites } = await page.drawSoftPoints({ api }, mode);
      expectNear(points.pixels, sprites.pixels, 2);
      expect([points.draws, points.copies > 0]).toEqual(mode === "screen" ? [2, false] : [3, true]);
    });

    test("points that a shader may move warn once that they do not see each other", async () => {
      expect(await page.warningsOfShadedPoints({ api }, "difference")).toEqual([expect.stringMatching(/Pass split/)]);
      expect(await page.warningsOfShadedPoints({ api }, "screen")).toEqual([]);
    });

    test("an onBeforeCompile that is set after the mode works with it", async () => {
      expectNear((await drawBars({ editedLate: true })).pixels, barsOnCpu(), 2);
    });

    test("it blends on a canvas with no alpha, where multiply takes no copy", async () => {
      expectNear((await drawBars({}, { opaque: true })).pixels, barsOnCpu(), 2);
      const { pixels, copies } = await drawBars({ modes: ["multiply"] }, { opaque: true });
      expectNear(pixels, barsOnCpu({ blend: { mode: "multiply" } }), 2);
      expect(copies).toBe(0);
    });
  }

  if (api === "webgl" && revision >= 182) {
    test.each([false, true])("an output buffer with antialias %s blends as the canvas does", async (antialias) => {
      const surface = { outputBuffer: true, toneMapping: "Linear", antialias } as const;
      expectNear((await drawBars({}, surface)).pixels, barsOnCpu(), 2);
      expectNear((await drawBars({}, { ...surface, target: { float: true } })).pixels, barsOnCpu(), 2);
    });
  }

  if (api === "webgl" && revision >= 184) {
    test("a node material blends", async () => {
      const { pixels } = await drawBars({ material: "node", modes: ["hue", "difference"] }, { nodesHandler: true });
      expectNear(pixels, barsOnCpu(), 2);
    });
  }

  if (api === "webgl") return;

  test("tone mapping comes after the blend", async () => {
    const surface = { toneMapping: "ACESFilmic" } as const;
    const blended = await drawBars({}, surface);
    const plain = await drawBars({ color: barsOnCpu().slice(0, 4), modes: [] }, surface);
    expectNear(blended.pixels.slice(0, 4), plain.pixels.slice(0, 4), 2);
  });

  test("a render bundle, which cannot hold a copy, is refused", async () => {
    await expect(drawBars({ shape: "bundled" })).rejects.toThrow("cannot be drawn in a BundleGroup");
  });

  test("occlusion queries and the stencil test go on across a copy", async () => {
    const { pixels, occluded } = await page.drawQueried({ api, target: { options: { stencilBuffer: true } } });
    expect(occluded).toEqual([false, true, false]);
    expectNear([...pixels.slice(0, 4), ...pixels.slice(-4)], [0, 255, 0, 255, 0, 0, 0, 0], 0);
  });

  if (revision < 186) return;

  test.each([
    { storeMultisampledColorBuffer: false },
    { storeMultisampledDepthBuffer: false, resolveDepthBuffer: false },
  ])("a target with %j takes only the modes that need no copy", async (options) => {
    const surface = { target: { samples: 4, options } };
    expectNear((await drawBars({ modes: ["screen"] }, surface)).pixels, barsOnCpu({ blend: { mode: "screen" } }), 2);
    await expect(drawBars({}, surface)).rejects.toThrow(/UnfixedError: options: material: .* discards its samples/);
  });
});

test("taking a mode away leaves the material as it was", () => {
  const material = new MeshBasicMaterial();
  const before = { ...material };
  setBlendMode(setBlendMode(material, "overlay"), null);
  expect({ ...material, version: 0 }).toEqual(before);
});

test.each([
  ["overlai", {}, 'Did you mean "overlay"?'],
  ["logic-xorr", {}, 'Did you mean "xor"?'],
  [undefined, {}, "but found nothing"],
  [{}, {}, 'Expected "glsl" or "wgsl" text'],
  [{ glsl: "void other() {}" }, {}, 'There is no function "blend"'],
  ["overlay", { split: "all" }, 'split: Expected "none", "instances" or "primitives"'],
])("%j with %j is refused, and changes nothing", (mode, options, message) => {
  const material = new MeshBasicMaterial();
  const before = { ...material };
  const call = () => setBlendMode(material, mode as never, options as never);
  expect(call).toThrow(UnfixedError);
  expect(call).toThrow(message);
  expect({ ...material }).toEqual(before);
});

test("a callback that was set after the mode stays when the mode goes", () => {
  const onBeforeCompile = () => {};
  const material = Object.assign(setBlendMode(new MeshBasicMaterial(), "overlay"), { onBeforeCompile });
  expect(setBlendMode(material, null).onBeforeCompile).toBe(onBeforeCompile);
});

test("a missing internal is named, with the versions that work", () => {
  const material = Object.assign(new MeshBasicMaterial(), { onBeforeRender: undefined });
  expect(() => setBlendMode(material, "overlay")).toThrow(
    /^three: .*Material\.onBeforeRender, which is missing.*from r160.*from r180/,
  );
});

test.each([
  ["index.ts", ["three", "three/webgpu"]],
  ["webgl.ts", ["three"]],
])("%s imports only %j, and none of the compiler", async (entry, imports) => {
  const entryPoints = [`src/plugins/three/${entry}`];
  const options = { bundle: true, write: false, metafile: true, format: "esm", packages: "external" } as const;
  const { inputs, outputs } = (await build({ entryPoints, ...options })).metafile;
  expect(new Set(Object.values(outputs)[0].imports.map(({ path }) => path))).toEqual(new Set(imports));
  expect(
    Object.keys(inputs).filter(
      (path) => !/^src\/(base|state|blend|plugins\/(three|hardware-factors)|draw\/overlap\/levels)[/.]/.test(path),
    ),
  ).toEqual([]);
});
