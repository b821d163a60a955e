import { loadInPage, type Renderer } from "../../support/browser.ts";
import type { Kit } from "./kit.ts";

/**
 * Gives a function that runs a test's steps in Chromium, and returns their result. The steps are sent as text, so they
 * can use only the kit and their arguments.
 */
export async function openKit(renderer: Renderer = "swiftshader") {
  const page = await loadInPage<typeof import("./kit.ts")>(new URL("kit.ts", import.meta.url), { renderer });
  const inPage = async <Args extends unknown[]>(steps: (kit: Kit, ...args: Args) => unknown, ...args: Args) =>
    JSON.parse((await page.run(steps.toString(), JSON.stringify(args))) ?? "null");

  /** The bytes that the page's objects and arrays take after a collection. */
  async function heapSize() {
    const session = await page.page.context().newCDPSession(page.page);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
    return usedSize + backingStorageSize;
  }
  return Object.assign(inPage, { heapSize });
}

export const renderers: Renderer[] = ["swiftshader", "llvmpipe"];
