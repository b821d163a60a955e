import type { BufferRange } from "./arena.ts";
import type { Attachments } from "./attachments.ts";
import type { BindGroups } from "./bind-groups.ts";
import { initialSetup, type BoundGroup, type Draw, type IndexRange, type LoweredDraw, type Setup } from "./commands.ts";
import type { DrawResources } from "./draw-resources.ts";
import { firstDrawnVertex } from "./geometry.ts";

export interface Suppliers {
  readonly attachments: Attachments;
  readonly resources: DrawResources;
  readonly bindGroups: BindGroups;
}

function sameGroup(a: BoundGroup, b: BoundGroup | undefined): boolean {
  if (a === b) return true;
  return a.handle === b?.handle && (a.offsets?.every((offset, i) => offset === b.offsets?.[i]) ?? true);
}

const sameRange = (a: BufferRange, b: BufferRange | undefined): boolean =>
  a.buffer === b?.buffer && a.offset === b.offset && a.size === b.size;

/** Gives draws to one of WebGPU's passes, setting only what has changed. */
export class Binder {
  readonly #pass: GPURenderPassEncoder;
  readonly #suppliers: Suppliers;
  #last?: Draw;
  #setup: Readonly<Setup> = initialSetup;
  #pipeline?: GPURenderPipeline;
  #groups: (BoundGroup | undefined)[] = [];
  #vertexBuffers: (BufferRange | undefined)[] = [];
  #indices?: IndexRange;

  constructor(pass: GPURenderPassEncoder, suppliers: Suppliers) {
    this.#pass = pass;
    this.#suppliers = suppliers;
  }

  forgetBindings(): void {
    this.#last = this.#pipeline = this.#indices = undefined;
    this.#groups = [];
    this.#vertexBuffers = [];
  }

  draw(draw: Draw): void {
    const { setup, shading, uniforms, indices, count, first, instances, firstInstance, baseVertex, indirect } = draw;
    const last = this.#last;
    const samePulling = !shading?.pullsIndices || (indices === last?.indices && baseVertex === last?.baseVertex);
    if (setup !== last?.setup || shading !== last.shading || uniforms !== last.uniforms || !samePulling)
      this.#bind(draw);
    this.#last = draw;

    const pass = this.#pass;
    // In Node converting arguments is much of a call's cost, so defaults are left out.
    const isSimple = instances === 1 && firstInstance === 0 && baseVertex === 0;
    if (indices && !shading?.pullsIndices) {
      this.#bindIndices(indices);
      if (indirect) pass.drawIndexedIndirect(indirect.buffer, indirect.offset);
      else if (isSimple && first === 0) pass.drawIndexed(count);
      else pass.drawIndexed(count, instances, first, baseVertex, firstInstance);
    } else if (indirect) {
      pass.drawIndirect(indirect.buffer, indirect.offset);
    } else {
      const scale = shading?.variant.draw.verticesPerVertex ?? 1;
      const firstVertex = firstDrawnVertex(draw);
      if (isSimple && firstVertex === 0) pass.draw(count * scale);
      else pass.draw(count * scale, instances, firstVertex, firstInstance);
    }
  }

  #bind(draw: Draw): void {
    const { setup, shading } = draw;
    const { bindGroups, resources } = this.#suppliers;
    const pipeline = shading?.pipeline ?? setup.plainPipeline!;
    if (pipeline !== this.#pipeline) this.#pass.setPipeline((this.#pipeline = pipeline));
    this.#bindGroups(shading ? bindGroups.for(draw as LoweredDraw) : setup.groups);
    this.#bindVertexBuffers(shading ? resources.vertexBuffers(draw as LoweredDraw) : setup.vertexBuffers);
    if (!shading?.fixed.ignoresViewport) this.#setDynamicState(setup);
  }

  #bindGroups(groups: Setup["groups"]): void {
    for (let index = 0; index < groups.length; index++) {
      const group = groups[index];
      if (!group || sameGroup(group, this.#groups[index])) continue;
      if (group.offsets?.length) this.#pass.setBindGroup(index, group.handle, group.offsets);
      else this.#pass.setBindGroup(index, group.handle);
      this.#groups[index] = group;
    }
  }

  #bindVertexBuffers(buffers: Setup["vertexBuffers"]): void {
    for (let slot = 0; slot < buffers.length; slot++) {
      const range = buffers[slot];
      if (!range || sameRange(range, this.#vertexBuffers[slot])) continue;
      this.#pass.setVertexBuffer(slot, range.buffer, range.offset, range.size);
      this.#vertexBuffers[slot] = range;
    }
  }

  #bindIndices(indices: IndexRange): void {
    if (sameRange(indices, this.#indices) && indices.format === this.#indices?.format) return;
    this.#pass.setIndexBuffer(indices.buffer, indices.format as GPUIndexFormat, indices.offset, indices.size);
    this.#indices = indices;
  }

  #setDynamicState(setup: Readonly<Setup>): void {
    const [pass, before] = [this.#pass, this.#setup];
    const { viewport, scissor, stencilReference, blendConstant } = setup;
    if (viewport !== before.viewport) pass.setViewport(...(viewport ?? [...this.#wholeTarget(), 0, 1]));
    if (scissor !== before.scissor) pass.setScissorRect(...(scissor ?? this.#wholeTarget()));
    if (stencilReference !== before.stencilReference) pass.setStencilReference(stencilReference);
    if (blendConstant !== before.blendConstant) pass.setBlendConstant([...blendConstant]);
    this.#setup = setup;
  }

  #wholeTarget(): [number, number, number, number] {
    const { width, height } = this.#suppliers.attachments.surface;
    return [0, 0, width, height];
  }
}
