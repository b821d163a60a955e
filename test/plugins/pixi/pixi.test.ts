import { describe, expect, test } from "vitest";
import { blendPixel, logicOps, modes, type Mode } from "unfixed/blend";
import { loadInPage } from "../../support/browser.ts";
import type { Options } from "./kit.ts";
import type { Route } from "./page.ts";
import { paint, seeded, SIZE } from "./pictures.ts";
import type { SceneName } from "./scenes.ts";

// Pixi shares one batch shader in a page, and it suits only the first kind of renderer there.
const load = () => loadInPage<typeof import("./page.ts")>(new URL("page.ts", import.meta.url));
const pages = { webgl: await load(), webgpu: await load() };
const sceneNames = await pages.webgl.sceneNames();

type Bytes = ArrayLike<number>;

function distance(actual: Bytes, expected: Bytes, counts: (at: number) => boolean = () => true) {
  expect(actual.length).toBe(expected.length);
  let largest = 0;
  for (let at = 0; at < actual.length; at++) {
    if (counts(at)) largest = Math.max(largest, Math.abs(actual[at] - expected[at]));
  }
  return largest;
}

/** A row for each mode, with every pair of these alphas. */
function rowsFor(names: string[], alphas: number[]) {
  const random = seeded(3);
  const rows = (alphaAt: (x: number) => number) =>
    paint(SIZE, names.length, (x) => [random(), random(), random(), alphas[alphaAt(x) % alphas.length]]);
  return [rows((x) => x), rows((x) => Math.floor(x / alphas.length))] as const;
}

/** The modes whose rows are further apart than `tolerance`, with how far. */
function wrongRows(names: string[], actual: Bytes, expected: Bytes, tolerance: number) {
  const errors = names.map(
    (name, row) => [name, distance(actual, expected, (at) => Math.floor(at / 4 / SIZE) === row)] as const,
  );
  return errors.filter(([, error]) => error > tolerance);
}

type Blend = (src: number[], dst: number[]) => number[];

const separable =
  (f: (s: number, d: number) => number): Blend =>
  (src, dst) => {
    const [sa, da] = [src[3], dst[3]];
    const both = (at: number) => (sa * da === 0 ? 0 : sa * da * (at < 3 ? f(src[at] / sa, dst[at] / da) : 1));
    return src.map((s, at) => both(at) + s * (1 - da) + dst[at] * (1 - sa));
  };

const onCpu = new Map<string, Blend>([
  ...modes.map((mode) => [mode, blendPixel({ blend: { mode } })] as const),
  ...logicOps.map((logicOp) => [`logic-${logicOp}`, blendPixel({ logicOp })] as const),
  ["subtract", separable((s, d) => Math.max(d - s, 0))],
  ["divide", separable((s, d) => (s > 0 ? Math.min(d / s, 1) : 1))],
  ["negation", separable((s, d) => 1 - Math.abs(1 - d - s))],
  ["average", (src, dst) => src.map((s, at) => (s + dst[at]) / 2)],
]);

// prettier-ignore
const cssModes = [
  "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn", "hard-light", "soft-light",
  "difference", "exclusion", "hue", "saturation", "color", "luminosity",
];

describe.each(["webgl", "webgpu"] as const)("%s", (api) => {
  const page = pages[api];

  test("the CSS modes are within 4/255 of Canvas2D", async () => {
    const rows = rowsFor(cssModes, [1, 0.75, 0.5, 0.25]);
    const expected = await page.drawRowsOnCanvas(cssModes, ...rows);
    expect(wrongRows(cssModes, await page.drawRows(api, cssModes, ...rows), expected, 4)).toEqual([]);
  });

  test("every mode, logic op and custom blend is within 1/255 of the CPU", async () => {
    const names = [...onCpu.keys()];
    const [source, destination] = rowsFor(names, [1, 0.7, 0.3, 0]);
    const colorAt = (bytes: Uint8Array, pixel: number) =>
      [...bytes.subarray(4 * pixel, 4 * pixel + 4)].map((x) => x / 255);
    const expected = Array.from({ length: SIZE * names.length }, (_, pixel) => {
      const blend = onCpu.get(names[Math.floor(pixel / SIZE)])!;
      return blend(colorAt(source, pixel), colorAt(destination, pixel)).map((value) => Math.round(255 * value));
    });
    expect(wrongRows(names, await page.drawRows(api, names, source, destination), expected.flat(), 1)).toEqual([]);
  });

  /** The expected picture rounds each source to bytes, and a mode can double that error. */
  async function expectScene(name: SceneName, mode: Mode, route?: Route, options?: Options) {
    const { actual, expected, normal } = await page.drawScene(api, name, mode, route, options);
    // The filter's area leaves a margin out.
    const width = Math.sqrt(actual.length / 4);
    const margin = route === "inside a filter" ? (4 * width) / SIZE : 0;
    const counts = (at: number) => (at >> 2) % width >= margin && at >> 2 >= margin * width;
    expect(distance(actual, expected, counts)).toBeLessThanOrEqual(3);
    expect(distance(normal, expected, counts)).toBeGreaterThan(20);
  }

  test.each(sceneNames)("overlay on %s", (name) => expectScene(name, "overlay"));

  const hardCases: SceneName[] = [
    "a stencil mask",
    "a sprite mask",
    "a filtered container",
    "a mesh with its own shader",
  ];

  describe.each(["multiply", "screen"] as const)("%s, which Pixi has a hardware form of,", (mode) => {
    const more: SceneName[] = ["a texture that is not premultiplied", "a render group", "bitmap text"];
    test.each([...hardCases, ...more])("on %s", (name) => expectScene(name, mode));
  });

  describe.each<[Route, Options]>([
    ["directly", { antialias: true, resolution: 2 }],
    ["directly", { resolution: 1.5 }],
    ["directly", { useBackBuffer: true }],
    ["inside a filter", { antialias: true, resolution: 2 }],
    ["through a render texture", { antialias: true, resolution: 2 }],
    ["through a frame of a texture", {}],
  ])("drawn %s with %j", (route, options) => {
    test.each(hardCases.slice(0, 3))("%s", (name) => expectScene(name, "overlay", route, options));
  });

  test.each([{}, { antialias: true }])("an opaque canvas with %j is a backdrop of alpha 1", async (options) => {
    const { actual, expected } = await page.drawOnOpaqueCanvas(api, options);
    expect(distance(actual, expected, (at) => at % 4 < 3)).toBe(0);
  });

  test.each([
    [["logic-nand"], false],
    [["overlay", "logic-xor", "difference", "difference", "normal", "hue"], false],
    [["overlay", "difference"], true],
  ])("sprites in %j, with antialias %s, equal drawing them one by one", async (names, antialias) => {
    const { actual, expected } = await page.drawCrowd(api, names, antialias);
    expect(distance(actual, expected)).toBe(0);
  });

  test("sprites that only touch share one copy, and one draw for each mode", async () => {
    expect(await page.countForGrid(api, 16)).toEqual({ copies: 1, draws: 2 });
    expect(await page.countForGrid(api, 0)).toEqual({ copies: 16, draws: 16 });
  });

  test("a mesh takes more copies only where it lies over itself", async () => {
    expect(await page.countForScene(api, "a large mesh")).toEqual({ copies: 1, draws: 1 });
    expect(await page.countForScene(api, "a batched mesh that lies over itself")).toEqual({ copies: 2, draws: 2 });
  });

  test("moves and changes of mode show in the next frame", async () => {
    const errors = (await page.drawChanges(api)).map(({ actual, expected }) => distance(actual, expected));
    expect(Math.max(...errors), errors.join()).toBeLessThanOrEqual(2);
  });

  test("the root of a render blends, also after earlier textures are destroyed", async () => {
    const { actual, expected } = await page.drawBrush(api);
    expect(distance(actual, expected)).toBeLessThanOrEqual(1);
  });

  test("a scene in Pixi's own modes keeps its pixels and its draw calls", async () => {
    const stock = await loadInPage<typeof import("./stock-page.ts")>(new URL("stock-page.ts", import.meta.url));
    const [before, after] = [await stock.drawOrdinaryScene(api), await page.drawOrdinaryScene(api)];
    expect(before.calls.draws).toBeGreaterThan(20);
    expect(after.calls).toEqual(before.calls);
    expect(distance(after.pixels, before.pixels)).toBe(0);
  });

  test("a mode registered with Pixi as a filter still works", async () => {
    expect(await page.drawFilterMode(api)).toEqual([0, 255, 0, 255]);
  });

  test("a missing hook is named", async () => {
    expect(await page.failureOf(api, "normal", {}, "getBindState")).toMatch(
      /^UnfixedError: .*needs renderer.renderTarget.getBindState, which PixiJS 8\.\d+\.\d+ does not have/,
    );
  });
});

test("a custom blend needs the renderer's language", async () => {
  expect(await pages.webgl.failureOf("webgl", "only glsl")).toBeUndefined();
  expect(await pages.webgpu.failureOf("webgpu", "only glsl")).toMatch(/^UnfixedError: .*"only glsl" needs "wgsl" text/);
});

test("WebGL 1 draws Pixi's own modes, and refuses the others", async () => {
  expect(await pages.webgl.failureOf("webgl", "add", { preferWebGLVersion: 1 })).toBeUndefined();
  expect(await pages.webgl.failureOf("webgl", "overlay", { preferWebGLVersion: 1 })).toMatch(
    /^UnfixedError: .*needs WebGL2/,
  );
});
