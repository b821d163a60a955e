// All that differs between the versions of PixiJS, and the check that one has what the plugin leans on.
import {
  BlendModePipe,
  GpuBlendModesToPixi,
  Rectangle,
  VERSION,
  type Batch,
  type BatchableElement,
  type Container,
  type RenderTarget,
  type Texture,
  type TextureSource,
  type WebGLRenderer,
  type WebGPURenderer,
} from "pixi.js";
import { failField } from "../../base/error.ts";
import { isWebGl, type Renderer } from "./renderer.ts";

const OLDEST_MINOR = 6;
const [major, minor] = VERSION.split(".").map(Number);

const particlesInherit = minor >= 19;
const hasBatchElements = minor >= 16;
const hasBindState = minor >= 20;
/** On WebGPU, Pixi discards the samples of a target after each pass where the GPU is tile-based. */
export const restoresSamples = minor >= 22;

export function refuseVersion(problem: string): never {
  const advice = `It is made for PixiJS 8.${OLDEST_MINOR} to 8.23, and this is ${VERSION}.`;
  failField("pixi.js", "", `unfixed/pixi ${problem}. ${advice}`);
}

/** The members of a renderer that the plugin uses and Pixi does not promise, each with whether it is needed. */
function internalsOf(renderer: Renderer): Record<string, boolean> {
  const gl = isWebGl(renderer);
  return {
    "renderTarget.copyToTexture": true,
    "renderTarget.finishRenderPass": true,
    "renderTarget.getGpuRenderTarget": true,
    "renderTarget.getBindState": hasBindState,
    "renderTarget.adaptor.startRenderPass": !gl,
    "renderTarget.adaptor._beginRestoredPass": !gl && restoresSamples,
    "globalUniforms.push": true,
    "globalUniforms.pop": true,
    "encoder.draw": true,
    "stencil.onRenderTargetChange": !gl,
    "state.blendModesMap": gl,
    "renderPipes.batch.addToBatch": true,
  };
}

/** Takes a renderer that has its context. */
export function checkInternals(renderer: Renderer): void {
  if (major !== 8 || minor < OLDEST_MINOR) refuseVersion("cannot work here");
  const internals = {
    "BlendModePipe.prototype.setBlendMode": true,
    "BlendModePipe.prototype.buildEnd": true,
    "GpuBlendModesToPixi.multiply": true,
    ...internalsOf(renderer),
  };
  const root: unknown = { ...renderer, BlendModePipe, GpuBlendModesToPixi };
  for (const [path, isNeeded] of Object.entries(internals)) {
    const member = path
      .split(".")
      .reduce((owner, name) => (owner as Record<string, unknown> | undefined)?.[name], root);
    if (isNeeded && member === undefined) refuseVersion(`needs ${path}, which is missing`);
  }
}

/** Gives a function to call after each build, which makes every new batch list its elements. */
export function trackBatchElements({ renderPipes: { batch: pipe } }: Renderer): () => void {
  if (hasBatchElements) return () => {};
  const added: BatchableElement[] = [];
  const addToBatch = pipe.addToBatch.bind(pipe);
  pipe.addToBatch = (element, set) => {
    added.push(element);
    addToBatch(element, set);
  };
  return () => {
    let batch: Batch | undefined;
    for (const element of added.splice(0)) {
      if (element._batch !== batch) (batch = element._batch).elements = [];
      batch.elements.push(element);
    }
  };
}

/** The field whose mode Pixi draws an object in. Old versions pass no mode down to particles. */
export const modeFieldOf = ({ renderPipeId }: Container): "localBlendMode" | "groupBlendMode" =>
  renderPipeId === "particle" && !particlesInherit ? "localBlendMode" : "groupBlendMode";

/** Gives a function that binds the present target again, with the same viewport, and clears nothing. */
export function saveBinding(renderer: Renderer): () => void {
  const { renderTarget: system } = renderer as WebGLRenderer;
  if (hasBindState) {
    const binding = system.getBindState();
    return () => system.bind(binding);
  }
  const { renderSurface, renderTarget, viewport } = system;
  const [x, y, width, height] = [viewport.x, viewport.y, viewport.width, viewport.height].map(
    (pixels) => pixels / renderTarget.resolution,
  );
  return () => system.bind(renderSurface, false, undefined, new Rectangle(x, y, width, height));
}

/** Starts drawing to a texture, cleared, until `renderTarget.pop()`. */
export function pushTarget({ renderTarget: system }: Renderer, target: Texture): void {
  if (hasBindState) system.push({ target, clear: true });
  else system.push(target, true);
}

/** Where WebGL's viewport on a canvas starts. Old versions ignore the frame's `y`. */
export const canvasViewportBottom = ({ y, height }: Rectangle, canvasHeight: number): number =>
  canvasHeight - height - (minor >= 16 ? y : 0);

/** Gives the open pass the target's stencil state, which the versions keep in different places. */
export function restoreStencil({ stencil }: WebGPURenderer, target: RenderTarget): void {
  (stencil as unknown as { onRenderTargetChange(target: RenderTarget): void }).onRenderTargetChange(target);
}

export const backBufferOf = ({ backBuffer }: WebGLRenderer): TextureSource | undefined =>
  (Reflect.get(backBuffer, "_backBufferTexture") as Texture | undefined)?.source;

/** Has Pixi make a texture again on its next use. The old one may be in commands that are not yet submitted. */
function forgetTexture({ uid }: WebGPURenderer, source: TextureSource): void {
  source.transient = false;
  Reflect.deleteProperty(source._gpuData, uid);
}

/** Has Pixi make a target's multisampled textures again, for the next pass. */
export function forgetSamples(renderer: WebGPURenderer, target: RenderTarget): void {
  const gpuTarget = renderer.renderTarget.getGpuRenderTarget(target);
  if (gpuTarget.transient && target.depthStencilTexture) forgetTexture(renderer, target.depthStencilTexture);
  gpuTarget.transient = false;
  if (minor === 22) {
    for (const source of Reflect.get(gpuTarget, "msaaTextures") as TextureSource[]) forgetTexture(renderer, source);
    return;
  }
  gpuTarget.canvasMsaaTextures.length = 0;
  for (const { _gpuData } of target.colorTextures) Reflect.deleteProperty(_gpuData[renderer.uid] ?? {}, "msaa");
}
