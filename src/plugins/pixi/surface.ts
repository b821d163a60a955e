// All that differs between Pixi's two renderers, and between a canvas and a texture.
import { CanvasSource, Matrix, type Texture, type TEXTURE_FORMATS, type WebGLRenderer } from "pixi.js";
import { failField } from "../../base/error.ts";
import type { Language } from "../../blend/text.ts";
import type { Rect } from "../../draw/overlap/levels.ts";
import type { Format } from "../../state/state.ts";
import { isWebGl, type Renderer } from "./renderer.ts";
import type { Scratch } from "./scratch.ts";

/** The render target that is bound now. Pixels count as `gl_FragCoord` or `position` does. */
export interface Surface {
  readonly language: Language;
  readonly format: Format;
  readonly width: number;
  readonly height: number;
  readonly viewport: Rect;
  /** From clip space. */
  readonly toPixels: Matrix;
  readonly multisampled: boolean;
  /** A canvas that shows no alpha. */
  readonly opaque: boolean;
}

export function boundSurface(renderer: Renderer): Surface {
  const { renderTarget, viewport, mipLevel, layer } = renderer.renderTarget;
  const { colorTexture, pixelWidth, pixelHeight, isRoot } = renderTarget;
  const gl = isWebGl(renderer) ? renderer.gl : undefined;
  if (isWebGl(renderer) && renderer.context.webGLVersion < 2) {
    failField("options", "blendMode", "This mode needs WebGL2 or WebGPU, and the renderer has only WebGL 1.");
  }
  if (mipLevel || layer)
    failField("options", "blendMode", "This mode draws only to a texture's first level and layer.");

  const { x, width, height } = viewport;
  const y = gl && isRoot ? pixelHeight - height - viewport.y : viewport.y;
  const isCanvas = colorTexture instanceof CanvasSource;
  const glCanvas = isCanvas ? gl?.getContextAttributes() : undefined;
  return {
    language: gl ? "glsl" : "wgsl",
    format: colorTexture.format,
    width: pixelWidth,
    height: pixelHeight,
    viewport: [x, y, width, height],
    toPixels: new Matrix(width / 2, 0, 0, (gl ? height : -height) / 2, x + width / 2, y + height / 2),
    multisampled: glCanvas?.antialias ?? colorTexture.antialias,
    opaque: isCanvas && !(glCanvas?.alpha ?? colorTexture.transparent),
  };
}

/** A texture that the surface can be copied to. */
export function backdropFor(renderer: Renderer, scratch: Scratch, { format, width, height, opaque }: Surface): Texture {
  const options = { format: format as TEXTURE_FORMATS, width, height };
  if (!opaque || !isWebGl(renderer)) return scratch.texture("backdrop", options);

  // WebGL copies a canvas without alpha only to a texture without alpha, for which Pixi has no format.
  return scratch.texture("opaque backdrop", options, (texture) => {
    const { gl } = renderer;
    renderer.texture.bind(texture, 0);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, width, height, 0, gl.RGB, gl.UNSIGNED_BYTE, null);
  });
}

/** Runs something that leaves the bound target, and then goes on drawing to it. */
export function interruptPass(renderer: Renderer, interruption: () => void): void {
  const { renderTarget: system } = renderer as WebGLRenderer;
  const binding = system.getBindState();
  interruption();
  // WebGPU forgets the stencil reference with each pass.
  const { stencilMode, stencilReference } = system.getGpuRenderTarget(system.bind(binding));
  (renderer as WebGLRenderer).stencil.setStencilMode(stencilMode, stencilReference);
}

/** Copies a region of the bound target to the same pixels of `backdrop`. Samples are resolved. */
export function copyRegion(renderer: Renderer, backdrop: Texture, [x, y, width, height]: Rect): void {
  const { renderTarget: system } = renderer;
  interruptPass(renderer, () =>
    system.copyToTexture(system.renderTarget, backdrop, { x, y }, { width, height }, { x, y }),
  );
}
