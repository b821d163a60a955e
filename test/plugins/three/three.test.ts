import { build } from "esbuild";
import { MeshBasicMaterial, SRGBColorSpace, Color } from "three";
import { describe, expect, test } from "vitest";
import { blendPixel, logicOps, modes, type BlendState } from "../../../src/blend/index.ts";
import { setBlendMode, UnfixedError, type BlendMode } from "../../../src/plugins/three/index.ts";
import { loadInPage } from "../../support/browser.ts";
import { expectNear } from "../../support/near.ts";
import { paint, seeded, SIZE } from "../pixi/pictures.ts";
import type { Api, Bars, Surface } from "./page.ts";

const page = await loadInPage<typeof import("./page.ts")>(new URL("page.ts", import.meta.url));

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

describe.each<Api>(["webgl", "webgpu", "fallback"])("%s", (api) => {
  const drawBars = (changes: Partial<Bars>, surface: Partial<Surface> = {}) =>
    page.drawBars({ api, ...surface }, { ...bars, ...changes });

  test("the CSS modes are within 4/255 of Canvas2D", async () => {
    const rows = rowsFor(cssModes.length);
    const expected = await page.drawRowsOnCanvas(cssModes as string[], ...rows);
    expect(wrongRows(cssModes, await page.drawRows({ api }, cssModes, ...rows), expected, 4)).toEqual([]);
  });

  test.each<[string, Partial<Surface>]>([
    ["the canvas", {}],
    ["an antialiased canvas", { antialias: true }],
    ["a linear canvas", { linearOutput: true }],
    ["a render target", { target: {} }],
    ["an sRGB target", { target: { srgb: true } }],
    ["a float target", { target: { float: true } }],
    ["a multisampled target", { target: { samples: 4 } }],
  ])("meshes that share a material see each other on %s", async (_, surface) => {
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

  // The rest is the same code on both backends of WebGPURenderer.
  if (api === "fallback") return;

  test("every mode and logic op matches the CPU", async () => {
    const states = new Map<BlendMode, BlendState>([
      ...modes.map((mode) => [mode, { blend: { mode } }] as const),
      ...logicOps.map((logicOp) => [`logic-${logicOp}`, { logicOp }] as const),
    ]);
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
    expect(await drawBars({ lefts, shape: "stacked" })).toEqual(await drawBars({ lefts }));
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
  test.each(["premultiplied", "doubleSided", "standard", ...own] as const)(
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
});

test("it blends on a WebGL canvas with no alpha", async () => {
  expectNear((await page.drawBars({ api: "webgl", opaque: true }, bars)).pixels, barsOnCpu(), 2);
});

test("a render bundle, which cannot hold a copy, is refused", async () => {
  const drawn = page.drawBars({ api: "webgpu" }, { ...bars, shape: "bundled" });
  await expect(drawn).rejects.toThrow("cannot be drawn in a BundleGroup");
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

test("a missing hook is named", () => {
  const material = Object.assign(new MeshBasicMaterial(), { onBeforeRender: undefined });
  expect(() => setBlendMode(material, "overlay")).toThrow(/need Material\.onBeforeRender, which three\.js r\d+ lacks/);
});

test.each([
  ["index.ts", ["three", "three/webgpu"]],
  ["webgl.ts", ["three"]],
])("%s imports only %j, and none of the compiler", async (entry, imports) => {
  const entryPoints = [`src/plugins/three/${entry}`];
  const options = { bundle: true, write: false, metafile: true, format: "esm", packages: "external" } as const;
  const { inputs, outputs } = (await build({ entryPoints, ...options })).metafile;
  expect(new Set(Object.values(outputs)[0].imports.map(({ path }) => path))).toEqual(new Set(imports));
  expect(Object.keys(inputs).filter((path) => !/^src\/(base|state|blend|plugins\/three)\//.test(path))).toEqual([]);
});
