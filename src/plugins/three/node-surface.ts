// WebGPURenderer's targets, on either backend: what they hold, and how to copy them.
import { NoToneMapping, type Camera, type FramebufferTexture, type Object3D, type Sprite, type Vector4 } from "three";
import type { WebGPURenderer } from "three/webgpu";
import { failField } from "../../base/error.ts";
import type { Rect } from "../../draw/overlap/levels.ts";
import { whileOverridden } from "./override.ts";
import { formatOf, isFloat, isSrgb, type Surface } from "./surface.ts";
import { convertsStraightColors, occlusionStateOf, sharesSpriteCenters } from "./versions.ts";

interface RenderContext {
  readonly width: number;
  readonly height: number;
  readonly viewportValue: Vector4;
}

/** What the WebGPU backend keeps for a render in progress. */
interface OpenRender {
  readonly encoder: GPUCommandEncoder;
  readonly descriptor: GPURenderPassDescriptor;
  readonly currentPass: GPURenderPassEncoder | null;
  currentStencilRef: number;
}

/** The parts of the renderer that its declarations leave out. */
export type NodeRenderer = WebGPURenderer & {
  readonly _currentRenderContext: RenderContext;
  readonly _currentRenderBundle: unknown;
  readonly backend: { readonly gl?: WebGL2RenderingContext; get(context: object): object };
};

const misplacingSprites = new WeakSet<NodeRenderer>();

/** Gives whether this object is the first to make the places of sprites uncertain. */
export function noteSpriteCenter(renderer: NodeRenderer, object: Object3D): boolean {
  const { isSprite, center } = object as Sprite;
  if (!sharesSpriteCenters || !isSprite || misplacingSprites.has(renderer)) return false;
  if (center.x !== 0.5 || center.y !== 0.5) misplacingSprites.add(renderer);
  return misplacingSprites.has(renderer);
}

/** For the canvas, the renderer draws in a linear buffer and converts at the end. The blend is of what will be shown. */
export function nodeSurface(renderer: NodeRenderer, camera: Camera): Surface {
  const target = renderer.getRenderTarget();
  const standsForCanvas = !!target && Reflect.get(target, "isPostProcessingRenderTarget") === true;
  const colorSpace = standsForCanvas ? renderer.outputColorSpace : target?.texture.colorSpace;
  const { width, height, viewportValue: view } = renderer._currentRenderContext;
  const unbounded = standsForCanvas ? renderer.toneMapping !== NoToneMapping : isFloat(target);
  return {
    camera,
    area: [0, 0, width, height],
    viewport: [view.x, view.y + view.w, view.z, -view.w],
    misplacesSprites: misplacingSprites.has(renderer),
    // The hardware would not clamp in a float buffer that stands for a canvas, which does.
    format: isFloat(target) === unbounded ? formatOf(target) : undefined,
    holds: colorSpace && isSrgb(colorSpace) ? "linear for sRGB" : "linear",
    convertsPremultiplied: standsForCanvas && !convertsStraightColors,
    unbounded,
  };
}

function refuse(message: string): never {
  failField("options", "material", message);
}

/** The renderer records a bundle once, but what a blend needs changes from frame to frame. */
export function requireNoBundle(renderer: NodeRenderer): void {
  if (renderer._currentRenderBundle) refuse("A material with a blend mode cannot be drawn in a BundleGroup.");
}

function requireResumablePass({ currentPass, descriptor }: OpenRender): void {
  if (!currentPass) refuse("WebGPURenderer cannot blend in a render target with a layer for each camera.");
  const { depthStoreOp, stencilStoreOp } = descriptor.depthStencilAttachment ?? {};
  const colorStoreOps = [...descriptor.colorAttachments].map((attachment) => attachment?.storeOp);
  if (![depthStoreOp, stencilStoreOp, ...colorStoreOps].includes("discard")) return;
  refuse(
    "This mode ends the pass, and the render target then discards its samples. Leave its storeMultisampledColorBuffer, " +
      "storeMultisampledDepthBuffer and storeMultisampledStencilBuffer true.",
  );
}

/** three.js ends a query only as the next object is drawn, and a pass cannot end with one open. */
function endOcclusionQuery(renderer: NodeRenderer, pass: GPURenderPassEncoder, next: Object3D): void {
  const state = occlusionStateOf(renderer.backend, renderer._currentRenderContext);
  if (!state.lastOcclusionObject?.occlusionTest) return;
  if (state.lastOcclusionObject === next) {
    refuse('An object with occlusionTest must be one draw to blend. Give it one material, and pass split: "none".');
  }
  pass.endOcclusionQuery();
  state.occlusionQueryIndex++;
  state.lastOcclusionObject = null;
}

/** The device's calls for copying only these regions, each to the same pixels, in place of those for copying all. */
function webGpuCopies(encoder: GPUCommandEncoder, regions: readonly Rect[]): Partial<GPUCommandEncoder> {
  const copy = encoder.copyTextureToTexture.bind(encoder);
  return {
    copyTextureToTexture(from, to) {
      for (const [x, y, width, height] of regions) {
        copy({ texture: from.texture, origin: [x, y] }, { texture: to.texture, origin: [x, y] }, [width, height]);
      }
    },
  };
}

/** The same for WebGL2, whose rows count from the bottom. */
function webglCopies(
  gl: WebGL2RenderingContext,
  regions: readonly Rect[],
  rows: number,
): Partial<WebGL2RenderingContext> {
  const [copy, blit] = [gl.copyTexSubImage2D.bind(gl), gl.blitFramebuffer.bind(gl)];
  const flipped = regions.map(([x, y, width, height]) => [x, rows - y - height, width, height]);
  return {
    copyTexSubImage2D() {
      for (const [x, y, width, height] of flipped) copy(gl.TEXTURE_2D, 0, x, y, x, y, width, height);
    },
    blitFramebuffer() {
      for (const [x, y, width, height] of flipped) {
        blit(x, y, x + width, y + height, x, y, x + width, y + height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      }
    },
  };
}

/** The renderer's own copy ends and resumes the pass, but takes one rectangle, and puts it in the texture's corner. */
export function copyRegions(
  renderer: NodeRenderer,
  backdrop: FramebufferTexture,
  regions: readonly Rect[],
  next: Object3D,
): void {
  if (renderer.getActiveCubeFace() > 0 || renderer.getActiveMipmapLevel() > 0) {
    refuse("WebGPURenderer can blend only in the first layer and level of a render target.");
  }
  const { backend, _currentRenderContext: context } = renderer;
  const copyAll = (): void => renderer.copyFramebufferToTexture(backdrop);
  if (backend.gl) return whileOverridden(backend.gl, webglCopies(backend.gl, regions, context.height), copyAll);

  const open = backend.get(context) as OpenRender;
  requireResumablePass(open);
  endOcclusionQuery(renderer, open.currentPass!, next);
  whileOverridden(open.encoder, webGpuCopies(open.encoder, regions), copyAll);
  // A new pass has none, which not every version notes.
  open.currentStencilRef = 0;
}
