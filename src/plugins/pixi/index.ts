// `unfixed/pixi`: importing it gives PixiJS's WebGL and WebGPU renderers exact blend modes.
import { AbstractRenderer, BlendModePipe, extensions, RendererType, type BLEND_MODES } from "pixi.js";
import type { BlendMode } from "./modes.ts";
import { BlendPipe } from "./pipe.ts";
import type { Renderer } from "./renderer.ts";

export { UnfixedError } from "../../base/error.ts";
export { blendMode, defineBlendMode, takeOverBlendModes, type BlendMode } from "./modes.ts";

declare module "pixi.js" {
  // Pixi's own list is an alias, which cannot be added to, and only a subclass can widen Container's setter.
  interface ViewContainer {
    get blendMode(): BLEND_MODES;
    set blendMode(value: BlendMode);
  }
}

// Pixi keeps the first pipe of each name, and may or may not have added its own yet.
extensions.remove(BlendPipe);
extensions.add(BlendPipe);

/** A renderer that was made before this import has Pixi's own pipe. */
function joinLate(renderer: Renderer): void {
  const { renderPipes, type } = renderer;
  if (renderPipes?.blendMode?.constructor !== BlendModePipe || !(type & RendererType.BOTH)) return;
  const pipe = new BlendPipe(renderer);
  pipe.contextChange();
  renderPipes.blendMode = pipe;
}

const prototype: { render: (this: Renderer, ...args: never[]) => void } = AbstractRenderer.prototype;
const { render } = prototype;
prototype.render = function (...args) {
  joinLate(this);
  render.apply(this, args);
};
