// All that differs between Pixi's two renderers, and between a canvas and a texture.
import { CanvasSource, Matrix, type RenderTarget, type Texture, type TEXTURE_FORMATS } from "pixi.js";
import { failField } from "../../base/error.ts";
import type { Language } from "../../blend/text.ts";
import type { Rect } from "../../draw/overlap/levels.ts";
import type { Format } from "../../state/state.ts";
import { isWebGl, type Renderer } from "./renderer.ts";
import { requireStoredSamples } from "./samples.ts";
import type { Scratch } from "./scratch.ts";
import { backBufferOf, canvasViewportBottom, restoreStencil, saveBinding } from "./versions.ts";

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

const attributes = new WeakMap<WebGL2RenderingContext, WebGLContextAttributes | null>();

/** They never change, and asking makes a new object each time. A lost context has none. */
function attributesOf(gl: WebGL2RenderingContext): WebGLContextAttributes {
  if (!attributes.get(gl)) attributes.set(gl, gl.getContextAttributes());
  return attributes.get(gl) ?? {};
}

/** Pixi's back buffer stands in for the canvas. */
export function isOpaque(renderer: Renderer, { colorTexture }: RenderTarget): boolean {
  if (!isWebGl(renderer)) return colorTexture instanceof CanvasSource && !colorTexture.transparent;
  const isCanvas = colorTexture instanceof CanvasSource || colorTexture === backBufferOf(renderer);
  return isCanvas && !attributesOf(renderer.gl).alpha;
}

export function boundSurface(renderer: Renderer): Surface {
  const { renderTarget, viewport } = renderer.renderTarget;
  const { colorTexture, pixelWidth, pixelHeight, isRoot } = renderTarget;
  const gl = isWebGl(renderer) ? renderer.gl : undefined;
  const { x, width, height } = viewport;
  const y = gl && isRoot ? canvasViewportBottom(viewport, pixelHeight) : viewport.y;
  return {
    language: gl ? "glsl" : "wgsl",
    format: colorTexture.format,
    width: pixelWidth,
    height: pixelHeight,
    viewport: [x, y, width, height],
    toPixels: new Matrix(width / 2, 0, 0, (gl ? height : -height) / 2, x + width / 2, y + height / 2),
    multisampled: gl && colorTexture instanceof CanvasSource ? !!attributesOf(gl).antialias : colorTexture.antialias,
    opaque: isOpaque(renderer, renderTarget),
  };
}

export const isWebGl1 = (renderer: Renderer): boolean => isWebGl(renderer) && renderer.context.webGLVersion < 2;

/** Refuses a target that the plugin's own shaders cannot draw to. */
export function requireShaders(renderer: Renderer): void {
  const { mipLevel, layer } = renderer.renderTarget;
  if (isWebGl1(renderer)) {
    failField("options", "blendMode", "This mode needs WebGL2 or WebGPU, and the renderer has only WebGL 1.");
  }
  if (mipLevel || layer)
    failField("options", "blendMode", "This mode draws only to a texture's first level and layer.");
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
  const { renderTarget } = renderer.renderTarget;
  const bindAgain = saveBinding(renderer);
  if (!isWebGl(renderer)) {
    requireStoredSamples(renderer, renderTarget);
    renderer.renderTarget.finishRenderPass();
  }
  interruption();
  bindAgain();
  // WebGPU forgets the stencil reference with each pass.
  if (!isWebGl(renderer)) restoreStencil(renderer, renderTarget);
}

/** Copies a region of the bound target to the same pixels of `backdrop`. Samples are resolved. */
export function copyRegion(renderer: Renderer, backdrop: Texture, [x, y, width, height]: Rect): void {
  const { renderTarget: system } = renderer;
  interruptPass(renderer, () =>
    system.copyToTexture(system.renderTarget, backdrop, { x, y }, { width, height }, { x, y }),
  );
}
