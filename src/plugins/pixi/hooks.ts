import { BlendModePipe, GlRenderTarget, VERSION } from "pixi.js";
import { failField } from "../../base/error.ts";
import type { Renderer } from "./renderer.ts";

/** Refuses a version of Pixi that lacks something that the plugin needs. */
export function checkHooks(renderer: Renderer): void {
  const hooks: [name: string, owner: object | undefined, members: string[]][] = [
    ["BlendModePipe", BlendModePipe.prototype, ["setBlendMode", "buildEnd"]],
    ["renderer.renderTarget", renderer.renderTarget, ["getBindState", "copyToTexture", "getGpuRenderTarget"]],
    ["renderer.globalUniforms", renderer.globalUniforms, ["push", "pop"]],
    ["renderer.encoder", renderer.encoder, ["draw"]],
    ["GlRenderTarget", new GlRenderTarget(), ["stencilMode", "stencilReference"]],
  ];
  for (const [name, owner, members] of hooks) {
    const missing = members.find((member) => !owner || Reflect.get(owner, member) === undefined);
    if (missing)
      failField("pixi.js", "", `unfixed/pixi needs ${name}.${missing}, which PixiJS ${VERSION} does not have.`);
  }
}
