// The textures that take copies of targets. Each copy lies at the same pixels as in its target.
import { FramebufferTexture, type RenderTarget } from "three";
import type { Rect } from "../../draw/overlap/levels.ts";
import { holdsOutput } from "./surface.ts";

interface Renderer {
  getRenderTarget(): RenderTarget | null;
}

const backdrops = new WeakMap<Renderer | RenderTarget, FramebufferTexture>();

function release({ target }: { target: RenderTarget }): void {
  backdrops.get(target)?.dispose();
  backdrops.delete(target);
}

/** The one for the current target. All materials share it. */
export function backdropOf(renderer: Renderer, [, , width, height]: Rect): FramebufferTexture {
  const target = renderer.getRenderTarget();
  const known = backdrops.get(target ?? renderer);
  if (known?.image.width === width && known.image.height === height) return known;

  known?.dispose();
  const backdrop = new FramebufferTexture(width, height);
  if (target) {
    const [{ type, format, internalFormat, colorSpace }] = [target.texture].flat();
    Object.assign(backdrop, { type, format, internalFormat }, holdsOutput(target) ? {} : { colorSpace });
    target.addEventListener("dispose", release);
  }
  backdrops.set(target ?? renderer, backdrop);
  return backdrop;
}
