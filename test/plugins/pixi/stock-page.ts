// Runs in the page, with the plugin or without it.
import { countCalls, draw, group, read, sharedRenderer, type Api, type Options } from "./kit.ts";
import { block, ordinaryScene, withMode } from "./scenes.ts";

export async function drawOrdinaryScene(api: Api) {
  const renderer = await sharedRenderer(api);
  const scene = ordinaryScene();
  // The first mask on a target takes a pass more.
  await draw(renderer, scene);
  const calls = countCalls(() => renderer.render(scene));
  return { calls, pixels: await read(renderer) };
}

/** 200 figures on an opaque canvas, each drawn after its shadow. */
export async function drawShadows(api: Api, options: Options = {}) {
  const renderer = await sharedRenderer(api, { background: 0x60a040, backgroundAlpha: 1, ...options });
  const figures = Array.from({ length: 200 }, (_, at) => {
    const [x, y] = [(23 * at) % 60, Math.floor(0.3 * at)];
    return [withMode(block(0x808080, [x, y + 3, 5, 4]), "multiply"), block(0xff8040, [x, y, 4, 5])];
  });
  const calls = countCalls(() => renderer.render(group(...figures.flat())));
  return { calls, pixels: await read(renderer) };
}

/** One stage, before and after the import. */
export async function drawAroundImport(api: Api) {
  const renderer = await sharedRenderer(api);
  const stage = group(block(0xc08040), withMode(block(0x404040), "difference"));
  const before = await draw(renderer, stage);
  await import("unfixed/pixi");
  return [before, await draw(renderer, stage)].map((pixels) => [...pixels.subarray(0, 4)]);
}
