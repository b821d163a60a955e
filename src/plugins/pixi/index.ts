// `unfixed/pixi`: importing it gives PixiJS's WebGL and WebGPU renderers exact blend modes.
import { extensions, type BLEND_MODES } from "pixi.js";
import type { BlendMode } from "./modes.ts";
import { BlendPipe } from "./pipe.ts";

export { UnfixedError } from "../../base/error.ts";
export { blendMode, defineBlendMode, type BlendMode } from "./modes.ts";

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
