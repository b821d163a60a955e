import type { Program } from "../../index.ts";
import { failField } from "../../internal.ts";
import { createCounters, resetCounters } from "../../draw/overlap/hints.ts";
import {
  methodNames,
  type Context,
  type ContextOptions,
  type RenderPass,
  type RenderPassDescriptor,
  type RenderPipelineDescriptor,
} from "./api.ts";
import { checkFields, lookUp } from "./arguments.ts";
import { Device } from "./device.ts";
import { lostPass } from "./lost-pass.ts";
import { perObject } from "./memo.ts";
import { Pass } from "./pass.ts";
import { Pipeline, type PipelineHost } from "./pipeline.ts";

const LINK_POLL_MS = 4;

class WrappedContext implements Context, PipelineHost {
  readonly gl: WebGL2RenderingContext;
  readonly options: ContextOptions;
  readonly counters = createCounters(methodNames);
  readonly uniformsOf = perObject((program: Program) => program.createUniforms());
  #device: Device | undefined;
  #pass: Pass | undefined;
  #isDestroyed = false;

  constructor(gl: WebGL2RenderingContext, options: ContextOptions) {
    this.gl = gl;
    this.options = options;
    gl.canvas.addEventListener("webglcontextlost", this.#onLost);
    this.#liveDevice();
  }

  /** The browser restores a context only if the default is prevented. */
  readonly #onLost = (event: Event): void => {
    event.preventDefault();
    if (this.#device) this.#device.isLost = true;
  };

  /** Gives nothing while the context is lost, and a new device once it is back. */
  #liveDevice(): Device | undefined {
    if (this.#isDestroyed) failField("context", "", "It has been destroyed. Call wrapContext again.");
    if (this.gl.isContextLost()) return undefined;
    if (!this.#device || this.#device.isLost) this.#device = new Device(this.gl, this.options, this.counters);
    return this.#device;
  }

  get features(): ReadonlySet<string> {
    return this.#device?.extensions.names ?? new Set();
  }

  resetCounters(): void {
    resetCounters(this.counters);
  }

  createRenderPipeline(descriptor: RenderPipelineDescriptor): Pipeline {
    this.#liveDevice();
    return new Pipeline(this, descriptor);
  }

  async createRenderPipelineAsync(descriptor: RenderPipelineDescriptor): Promise<Pipeline> {
    const pipeline = this.createRenderPipeline(descriptor);
    const { variant } = pipeline;
    while (this.features.has("KHR_parallel_shader_compile") && this.#liveDevice()?.program(variant).isLinking) {
      await new Promise((resolve) => setTimeout(resolve, LINK_POLL_MS));
    }
    this.#liveDevice()?.program(variant).check();
    return pipeline;
  }

  beginRenderPass(descriptor: RenderPassDescriptor = {}): RenderPass {
    const device = this.#liveDevice();
    this.#pass?.abandon();
    return device ? (this.#pass = new Pass(device, descriptor)) : lostPass();
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.gl.canvas.removeEventListener("webglcontextlost", this.#onLost);
    this.#pass?.abandon();
    if (!this.#device?.isLost) this.#device?.destroy();
    this.#isDestroyed = true;
  }
}

/** Draws with fixed-function state on the caller's own context. docs/webgl2.md describes it. */
export function wrapContext(gl: WebGL2RenderingContext, options: ContextOptions = {}): Context {
  if (typeof gl?.texStorage2D !== "function") {
    failField("wrapContext", "gl", 'It must be a WebGL2 context, from canvas.getContext("webgl2").');
  }
  checkFields(options, ["native", "multisample", "maxPipelines", "scratchMemory"], "options");
  lookUp({ exact: true, resolved: true }, options.multisample ?? "exact", "options", "multisample");
  return new WrappedContext(gl, { ...options });
}
