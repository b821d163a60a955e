// Gives draws to one of WebGPU's render passes, setting only what has changed.

import type { Bindings, Buffer, Draw, DynamicState, Pipeline, VertexBuffers } from "../device.ts";
import type { CallersGroups, GpuPipeline } from "./pipeline.ts";
import type { GpuBuffer, GpuTarget } from "./resources.ts";

/** The `native` part of a draw: where the GPU holds its counts. Its `first` then says where its indices start. */
interface Indirect {
  readonly buffer: GpuBuffer;
  readonly offset: number;
}

const NO_OFFSETS: readonly number[] = [];

function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export class OpenPass {
  readonly encoder: GPURenderPassEncoder;
  readonly target: GpuTarget;

  #pipeline: Pipeline | undefined = undefined;
  #bindings: Bindings | undefined = undefined;
  #vertices: VertexBuffers | undefined = undefined;
  #dynamic: DynamicState;
  #handle: GPURenderPipeline | undefined = undefined;
  readonly #groups: (GPUBindGroup | undefined)[] = [];
  readonly #groupOffsets: number[][] = [];
  readonly #vertexBuffers: (Buffer | undefined)[] = [];
  readonly #vertexOffsets: number[] = [];
  #indexBuffer: Buffer | undefined = undefined;
  #indexFormat = "";
  #indexOffset = 0;

  constructor(encoder: GPURenderPassEncoder, target: GpuTarget) {
    const whole = [0, 0, target.width, target.height];
    this.encoder = encoder;
    this.target = target;
    this.#dynamic = { viewport: [...whole, 0, 1], scissor: whole, stencilReference: 0, blendConstant: [0, 0, 0, 0] };
  }

  /** Bundles leave no pipeline, group or buffer bound. */
  executeBundles(bundles: readonly GPURenderBundle[], dynamic: DynamicState): void {
    this.#setDynamic(dynamic);
    this.encoder.executeBundles(bundles);
    this.#pipeline = this.#handle = this.#indexBuffer = undefined;
    this.#groups.length = this.#vertexBuffers.length = 0;
  }

  draw(draw: Draw): void {
    const {
      pipeline,
      bindings,
      vertices,
      dynamic,
      indexBuffer,
      count,
      first,
      baseVertex,
      firstInstance,
      instanceCount,
    } = draw;
    const isNew = pipeline !== this.#pipeline;
    if (isNew || bindings !== this.#bindings) this.#setBindings(pipeline as GpuPipeline, bindings);
    if (isNew || vertices !== this.#vertices) this.#setVertices(pipeline as GpuPipeline, vertices);
    if (dynamic !== this.#dynamic) this.#setDynamic(dynamic);
    if (draw.native) return this.#drawIndirect(draw, draw.native as Indirect);

    // Converting arguments is much of a call's cost, so defaults are left out.
    const pass = this.encoder;
    const isSimple = instanceCount === 1 && first === 0 && firstInstance === 0 && baseVertex === 0;
    if (!indexBuffer) return isSimple ? pass.draw(count) : pass.draw(count, instanceCount, first, firstInstance);
    this.#setIndices(draw, 0);
    if (isSimple) pass.drawIndexed(count);
    else pass.drawIndexed(count, instanceCount, first, baseVertex, firstInstance);
  }

  #drawIndirect(draw: Draw, { buffer, offset }: Indirect): void {
    if (!draw.indexBuffer) return this.encoder.drawIndirect(buffer.handle, offset);
    this.#setIndices(draw, draw.first * (draw.indexFormat === "uint16" ? 2 : 4));
    this.encoder.drawIndexedIndirect(buffer.handle, offset);
  }

  #setBindings(pipeline: GpuPipeline, bindings: Bindings): void {
    const { handle, finders } = pipeline.compiledFor(bindings);
    if (handle !== this.#handle) this.encoder.setPipeline((this.#handle = handle));
    const callers = bindings.native as CallersGroups | undefined;
    const count = callers && !pipeline.slots ? callers.length : finders.length;
    for (let index = 0; index < count; index++) {
      const finder = finders[index];
      const given = callers?.[index];
      if (finder) this.#setGroup(index, finder.find(bindings), finder.dynamicOffsets);
      else if (given) this.#setGroup(index, given.handle, given.offsets ?? NO_OFFSETS);
    }
    this.#pipeline = pipeline;
    this.#bindings = bindings;
  }

  #setGroup(index: number, group: GPUBindGroup, offsets: Uint32Array | readonly number[]): void {
    const last = (this.#groupOffsets[index] ??= []);
    if (group === this.#groups[index] && sameNumbers(offsets, last)) return;
    this.#groups[index] = group;
    for (let i = 0; i < offsets.length; i++) last[i] = offsets[i];
    if (offsets.length === 0) this.encoder.setBindGroup(index, group);
    else if (offsets instanceof Uint32Array) this.encoder.setBindGroup(index, group, offsets, 0, offsets.length);
    else this.encoder.setBindGroup(index, group, offsets);
  }

  #setVertices({ slots }: GpuPipeline, vertices: VertexBuffers): void {
    const { buffers, offsets } = (this.#vertices = vertices);
    for (let i = 0; i < (slots ?? buffers).length; i++) {
      const slot = slots ? slots[i] : i;
      const buffer = buffers[slot] as GpuBuffer | undefined;
      const offset = offsets[slot];
      if (!buffer || (buffer === this.#vertexBuffers[slot] && offset === this.#vertexOffsets[slot])) continue;
      this.encoder.setVertexBuffer(slot, buffer.handle, offset);
      this.#vertexBuffers[slot] = buffer;
      this.#vertexOffsets[slot] = offset;
    }
  }

  #setIndices({ indexBuffer, indexFormat }: Draw, offset: number): void {
    if (indexBuffer === this.#indexBuffer && indexFormat === this.#indexFormat && offset === this.#indexOffset) return;
    this.encoder.setIndexBuffer((indexBuffer as GpuBuffer).handle, indexFormat as GPUIndexFormat, offset);
    this.#indexBuffer = indexBuffer;
    this.#indexFormat = indexFormat;
    this.#indexOffset = offset;
  }

  #setDynamic(next: DynamicState): void {
    const pass = this.encoder;
    const last = this.#dynamic;
    const { viewport: view, scissor: cut, stencilReference, blendConstant } = (this.#dynamic = next);
    if (!sameNumbers(view, last.viewport)) pass.setViewport(view[0], view[1], view[2], view[3], view[4], view[5]);
    if (!sameNumbers(cut, last.scissor)) pass.setScissorRect(cut[0], cut[1], cut[2], cut[3]);
    if (stencilReference !== last.stencilReference) pass.setStencilReference(stencilReference);
    if (!sameNumbers(blendConstant, last.blendConstant)) pass.setBlendConstant(blendConstant as number[]);
  }
}
