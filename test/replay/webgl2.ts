import { loadInPage, type Renderer } from "../support/browser.ts";
import { closeHosts } from "../support/lifetime.ts";
import type { Backend } from "./backend.ts";

/** Replays through `unfixed/webgl2` in Chromium. RENDERER=llvmpipe picks that driver from the command line. */
export async function open({ native, renderer }: { native: boolean; renderer?: Renderer }): Promise<Backend> {
  const page = await loadInPage<typeof import("./webgl2-page.ts")>(new URL("webgl2-page.ts", import.meta.url), {
    renderer: renderer ?? (process.env.RENDERER === "llvmpipe" ? "llvmpipe" : "swiftshader"),
  });
  return {
    drawPixels: async (group) => JSON.parse(await page.drawPixels(JSON.stringify(group), native), reviveNumber),
    drawScene: (scene, backdrop) => page.drawScene(JSON.stringify(scene), backdrop, native),
    close: closeHosts,
  };
}

/** JSON has no infinities, so the page sends those as text. */
const reviveNumber = (_: string, value: unknown) => (typeof value === "string" ? Number(value) : value);
