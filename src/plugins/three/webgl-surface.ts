// WebGLRenderer's targets: what they hold, and how to copy them.
import { Vector2, Vector4, type Camera, type RenderTarget, type Texture, type WebGLRenderer } from "three";
import type { Rect } from "../../draw/overlap/levels.ts";
import { backdropOf } from "./backdrop.ts";
import { whileOverridden } from "./override.ts";
import { formatOf, holdsOutput, isFloat, isSrgb, type Surface } from "./surface.ts";
import { hasOutputBuffer } from "./versions.ts";

const outputBuffers = new WeakMap<RenderTarget, boolean>();

/**
 * Whether the renderer draws to this target in place of the canvas, as it does with `outputBufferType`. Nothing marks
 * such a target, but the renderer resizes it with the canvas. So it is asked to, with every effect of that held back.
 */
function isOutputBuffer(renderer: WebGLRenderer, target: RenderTarget): boolean {
  if (hasOutputBuffer && isFloat(target) && !outputBuffers.has(target) && !renderer.xr.isPresenting) {
    outputBuffers.set(target, false);
    const { domElement } = renderer;
    const { x: width, y: height } = renderer.getSize(new Vector2());
    whileOverridden(domElement, { width: domElement.width, height: domElement.height }, () =>
      whileOverridden(renderer, { setViewport() {} }, () =>
        whileOverridden(target, { setSize: () => outputBuffers.set(target, true) }, () =>
          renderer.setSize(width, height, false),
        ),
      ),
    );
  }
  return outputBuffers.get(target) ?? false;
}

const opaqueCanvases = new WeakMap<WebGLRenderer, boolean>();

/** three.js always asks for alpha, so only a context that the user made can lack it. */
function hasOpaqueCanvas(renderer: WebGLRenderer): boolean {
  if (!opaqueCanvases.has(renderer)) opaqueCanvases.set(renderer, !renderer.getContextAttributes()?.alpha);
  return opaqueCanvases.get(renderer)!;
}

export function webglSurface(renderer: WebGLRenderer, camera: Camera): Surface {
  const target = renderer.getRenderTarget();
  const size = target ? new Vector2(target.width, target.height) : renderer.getDrawingBufferSize(new Vector2());
  const [width, height] = size.toArray().map((length) => Math.max(1, length >> renderer.getActiveMipmapLevel()));
  const standsForCanvas = !!target && isOutputBuffer(renderer, target);
  const isShownAsSrgb = isSrgb(
    target && !standsForCanvas ? [target.texture].flat()[0].colorSpace : renderer.outputColorSpace,
  );
  const shadesSrgb = !target || holdsOutput(target);
  return {
    camera,
    area: [0, 0, width, height],
    viewport: renderer.getCurrentViewport(new Vector4()).toArray(),
    points: { pixelRatio: renderer.getPixelRatio(), height: renderer.getSize(new Vector2()).y },
    format: !target && hasOpaqueCanvas(renderer) ? "rgbx8unorm" : formatOf(target),
    holds: !isShownAsSrgb ? "linear" : shadesSrgb ? "sRGB" : "linear for sRGB",
    convertsPremultiplied: standsForCanvas,
    unbounded: isFloat(target),
  };
}

interface Framebuffers {
  readonly __webglFramebuffer: WebGLFramebuffer | WebGLFramebuffer[];
  readonly __webglMultisampledFramebuffer?: WebGLFramebuffer;
}

export function webglBackdrop(renderer: WebGLRenderer, { area, format }: Surface): Texture {
  const backdrop = backdropOf(renderer, area);
  if (format === "rgbx8unorm") backdrop.internalFormat = "RGB8";
  return backdrop;
}

/** A multisampled target cannot be copied, so it is first resolved into its own texture. */
export function copyRegions(renderer: WebGLRenderer, backdrop: Texture, regions: readonly Rect[]): void {
  const { state, properties } = renderer;
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const target = renderer.getRenderTarget();
  const framebuffers = target && (properties.get(target) as Framebuffers);
  const multisampled = framebuffers?.__webglMultisampledFramebuffer;
  if (multisampled) {
    const [resolved] = [framebuffers.__webglFramebuffer].flat();
    state.bindFramebuffer(gl.READ_FRAMEBUFFER, multisampled);
    state.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolved);
    for (const [x, y, width, height] of regions) {
      gl.blitFramebuffer(x, y, x + width, y + height, x, y, x + width, y + height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    }
    state.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
  }
  renderer.initTexture(backdrop);
  state.activeTexture(gl.TEXTURE0);
  state.bindTexture(gl.TEXTURE_2D, (properties.get(backdrop) as { __webglTexture: WebGLTexture }).__webglTexture);
  for (const [x, y, width, height] of regions) gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, x, y, x, y, width, height);
  state.unbindTexture();
  if (multisampled) state.bindFramebuffer(gl.FRAMEBUFFER, multisampled);
}
