import { readdirSync } from "node:fs";
import { loadInPage } from "../../../test/support/browser.ts";
import { closeHosts } from "../../../test/support/lifetime.ts";
import type { EngineProgram } from "../shaders.ts";

/** The screen effects that come with three.js. */
async function addonShaders() {
  const folder = new URL(".", import.meta.resolve("three/addons/shaders/CopyShader.js"));
  const modules = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder).href)));
  return modules
    .flatMap((exports) => Object.entries<Record<string, string>>(exports))
    .filter(([, shader]) => shader.fragmentShader)
    .map(([name, { vertexShader, fragmentShader, defines }]) => ({ name, vertexShader, fragmentShader, defines }));
}

/** three.js puts its shaders together inside its renderers, so these run in a browser. */
export async function extract(): Promise<EngineProgram[]> {
  try {
    const page = await loadInPage<typeof import("./three-page.ts")>(new URL("three-page.ts", import.meta.url));
    return await page.capture(await addonShaders());
  } finally {
    await closeHosts();
  }
}
