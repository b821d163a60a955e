// Configures a canvas so that draws can read it.

import type { CanvasConfiguration, CanvasContext } from "./api.ts";
import { createTexture } from "./resources.ts";
import type { Runtime } from "./runtime.ts";
import { viewInfo, watchViews } from "./watched.ts";

/** The canvas behind each texture that stands in for one. */
const canvases = new WeakMap<object, BufferedCanvas>();

/** A canvas's own texture expires with the task, so work that is held back draws to this instead. */
class BufferedCanvas implements CanvasContext {
  readonly #runtime: Runtime;
  readonly #context: GPUCanvasContext;
  readonly #descriptor: Omit<GPUTextureDescriptor, "size">;
  #texture?: GPUTexture;
  #presenting = false;

  constructor(runtime: Runtime, context: GPUCanvasContext, descriptor: Omit<GPUTextureDescriptor, "size">) {
    this.#runtime = runtime;
    this.#context = context;
    this.#descriptor = descriptor;
    runtime.canvases.set(context, this);
  }

  getCurrentTexture(): GPUTexture {
    const { device, timeline } = this.#runtime;
    const { width, height } = this.#context.canvas;
    if (this.#texture?.width === width && this.#texture.height === height) return this.#texture;
    this.destroy();
    this.#texture = createTexture(device, timeline, { ...this.#descriptor, size: [width, height] });
    canvases.set(this.#texture, this);
    return this.#texture;
  }

  /** Waits for the task's other submissions, so that half a frame is never shown. */
  presentLater(): void {
    if (this.#presenting) return;
    this.#presenting = true;
    queueMicrotask(() => {
      this.#presenting = false;
      this.#runtime.timeline.call(() => this.#present());
    });
  }

  #present(): void {
    const { device } = this.#runtime;
    const { width, height } = this.#context.canvas;
    if (this.#texture?.width !== width || this.#texture.height !== height) return;
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture: this.#texture }, { texture: this.#context.getCurrentTexture() }, [
      width,
      height,
    ]);
    device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    this.#texture?.destroy();
    this.#texture = undefined;
  }
}

/** Shows a resource that a submission has used, if it stands in for a canvas. */
export function presentLater(resource: GPUBuffer | GPUTexture | GPUTextureView | GPUQuerySet): void {
  const texture = viewInfo(resource)?.texture;
  if (texture) canvases.get(texture)?.presentLater();
}

export function configure(
  runtime: Runtime,
  context: GPUCanvasContext,
  { buffered, ...configuration }: CanvasConfiguration,
): CanvasContext {
  const { RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const { format, viewFormats = [], usage = RENDER_ATTACHMENT } = configuration;
  context.configure({ ...configuration, device: runtime.device, usage: usage | (buffered ? COPY_DST : COPY_SRC) });
  runtime.canvases.get(context)?.destroy();
  runtime.canvases.delete(context);
  if (!buffered) return { getCurrentTexture: () => watchViews(context.getCurrentTexture()) };
  return new BufferedCanvas(runtime, context, {
    label: "unfixed canvas",
    format,
    viewFormats,
    usage: usage | COPY_SRC,
  });
}
