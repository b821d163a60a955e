// What `wrapContext` gives. It outlives a lost context, as its pipelines do.

import { failField } from "../../base/error.ts";
import { methodNames } from "../../draw/api.ts";
import { createCounters, resetCounters } from "../../draw/overlap/hints.ts";
import { Programs, type Compile } from "../programs.ts";
import type { Context, ContextOptions, RenderPass, RenderPassDescriptor, RenderPipelineDescriptor } from "./api.ts";
import { checkFields, lookUp } from "./arguments.ts";
import { lostPass } from "./lost-pass.ts";
import { Pass } from "./pass.ts";
import { Pipeline, type PipelineHost } from "./pipeline.ts";
import { Session } from "./session.ts";

export class WrappedContext implements Context, PipelineHost {
  readonly gl: WebGL2RenderingContext;
  readonly options: ContextOptions;
  readonly programs: Programs;
  readonly counters = createCounters(methodNames);
  #session: Session | undefined;
  #pass: Pass | undefined;
  #isDestroyed = false;

  constructor(gl: WebGL2RenderingContext, options: ContextOptions, compile?: Compile) {
    if (typeof gl?.texStorage2D !== "function") {
      failField("wrapContext", "gl", 'It must be a WebGL2 context, from canvas.getContext("webgl2").');
    }
    checkFields(options, ["native", "multisample", "maxPipelines", "scratchMemory"], "options");
    lookUp({ exact: true, resolved: true }, options.multisample ?? "exact", "options", "multisample");
    this.gl = gl;
    this.options = { ...options };
    this.programs = new Programs(compile);
    gl.canvas.addEventListener("webglcontextlost", this.#onLost);
    this.#liveSession();
  }

  /** The browser restores a context only if the default is prevented. */
  readonly #onLost = (event: Event): void => {
    event.preventDefault();
    if (this.#session) this.#session.isLost = true;
  };

  /** Gives nothing while the context is lost, and a new session once it is back. */
  #liveSession(): Session | undefined {
    if (this.#isDestroyed) failField("context", "", "It has been destroyed. Call wrapContext again.");
    if (this.gl.isContextLost()) return undefined;
    if (!this.#session || this.#session.isLost) this.#session = new Session(this.gl, this.options, this.counters);
    return this.#session;
  }

  get features(): ReadonlySet<string> {
    return this.#session?.features ?? new Set();
  }

  resetCounters(): void {
    resetCounters(this.counters);
  }

  createRenderPipeline(descriptor: RenderPipelineDescriptor): Pipeline {
    this.#liveSession();
    return new Pipeline(this, descriptor);
  }

  async createRenderPipelineAsync(descriptor: RenderPipelineDescriptor): Promise<Pipeline> {
    const pipeline = this.createRenderPipeline(descriptor);
    const drawer = this.#liveSession()?.drawer;
    if (drawer) await pipeline.forDrawing(drawer, descriptor.multisample?.count ?? 1, pipeline.state, true).compile();
    return pipeline;
  }

  beginRenderPass(descriptor: RenderPassDescriptor = {}): RenderPass {
    const session = this.#liveSession();
    this.#pass?.abandon();
    return session ? (this.#pass = new Pass(session, descriptor)) : lostPass();
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.gl.canvas.removeEventListener("webglcontextlost", this.#onLost);
    this.#pass?.abandon();
    const session = this.#session;
    if (session && !session.isLost) session.borrow(() => session.drawer.destroy());
    this.#isDestroyed = true;
  }
}
