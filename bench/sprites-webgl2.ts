import { loadInPage, type Renderer } from "../test/support/browser.ts";
import { builds } from "./builds.ts";
import { buildFor, type Frame, type SpriteScene, type Way } from "./sprites.ts";

/** The frame lives in a page of its own. Its pixels are in rows from the top, as WebGPU's are. */
export async function webGl2Frame(
  scene: SpriteScene,
  way: Way,
  renderer?: Renderer,
): Promise<Frame & { destroy(): Promise<void> }> {
  const file = new URL("sprites-webgl2-page.ts", import.meta.url);
  const remote = await loadInPage<typeof import("./sprites-webgl2-page.ts")>(file, { renderer });
  await remote.prepare(scene, way, builds[buildFor(way)].code);
  return { draw: remote.draw, inspect: remote.inspect, destroy: () => remote.page.close() };
}
