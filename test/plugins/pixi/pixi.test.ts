import { describe, expect, test } from "vitest";
import { blendPixel, logicOps, modes, type Mode } from "unfixed/blend";
import { loadWith, versionsToTest } from "../versions.ts";
import type { Options } from "./kit.ts";
import type { Discarding, Route } from "./page.ts";
import { paint, seeded, SIZE } from "./pictures.ts";
import type { SceneName } from "./scenes.ts";

type Page = typeof import("./page.ts");
type StockPage = typeof import("./stock-page.ts");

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

const canvasNames = {
  "source-over": "src-over",
  "source-in": "src-in",
  "source-out": "src-out",
  "source-atop": "src-atop",
  "destination-over": "dst-over",
  "destination-in": "dst-in",
  "destination-out": "dst-out",
  "destination-atop": "dst-atop",
  lighter: "plus",
  "plus-lighter": "plus-clamped",
  copy: "src",
  clear: "zero",
};
for (const [name, mode] of Object.entries(canvasNames)) onCpu.set(name, onCpu.get(mode)!);

const runs = versionsToTest("pixi.js").flatMap((run) => (["webgl", "webgpu"] as const).map((api) => ({ ...run, api })));

describe.each(runs)("PixiJS $version on $api", async ({ version, isWhole, api }) => {
  // Pixi shares one batch shader in a page, and it suits only the first kind of renderer there.
  const load = <Module>(file: string) => loadWith<Module>(new URL(file, import.meta.url), "pixi.js", version);
  const page = await load<Page>("page.ts");
  const sceneNames = await page.sceneNames();
  const minor = Number(version.split(".")[1]);
  /** In the quick run of an old version, only the first `count` cases. */
  const some = <Case>(cases: Case[], count: number) => (isWhole ? cases : cases.slice(0, count));

  if (isWhole)
    test("the CSS modes are within 4/255 of Canvas2D", async () => {
      const rows = rowsFor(cssModes, [1, 0.75, 0.5, 0.25]);
      const expected = await page.drawRowsOnCanvas(cssModes, ...rows);
      expect(wrongRows(cssModes, await page.drawRows(api, cssModes, ...rows), expected, 4)).toEqual([]);
    });

  async function expectRows(names: string[], opaque: boolean) {
    const [source, translucent] = rowsFor(names, [1, 0.7, 0.3, 0]);
    const destination = opaque ? translucent.map((value, at) => (at % 4 === 3 ? 255 : value)) : translucent;
    const colorAt = (bytes: Uint8Array, pixel: number) =>
      [...bytes.subarray(4 * pixel, 4 * pixel + 4)].map((x) => x / 255);
    const expected = Array.from({ length: SIZE * names.length }, (_, pixel) => {
      const blend = onCpu.get(names[Math.floor(pixel / SIZE)])!;
      return blend(colorAt(source, pixel), colorAt(destination, pixel)).map((value) => Math.round(255 * value));
    }).flat();
    const actual = await page.drawRows(api, names, source, destination, opaque);
    const shown = opaque ? actual.map((value, at) => (at % 4 === 3 ? expected[at] : value)) : actual;
    expect(wrongRows(names, shown, expected, 1)).toEqual([]);
  }

  test("every mode, Canvas2D name, logic op and custom blend is within 1/255 of the CPU", () =>
    expectRows(isWhole ? [...onCpu.keys()] : [...Object.keys(canvasNames), "logic-xor", "average"], false));

  test("the modes that hardware blends are right on an opaque canvas", () =>
    expectRows(["multiply", "screen", "xor", "minus", ...Object.keys(canvasNames)], true));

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

  const versionedCases: SceneName[] = [
    "particles",
    "graphics whose fills overlap",
    "a large mesh",
    "a filtered container",
  ];
  test.each(isWhole ? sceneNames : versionedCases)("overlay on %s", (name) => expectScene(name, "overlay"));

  const hardCases: SceneName[] = [
    "a stencil mask",
    "a sprite mask",
    "a filtered container",
    "a mesh with its own shader",
  ];

  describe.each(["multiply", "screen"] as const)("%s, which Pixi has a hardware form of,", (mode) => {
    const more: SceneName[] = ["a texture that is not premultiplied", "a render group", "bitmap text"];
    test.each(some([...hardCases, ...more], 1))("on %s", (name) => expectScene(name, mode));
  });

  describe.each(some<Mode>(["multiply", "dst-out", "xor"], 1))("%s on an opaque canvas", (mode) => {
    const names: SceneName[] = [
      "a stroke that crosses itself",
      "a texture that is not premultiplied",
      "a filter",
      "a render group",
      "particles",
      "graphics too large to batch",
      "an unbatched mesh that lies over itself",
      "sprites of another batcher",
      ...hardCases,
    ];
    // A mode that clears leaves alpha 1 here, and not in the expected picture, so it must be drawn only once.
    test.each(some(mode === "multiply" ? names : names.slice(0, 3), 3))("on %s", async (name) => {
      const { actual, expected } = await page.drawSceneOnOpaque(api, name, mode);
      expect(distance(actual, expected, (at) => at % 4 < 3)).toBeLessThanOrEqual(3);
    });
  });

  test("a scene costs what it does in PixiJS alone, with the same pixels", async () => {
    const stock = await load<StockPage>("stock-page.ts");
    const draws = [
      (on: typeof stock | typeof page) => on.drawOrdinaryScene(api),
      (on: typeof stock | typeof page) => on.drawShadows(api),
      (on: typeof stock | typeof page) => on.drawShadows(api, { useBackBuffer: true, antialias: true }),
    ];
    for (const draw of isWhole ? draws : [draws[1]]) {
      const [before, after] = [await draw(stock), await draw(page)];
      expect(before.calls.draws).toBeGreaterThan(20);
      expect(after.calls).toEqual(before.calls);
      expect(distance(after.pixels, before.pixels)).toBe(0);
    }
    expect(await stock.drawAroundImport(api), "an import after the renderer is made").toEqual([
      // Pixi alone lacks the mode.
      [64, 64, 64, 255],
      [128, 64, 0, 255],
    ]);
    await stock.page.close();
  });

  test("no copy is made where hardware is exact", async () => {
    const opaque = { backgroundAlpha: 1 };
    const cases: [SceneName, string, Options][] = [
      ["a container", "source-atop", {}],
      ["a container", "lighter", {}],
      ["a texture that is not premultiplied", "screen", {}],
      ["a texture that is not premultiplied", "multiply", opaque],
      ["a render group", "multiply", opaque],
      ["a filter", "multiply", opaque],
      ["graphics whose fills overlap", "multiply", opaque],
      ["a mesh with its own shader", "multiply", opaque],
    ];
    for (const [name, mode, options] of cases) {
      const { copies, passes } = await page.countForScene(api, name, "normal", options);
      expect(await page.countForScene(api, name, mode, options), name).toMatchObject({ copies, passes });
    }
    expect(await page.countForScene(api, "a container", "multiply")).toMatchObject({ copies: 2 });
  });

  test("the modes that the plugin takes over can be chosen, at any time", async () => {
    const [product, difference, normal] = [
      [48, 32, 16, 255],
      [128, 64, 0, 255],
      [64, 64, 64, 255],
    ];
    expect(await page.drawChoices(api, "multiply", [["multiply"], ["hue"]])).toEqual([
      { pixel: product, copies: 1 },
      { pixel: product, copies: 0 },
    ]);
    expect(await page.drawChoices(api, "difference", [[], ["difference"]])).toEqual([
      { pixel: normal, copies: 0 },
      { pixel: difference, copies: 1 },
    ]);
  });

  test.each(["a sprite", "a render group", "a filter"] as const)("a mistyped mode on %s warns once", async (on) => {
    const name = `overlay${on.length}${on[2]}`;
    expect(await page.warningsOf(api, name, on)).toEqual([expect.stringMatching(`"${name}".*Did you mean "overlay"`)]);
    for (const mode of ["add", "hue", "inherit"]) expect(await page.warningsOf(api, mode, on)).toEqual([]);
  });

  // Before 8.8, Pixi's own WebGL renderer draws nothing to a second canvas.
  if (api === "webgpu" || minor >= 8)
    test("a second canvas takes the modes too", async () => {
      const [product, difference] = [
        [48, 32, 16, 255],
        [128, 64, 0, 255],
      ];
      const pixels = await page.drawToSecondCanvas(api, ["multiply", "difference"]);
      expect(pixels).toEqual([product, product, difference, difference]);
    });

  if (api === "webgpu" && minor >= 22) {
    test.each<Discarding>([
      { tileBased: true, into: "the canvas" },
      { tileBased: true, into: "a texture" },
      { tileBased: true, into: "a filter" },
      { transient: true, into: "a texture" },
    ])("with %j, copies lose no samples and no mask, and restore nothing", async (discarding) => {
      const actual = await page.drawAcrossPasses("overlay", discarding);
      const expected = await page.drawAcrossPasses("overlay", { into: discarding.into });
      expect(distance(actual.pixels, expected.pixels)).toBe(0);
      expect(actual.copies).toBe(3);
    });
  } else if (api === "webgpu" && minor >= 20) {
    test("a transient target is refused", async () => {
      const drawn = page.drawAcrossPasses("overlay", { transient: true, into: "a texture" });
      await expect(drawn).rejects.toThrow("use PixiJS 8.22 or later");
    });
  }

  const routes: [Route, Options][] = [
    ["inside a filter", { antialias: true, resolution: 2 }],
    ["through a frame of a texture", {}],
    ["directly", { antialias: true, resolution: 2 }],
    ["directly", { resolution: 1.5 }],
    ["directly", { useBackBuffer: true }],
    ["through a render texture", { antialias: true, resolution: 2 }],
  ];
  describe.each(some(routes, 1))("drawn %s with %j", (route, options) => {
    test.each(hardCases.slice(0, 3))("%s", (name) => expectScene(name, "overlay", route, options));
  });

  test.each([{}, { antialias: true }])("an opaque canvas with %j is a backdrop of alpha 1", async (options) => {
    const { actual, expected } = await page.drawOnOpaqueCanvas(api, options);
    expect(distance(actual, expected, (at) => at % 4 < 3)).toBe(0);
  });

  const crowds: [string[], boolean][] = [
    [["overlay", "logic-xor", "difference", "difference", "normal", "hue"], false],
    [["src-atop", "overlay", "xor", "xor", "multiply", "dst-over"], false],
    [["overlay", "difference"], true],
    [["logic-nand"], false],
  ];
  test.each(some(crowds, 2))(
    "sprites in %j, with antialias %s, equal drawing them one by one",
    async (names, antialias) => {
      const { actual, expected } = await page.drawCrowd(api, names, antialias);
      expect(distance(actual, expected)).toBe(0);
    },
  );

  test("sprites that only touch share one copy, and one draw for each mode", async () => {
    expect(await page.countForGrid(api, 16)).toMatchObject({ copies: 1, draws: 2 });
    expect(await page.countForGrid(api, 0)).toMatchObject({ copies: 16, draws: 16 });
  });

  test("a mesh takes more copies only where it lies over itself", async () => {
    expect(await page.countForScene(api, "a large mesh")).toMatchObject({ copies: 1, draws: 1 });
    expect(await page.countForScene(api, "a batched mesh that lies over itself")).toMatchObject({
      copies: 2,
      draws: 2,
    });
  });

  test("moves and changes of mode show in the next frame", async () => {
    const errors = (await page.drawChanges(api)).map(({ actual, expected }) => distance(actual, expected));
    expect(Math.max(...errors), errors.join()).toBeLessThanOrEqual(2);
  });

  test("the root of a render blends, also after earlier textures are destroyed", async () => {
    const { actual, expected } = await page.drawBrush(api);
    expect(distance(actual, expected)).toBeLessThanOrEqual(1);
  });

  test("a mode registered with Pixi as a filter still works", async () => {
    expect(await page.drawFilterMode(api)).toEqual([0, 255, 0, 255]);
  });

  test("a missing internal is named at start-up, with the versions that work", async () => {
    expect(await page.failureOf(api, "normal", {}, "pop")).toBe(
      "UnfixedError: pixi.js: unfixed/pixi needs globalUniforms.pop, which is missing. " +
        `It is made for PixiJS 8.6 to 8.23, and this is ${version}.`,
    );
  });

  test("a custom blend needs the renderer's language", async () => {
    const failure = 'UnfixedError: options: blendMode: On this renderer, the mode "only glsl" needs "wgsl" text.';
    expect(await page.failureOf(api, "only glsl")).toBe(api === "webgl" ? undefined : failure);
  });

  if (api !== "webgl") return;

  test("WebGL 1 draws the modes that Pixi has factors for, and refuses the others", async () => {
    const webGl1 = { preferWebGLVersion: 1 } as const;
    expect(await page.drawTwoBlocks(api, "multiply", webGl1)).toEqual([48, 32, 16, 255]);
    expect(await page.drawTwoBlocks(api, "source-over", webGl1)).toEqual([64, 64, 64, 255]);
    expect(await page.failureOf(api, "overlay", webGl1)).toMatch(/^UnfixedError: .*needs WebGL2/);
  });
});
