import { Container, RenderTexture, Sprite, type BLEND_MODES } from "pixi.js";
import { createRenderer, draw, group, textureOf, type Api, type Renderer } from "../test/plugins/pixi/kit.ts";
import { paint, seeded } from "../test/plugins/pixi/pictures.ts";

export type Library = "pixi" | "unfixed";

const SIZE = 512;
const SPRITES = 1000;
const SPRITE_SIZE = 32;

let renderer: Renderer;
let stage: Container;

function createObjects(blendMode: BLEND_MODES) {
  const random = seeded(1);
  const ground = textureOf(
    paint(SIZE, SIZE, (x, y) => [x / SIZE, y / SIZE, 0.5, 1]),
    SIZE,
  );
  const ramp = paint(SPRITE_SIZE, SPRITE_SIZE, (x, y) => [x / SPRITE_SIZE, 0.4, y / SPRITE_SIZE, 0.75]);
  const texture = textureOf(ramp, SPRITE_SIZE);
  const place = () => Math.floor(random() * (SIZE - SPRITE_SIZE));
  const sprites = Array.from({ length: SPRITES }, () => new Sprite({ texture, x: place(), y: place(), blendMode }));
  return [new Sprite(ground), ...sprites];
}

export async function prepare(api: Api, library: Library, blendMode: BLEND_MODES) {
  if (library === "pixi") await import("pixi.js/advanced-blend-modes");
  else await import("unfixed/pixi");
  // Without the back buffer, Pixi's own modes draw as normal on WebGL.
  renderer = await createRenderer(api, {
    width: SIZE,
    height: SIZE,
    useBackBuffer: library === "pixi" && blendMode !== "normal",
  });
  stage = group(...createObjects(blendMode));
}

/** Milliseconds until the device has drawn a frame. */
export async function timeFrame() {
  const start = performance.now();
  renderer.render(stage);
  if ("gl" in renderer)
    renderer.gl.readPixels(0, 0, 1, 1, renderer.gl.RGBA, renderer.gl.UNSIGNED_BYTE, new Uint8Array(4));
  else await renderer.gpu.device.queue.onSubmittedWorkDone();
  return performance.now() - start;
}

/** The largest difference, out of 255, between one render of all the sprites and a render for each. */
export async function differenceFromOneByOne() {
  const drawInTurn = (stages: Container[]) => {
    const target = RenderTexture.create({ width: SIZE, height: SIZE });
    stages.forEach((container, at) => renderer.render({ container, target, clear: at === 0 }));
    return draw(renderer, group(new Sprite(target)));
  };
  const together = await drawInTurn([stage]);
  const apart = await drawInTurn(createObjects("overlay").map((object) => group(object)));
  return together.reduce((largest, value, at) => Math.max(largest, Math.abs(value - apart[at])), 0);
}
