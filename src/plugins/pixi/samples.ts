// On WebGPU, Pixi discards the samples of an antialiased target at the end of each pass if the target is `transient`
// or the GPU is tile-based, and fills them from the resolved picture for the next. A copy ends the pass, so every copy
// would redraw the whole target, lose its stencil, and leave seams along its edges. Such a target must store them.
import { CLEAR, type RenderTarget, type WebGPURenderer } from "pixi.js";
import { failField } from "../../base/error.ts";
import { forgetSamples, restoresSamples, restoreStencil } from "./versions.ts";

interface Restorer {
  _beginRestoredPass(target: RenderTarget, attachments: number[], encoder: unknown, begin: () => unknown): void;
}

function discardsSamples({ renderTarget: system }: WebGPURenderer, target: RenderTarget): boolean {
  const [color] = system.getGpuRenderTarget(target).descriptor.colorAttachments;
  return color?.storeOp === "discard" && !!color.resolveTarget;
}

export function requireStoredSamples(renderer: WebGPURenderer, target: RenderTarget): void {
  if (!discardsSamples(renderer, target)) return;
  const advice = "Make it without `transient` or a `storeOp`, or use PixiJS 8.22 or later.";
  failField("options", "blendMode", `This mode ends the pass, and the target then discards its samples. ${advice}`);
}

/**
 * From now on, a target for which `isInterrupted` holds stores its samples. Gives a function that applies this to the
 * pass that is already open, in which nothing must have been drawn.
 */
export function storeSamples(renderer: WebGPURenderer, isInterrupted: (target: RenderTarget) => boolean): () => void {
  if (!restoresSamples) return () => {};
  const { renderTarget: system, encoder } = renderer;
  const { adaptor } = system;
  const startPass = adaptor.startRenderPass.bind(adaptor);

  const restartIfDiscarding = (target: RenderTarget): boolean => {
    if (!discardsSamples(renderer, target) || !isInterrupted(target)) return false;
    const clear = system.getGpuRenderTarget(target).transient ? CLEAR.DEPTH | CLEAR.STENCIL : CLEAR.NONE;
    adaptor.finishRenderPass();
    forgetSamples(renderer, target);
    // Pixi reads these only as it makes the textures.
    const flags = [[renderer.device.extensions, "tileBased"], ...target.colorTextures.map((one) => [one, "transient"])];
    const raised = (flags as [object, string][]).filter(([owner, name]) => Reflect.get(owner, name));
    for (const [owner, name] of raised) Reflect.set(owner, name, false);
    (adaptor as unknown as Restorer)._beginRestoredPass(
      target,
      [...target.colorTextures.keys()],
      encoder.commandEncoder,
      () => {
        startPass(target, clear, undefined, system.viewport);
        return encoder.renderPassEncoder;
      },
    );
    for (const [owner, name] of raised) Reflect.set(owner, name, true);
    return true;
  };

  adaptor.startRenderPass = (target, ...rest) => {
    startPass(target, ...rest);
    restartIfDiscarding(target);
  };
  return () => {
    if (restartIfDiscarding(system.renderTarget)) restoreStencil(renderer, system.renderTarget);
  };
}
