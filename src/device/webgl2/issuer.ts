// Issues draws. Each part of a draw is looked at only if it is not the part that the last draw had.

import type { Bindings, Capabilities, Draw, DynamicState, VertexBuffers } from "../device.ts";
import type { GlBuffer, VertexArray, VertexArrays } from "./buffers.ts";
import type { ContextState } from "./context-state.ts";
import { indexFormats } from "./enums.ts";
import { OutputState } from "./output-state.ts";
import type { GlPipeline } from "./pipeline.ts";
import type { ProgramCache, Resources } from "./programs.ts";
import type { GlTarget } from "./target.ts";
import { showLevels, type GlSampler, type GlView } from "./textures.ts";

export function bindResources(state: ContextState, { blocks, textures }: Resources, bindings: Bindings): void {
  const { resources, offsets } = bindings;
  for (let point = 0; point < blocks.length; point++) {
    const { position, size } = blocks[point];
    state.uniformBuffer(point).set((resources[position] as GlBuffer).handle, offsets[position], size);
  }
  // Bringing a pulled buffer's texture up to date uses unit 0, so that unit is bound last.
  for (let unit = textures.length - 1; unit >= 0; unit--) {
    const { position, sampler, target } = textures[unit];
    const bound = resources[position] as GlView | GlBuffer;
    const view = bound.kind === "buffer" ? state.wordTextures.textureOf(bound).view : bound;
    const settings = state.unit(unit);
    settings.texture(target).set(view.texture.handle);
    const chosen = sampler < 0 ? undefined : (resources[sampler] as GlSampler | undefined);
    settings.sampler.set((chosen ?? view.sampler)?.handle ?? null);
    if (view !== view.texture.shown) showLevels(state, view, unit);
  }
}

export class Issuer {
  readonly #state: ContextState;
  readonly #programs: ProgramCache;
  readonly #vertexArrays: VertexArrays;
  readonly #output: OutputState;
  #target: GlTarget | undefined;
  #pipeline: GlPipeline | undefined;
  #bindings: Bindings | undefined;
  #vertices: VertexBuffers | undefined;
  #dynamic: DynamicState | undefined;
  #array: VertexArray | undefined;
  /** The first instance, with its bits inverted if it is the only one. */
  #instancing = -1;

  constructor(state: ContextState, capabilities: Capabilities, programs: ProgramCache, vertexArrays: VertexArrays) {
    this.#state = state;
    this.#programs = programs;
    this.#vertexArrays = vertexArrays;
    this.#output = new OutputState(state, capabilities);
  }

  begin(target: GlTarget): void {
    this.#target = target;
    this.#output.bindDefaults();
    this.#state.drawFramebuffer.set(target.handle);
    this.#forget();
  }

  /** Makes the next draw look at all its parts. */
  #forget(): void {
    this.#pipeline = this.#bindings = this.#vertices = this.#dynamic = this.#array = undefined;
  }

  /** For a call in the middle of a pass that changed bindings. */
  resume(): void {
    if (this.#target) this.begin(this.#target);
  }

  end(): void {
    this.#target = undefined;
    this.#forget();
  }

  #bindPipeline(pipeline: GlPipeline): void {
    this.#programs.linked(pipeline).use(this.#state, pipeline.resources);
    this.#output.bindPipeline(pipeline, this.#target!);
  }

  draw(draw: Draw): void {
    const { bindings, vertices, dynamic, first, count, instanceCount } = draw;
    const pipeline = draw.pipeline as GlPipeline;
    const isNewPipeline = pipeline !== this.#pipeline;
    const instancing = instanceCount === 1 ? ~draw.firstInstance : draw.firstInstance;
    if (isNewPipeline) this.#bindPipeline(pipeline);
    if (dynamic !== this.#dynamic) this.#output.bindRectangles(dynamic, this.#target!);
    if (isNewPipeline || dynamic !== this.#dynamic) this.#output.bindNumbers(pipeline, dynamic);
    if (isNewPipeline || bindings !== this.#bindings) bindResources(this.#state, pipeline.resources, bindings);
    if (isNewPipeline || vertices !== this.#vertices || instancing !== this.#instancing) {
      this.#array = this.#vertexArrays.bindFor(pipeline.layout, draw);
      this.#array.point(pipeline.layout, draw);
    }
    this.#pipeline = pipeline;
    this.#bindings = bindings;
    this.#vertices = vertices;
    this.#dynamic = dynamic;
    this.#instancing = instancing;

    const { gl } = this.#state;
    const { mode } = pipeline;
    if (!draw.indexBuffer) {
      if (instanceCount === 1) gl.drawArrays(mode, first, count);
      else gl.drawArraysInstanced(mode, first, count, instanceCount);
      return;
    }
    const { type, bytes } = indexFormats[draw.indexFormat];
    this.#array!.setIndices(draw.indexBuffer as GlBuffer);
    if (instanceCount === 1) gl.drawElements(mode, count, type, first * bytes);
    else gl.drawElementsInstanced(mode, count, type, first * bytes, instanceCount);
  }
}
