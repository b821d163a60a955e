import {
  BlendModeFilter,
  Container,
  extensions,
  ExtensionType,
  Rectangle,
  GlobalUniformSystem,
  Graphics,
  RenderTexture,
  Sprite,
  Texture,
  type WebGPURenderer,
} from "pixi.js";
import { blendPixel, type Mode } from "unfixed/blend";
import { defineBlendMode, takeOverBlendModes, type BlendMode } from "unfixed/pixi";
import {
  countCalls,
  createRenderer,
  draw,
  group,
  read,
  sharedRenderer,
  textureOf,
  type Api,
  type Options,
  type Renderer,
} from "./kit.ts";
import { readPremultiplied } from "../canvas.ts";
import { seeded, SIZE } from "./pictures.ts";
import { backdrop, block, passThrough, scenes, sprite, withMode, type Scene, type SceneName } from "./scenes.ts";

export { drawRowsOnCanvas } from "../canvas.ts";
export { drawOrdinaryScene, drawShadows } from "./stock-page.ts";

export const sceneNames = () => Object.keys(scenes) as SceneName[];

/** Row n of the source goes over row n of the destination, in mode n. */
export async function drawRows(api: Api, modes: string[], source: Uint8Array, destination: Uint8Array, opaque = false) {
  const renderer = await sharedRenderer(api, { height: modes.length, backgroundAlpha: Number(opaque) });
  const rows = textureOf(source, SIZE).source;
  const sprites = modes.map((mode, y) => {
    const texture = new Texture({ source: rows, frame: new Rectangle(0, y, SIZE, 1) });
    return withMode(new Sprite({ texture, y }), mode);
  });
  return draw(renderer, group(new Sprite(textureOf(destination, SIZE)), ...sprites));
}

function blendPictures(mode: Mode, under: Uint8Array, over: Uint8Array) {
  const blend = blendPixel({ blend: { mode } });
  const colorAt = (bytes: Uint8Array, at: number) => Array.from(bytes.subarray(at, at + 4), (value) => value / 255);
  const result = new Uint8Array(under.length);
  for (let at = 0; at < result.length; at += 4) {
    result.set(
      blend(colorAt(over, at), colorAt(under, at)).map((value) => Math.round(255 * value)),
      at,
    );
  }
  return result;
}

/** Pixi draws each part alone in the normal mode, and the CPU blends the pictures. */
async function expectedPicture(renderer: Renderer, parts: Container[], mode: Mode, under?: Uint8Array) {
  let picture = under ?? (await draw(renderer, group(backdrop())));
  for (const part of parts) picture = blendPictures(mode, picture, await draw(renderer, group(part)));
  return picture;
}

/** Ways to get a stage to the canvas, which must all give the same picture. */
const routes = {
  directly: (_: Renderer, stage: Container) => stage,
  "inside a filter": (_: Renderer, stage: Container) => {
    // The filter's texture does not start at the canvas's corner.
    stage.filters = [passThrough()];
    stage.filterArea = new Rectangle(2, 3, SIZE - 2, SIZE - 3);
    return group(stage);
  },
  "through a render texture": (renderer: Renderer, stage: Container) => {
    const { resolution, antialias } = renderer.view;
    const target = RenderTexture.create({ width: SIZE, height: SIZE, resolution, antialias });
    renderer.render({ container: stage, target });
    return group(new Sprite(target));
  },
  "through a frame of a texture": (renderer: Renderer, stage: Container) => {
    const { source } = RenderTexture.create({ width: 2 * SIZE, height: 2 * SIZE });
    const target = new Texture({ source, frame: new Rectangle(10, 30, SIZE, SIZE) });
    renderer.render({ container: stage, target });
    return group(new Sprite(target));
  },
};

export type Route = keyof typeof routes;

export async function drawScene(
  api: Api,
  name: SceneName,
  mode: Mode,
  route: Route = "directly",
  options: Options = {},
) {
  const { build, parts = () => [build()] }: Scene = scenes[name];
  const renderer = await sharedRenderer(api, options);
  // Pixi's own drawing must go on as usual afterwards.
  const last = () => sprite(40, 40);
  const actual = await draw(renderer, routes[route](renderer, group(backdrop(), withMode(build(), mode), last())));
  const blended = await expectedPicture(renderer, parts(), mode);
  const expected = await expectedPicture(renderer, [last()], "src-over", blended);
  return { actual, expected, normal: await draw(renderer, group(backdrop(), build(), last())) };
}

/** An opaque canvas, against a transparent one that is filled with the same colour. */
export async function drawOnOpaqueCanvas(api: Api, options: Options) {
  const stage = () => group(withMode(sprite(), "logic-xor"), withMode(sprite(26, 20), "overlay"));
  const renderer = await createRenderer(api, { background: "#48c", backgroundAlpha: 1, ...options });
  const actual = await draw(renderer, stage());
  renderer.destroy();

  const plain = await sharedRenderer(api);
  const fill = new Sprite({ texture: Texture.WHITE, width: SIZE, height: SIZE, tint: "#48c" });
  const makeOpaque = new Sprite({ texture: Texture.WHITE, width: SIZE, height: SIZE, tint: 0, blendMode: "add" });
  const reference = stage();
  reference.addChildAt(makeOpaque, 1);
  return { actual, expected: await draw(plain, group(fill, reference)) };
}

/** Sprites all in one render, and then with a render for each. */
export async function drawCrowd(api: Api, modes: string[], antialias: boolean) {
  const renderer = await sharedRenderer(api);
  const random = seeded(7);
  const sprites = Array.from({ length: 60 }, (_, at) => {
    const options = {
      scale: 0.2 + 0.5 * random(),
      rotation: at % 3 ? 0 : 6 * random(),
      tint: Math.floor(0xffffff * random()),
    };
    return withMode(sprite(70 * random() - 10, 70 * random() - 10, options), modes[at % modes.length]);
  });
  const drawInTurn = (stages: Container[][]) => {
    const target = RenderTexture.create({ width: SIZE, height: SIZE, antialias });
    stages.forEach((children, at) => renderer.render({ container: group(...children), target, clear: at === 0 }));
    return draw(renderer, group(new Sprite({ texture: target, blendMode: "none" })));
  };
  const all = [backdrop(), ...sprites];
  return { actual: await drawInTurn([all]), expected: await drawInTurn(all.map((child) => [child])) };
}

/** Sixteen sprites of 16 pixels on a grid. */
export async function countForGrid(api: Api, spacing: number) {
  const renderer = await sharedRenderer(api);
  const sprites = Array.from({ length: 16 }, (_, at) => {
    const cell = sprite(0.3 + spacing * (at % 4), 0.3 + spacing * (at >> 2), { scale: 16 / 24 });
    return withMode(cell, at % 2 ? "overlay" : "hue");
  });
  return countCalls(() => renderer.render(group(...sprites)));
}

export async function countForScene(api: Api, name: SceneName, mode = "overlay", options: Options = {}) {
  const renderer = await sharedRenderer(api, options);
  return countCalls(() => renderer.render(group(withMode(scenes[name].build(), mode))));
}

/** One stage, changed between renders in ways for which Pixi does not rebuild its instructions. */
export async function drawChanges(api: Api) {
  const renderer = await sharedRenderer(api);
  const [first, second] = [sprite(0, 0), sprite(36, 36)];
  const holder = new Container({ children: [first, second], isRenderGroup: true });
  const stage = group(backdrop(), holder);
  const filter = passThrough();
  const frames = [];
  const changes: [Mode, () => unknown][] = [
    ["overlay", () => withMode(holder, "overlay")],
    ["overlay", () => second.position.set(10, 12)],
    ["difference", () => withMode(holder, "difference")],
    ["src-over", () => withMode(holder, "normal")],
    ["src-over", () => (second.position.set(36, 36), (holder.filters = [filter]))],
    ["multiply", () => (filter.blendMode = "multiply")],
  ];
  for (const [mode, change] of changes) {
    change();
    const actual = await draw(renderer, stage);
    frames.push({
      actual,
      expected: await expectedPicture(renderer, [sprite(0, 0), sprite(second.x, second.y)], mode),
    });
  }
  return frames;
}

/** A brush that is the whole of a render, on a texture that outlives its resources. */
export async function drawBrush(api: Api) {
  const renderer = await createRenderer(api);
  const target = RenderTexture.create({ width: SIZE, height: SIZE });
  for (let size = 20; size < 30; size++) {
    const passing = RenderTexture.create({ width: size, height: size });
    const brush = withMode(new Sprite(textureOf(new Uint8Array(4), 1)), "overlay") as Sprite;
    renderer.render({ container: brush, target: passing });
    brush.destroy(true);
    passing.destroy(true);
  }
  renderer.render({ container: backdrop(), target });
  renderer.render({ container: withMode(sprite(), "overlay"), target, clear: false });
  const actual = await draw(renderer, group(new Sprite(target)));
  const expected = await expectedPicture(renderer, [sprite()], "overlay");
  renderer.destroy();
  return { actual, expected };
}

defineBlendMode("average", {
  glsl: "vec4 blend(vec4 src, vec4 dst) { return (src + dst) / 2.0; }",
  wgsl: "fn blend(src: vec4f, dst: vec4f) -> vec4f { return (src + dst) / 2; }",
});
defineBlendMode("only glsl", { glsl: "vec4 blend(vec4 src, vec4 dst) { return src; }" });

/** A mode registered with Pixi as a filter, which makes the sprite green. */
export async function drawFilterMode(api: Api) {
  class Green extends BlendModeFilter {
    static extension = { type: ExtensionType.BlendMode, name: "all green" };
    constructor() {
      const gl = { functions: "", main: "finalColor = vec4(0.0, 1.0, 0.0, 1.0);" };
      super({ gl, gpu: { functions: "", main: "out = vec4<f32>(0.0, 1.0, 0.0, 1.0);" } });
    }
  }
  extensions.add(Green);
  const renderer = await sharedRenderer(api, { useBackBuffer: true });
  renderer.render(group(backdrop(), withMode(sprite(0, 0), "all green"), withMode(sprite(30, 30), "overlay")));
  return [...(await read(renderer)).subarray(0, 4)];
}

export async function failureOf(api: Api, mode: string, options: Options = {}, missingInternal?: "pop") {
  const { prototype } = GlobalUniformSystem;
  const internal = missingInternal && prototype[missingInternal];
  if (missingInternal) Reflect.set(prototype, missingInternal, undefined);
  try {
    (await createRenderer(api, options)).render(group(withMode(sprite(), mode)));
  } catch (error) {
    return String(error);
  } finally {
    if (missingInternal) prototype[missingInternal] = internal!;
  }
}

/** On an opaque canvas, against the same on a clear one that is first filled. */
export async function drawSceneOnOpaque(api: Api, name: SceneName, mode: Mode) {
  const { build, parts = () => [build()] }: Scene = scenes[name];
  const under = () => [block(0x4488cc), backdrop()];
  const clear = await sharedRenderer(api);
  const expected = await expectedPicture(clear, parts(), mode, await draw(clear, group(...under())));
  const actual = await draw(
    await sharedRenderer(api, { backgroundAlpha: 1 }),
    group(...under(), withMode(build(), mode)),
  );
  return { actual, expected };
}

const firstPixel = (pixels: Uint8Array) => [...pixels.subarray(0, 4)];
const twoBlocks = (mode: string) => group(block(0xc08040), withMode(block(0x404040), mode));

export async function drawTwoBlocks(api: Api, mode: string, options: Options = {}) {
  return firstPixel(await draw(await sharedRenderer(api, options), twoBlocks(mode)));
}

/** One stage, with a frame after each choice of modes. */
export async function drawChoices(api: Api, mode: string, choices: BlendMode[][]) {
  const [renderer, stage] = [await sharedRenderer(api), twoBlocks(mode)];
  const frames = [];
  try {
    for (const choice of choices) {
      takeOverBlendModes(choice);
      const { copies } = countCalls(() => renderer.render(stage));
      frames.push({ pixel: firstPixel(await read(renderer)), copies });
    }
  } finally {
    takeOverBlendModes(() => true);
  }
  return frames;
}

/** What two frames of a mode on one kind of thing write to the console. */
export async function warningsOf(api: Api, mode: string, on: "a sprite" | "a render group" | "a filter") {
  const holders = {
    "a sprite": () => withMode(sprite(), mode),
    "a render group": () => withMode(new Container({ children: [sprite()], isRenderGroup: true }), mode),
    "a filter": () => sprite(0, 0, { filters: [passThrough(mode)] }),
  };
  const renderer = await sharedRenderer(api);
  const [warnings, { warn }] = [[] as string[], console];
  console.warn = (text) => warnings.push(text);
  for (let frame = 0; frame < 2; frame++) renderer.render(group(holders[on]()));
  console.warn = warn;
  return warnings;
}

/** Two frames of each, into a canvas that is not the renderer's own. */
export async function drawToSecondCanvas(api: Api, modes: string[]) {
  const renderer = await createRenderer(api, { multiView: true, backgroundAlpha: 1 });
  const target = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const copy = new OffscreenCanvas(1, 1).getContext("2d")!;
  return modes.flatMap((mode) =>
    [false, true].map((filtered) => {
      const container = twoBlocks(mode);
      if (filtered) container.children[1].filters = [passThrough()];
      renderer.render({ container, target });
      copy.drawImage(target, 0, 0);
      return firstPixel(readPremultiplied(copy));
    }),
  );
}

export interface Discarding {
  /** Pixi's own flag stands in for such a GPU. */
  tileBased?: boolean;
  transient?: boolean;
  into: "the canvas" | "a texture" | "a filter";
}

/** Two triangles that share an edge, with masked sprites between them in the order of drawing. */
export async function drawAcrossPasses(mode: string, { tileBased, transient, into }: Discarding) {
  const renderer = (await createRenderer("webgpu", { antialias: into !== "a texture" })) as WebGPURenderer;
  if (tileBased) renderer.device.extensions.tileBased = true;
  const target = RenderTexture.create({ width: SIZE, height: SIZE, antialias: true, transient });
  const half = (points: number[]) => new Graphics().poly(points).fill("#fff");
  const render = (children: Container[], clear: boolean) => {
    const stage = group(...children);
    if (into === "a filter") stage.filters = [passThrough()];
    renderer.render({ container: group(stage), target: into === "a texture" ? target : undefined, clear });
  };
  const masked = (blendMode: string) => {
    const mask = new Graphics().rect(40, 40, 12, 24).fill("#fff");
    const sprites = [0, 2, 4].map((at) => withMode(block(0xcc3333, [44, 44 + at, 16, 12]), blendMode));
    return group(Object.assign(group(...sprites), { mask }), mask);
  };
  // The first frame makes the target's textures, and leaves a picture that the second must keep.
  render([block(0x666666), masked("normal")], true);
  const ground = into === "a texture" ? [] : [block(0x666666)];
  render([...ground, half([0, 0, 40, 0, 0, 40]), masked(mode), half([40, 0, 40, 40, 0, 40])], into !== "a texture");
  const pixels = into === "a texture" ? await draw(renderer, group(new Sprite(target))) : await read(renderer);
  const { copies } = countCalls(() => render([block(0x666666), masked(mode)], true));
  await read(renderer);
  return { pixels, copies };
}
