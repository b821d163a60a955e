import { countCalls, read, sharedRenderer, type Api } from "./kit.ts";
import { ordinaryScene } from "./scenes.ts";

export async function drawOrdinaryScene(api: Api) {
  const renderer = await sharedRenderer(api);
  const scene = ordinaryScene();
  const calls = countCalls(() => renderer.render(scene));
  return { calls, pixels: await read(renderer) };
}
