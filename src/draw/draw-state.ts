// The setters of a recorder, and how their values become the shared parts of a recorded draw. A setter only notes which
// part is out of date, and the next draw makes that part anew.

import { failField } from "../base/error.ts";
import type { Buffer, DynamicState, Resource, Target, VertexBuffers } from "../device/device.ts";
import type { State } from "../state/state.ts";
import type { DrawPipeline, UniformBlock } from "./api.ts";
import type { Batch } from "./batch.ts";
import type { FormSource, PipelineForm, StatePipeline } from "./pipeline.ts";
import type { BindingList, DrawRecord } from "./records.ts";
import { DrawFacts, writeNumbers, type StreamedBlock } from "./uniforms.ts";
import { CONSTANT_BYTES } from "./vertex-layout.ts";

const BINDINGS = 1;
const VERTICES = 2;
const DYNAMIC = 4;
const NUMBERS = 8;
const EVERYTHING = 15;

const TRANSPARENT_BLACK = [0, 0, 0, 0] as const;

/** A stamp stands for some values in one batch. No two are alike, even among recorders. */
let lastStamp = 0;

export class DrawState {
  protected batch: Batch;
  protected target: Target | undefined = undefined;
  protected pipeline: FormSource | undefined = undefined;
  protected readonly resources: (Resource | StreamedBlock | undefined)[] = [];
  protected readonly offsets: number[] = [];
  protected readonly vertexBuffers: (Buffer | undefined)[] = [];
  protected readonly vertexOffsets: number[] = [];
  /** A width of Infinity stands for the whole target. */
  protected readonly viewport = [0, 0, Infinity, Infinity, 0, 1];
  /** Four for each location. One that has not been set is absent. */
  protected constants: number[] = [];
  protected numbers: State | undefined = undefined;

  readonly #scissor = [0, 0, Infinity, Infinity];
  #stencilReference = 0;
  #native: unknown = undefined;
  #dirty = EVERYTHING;
  #numbersStamp = ++lastStamp;
  #constantsStamp = ++lastStamp;
  readonly #facts = new DrawFacts();

  // The parts of the last draw.
  #form: PipelineForm | undefined = undefined;
  #bindings!: BindingList;
  #vertices!: VertexBuffers;
  #dynamic!: DynamicState;

  constructor(batch: Batch) {
    this.batch = batch;
  }

  /** After this, no part of an earlier draw is used again. */
  protected forgetParts(): void {
    this.#dirty = EVERYTHING;
    this.#numbersStamp = ++lastStamp;
    this.#constantsStamp = ++lastStamp;
  }

  /** Puts everything back as it was in a new recorder. */
  reset(): void {
    this.pipeline = this.numbers = this.#native = undefined;
    this.resources.length = this.vertexBuffers.length = this.constants.length = 0;
    this.setViewport(0, 0, Infinity, Infinity, 0, 1);
    this.setScissor(0, 0, Infinity, Infinity);
    this.setStencilReference(0);
    this.forgetParts();
  }

  /** What a draw would have now. */
  dynamicState(): DynamicState {
    this.#refreshDynamic(this.numbers ?? this.pipeline?.state ?? {});
    return this.#dynamic;
  }

  setPipeline(pipeline: DrawPipeline | FormSource): void {
    if (pipeline === this.pipeline) return;
    this.pipeline = pipeline as StatePipeline;
    this.#dirty |= NUMBERS;
  }

  setNumbers(state: State | undefined): void {
    if (!state && !this.numbers) return;
    this.numbers = state;
    this.#numbersStamp = ++lastStamp;
    this.#dirty |= NUMBERS;
  }

  bind(index: number, resource: Resource | UniformBlock | undefined, offset = 0): void {
    if (this.resources[index] === resource && this.offsets[index] === offset) return;
    this.resources[index] = resource as Resource | StreamedBlock | undefined;
    this.offsets[index] = offset;
    this.#dirty |= BINDINGS;
  }

  /** What an adapter tells its back end with the bindings. The recorder keeps the object. */
  bindNative(native: unknown): void {
    if (native === this.#native) return;
    this.#native = native;
    this.#dirty |= BINDINGS;
  }

  setVertexBuffer(slot: number, buffer: Buffer | undefined, offset = 0): void {
    if (this.vertexBuffers[slot] === buffer && this.vertexOffsets[slot] === offset) return;
    this.vertexBuffers[slot] = buffer;
    this.vertexOffsets[slot] = offset;
    this.#dirty |= VERTICES;
  }

  setConstantAttribute(location: number, x: number, y: number, z: number, w: number): void {
    const { constants } = this;
    const at = 4 * location;
    if (constants[at] === x && constants[at + 1] === y && constants[at + 2] === z && constants[at + 3] === w) return;
    constants[at] = x;
    constants[at + 1] = y;
    constants[at + 2] = z;
    constants[at + 3] = w;
    this.#constantsStamp = ++lastStamp;
    this.#dirty |= VERTICES;
  }

  /** Replaces them all. With an empty list, each attribute has the value that OpenGL starts it with. */
  swapConstants(constants: number[]): void {
    this.constants = constants;
    this.#constantsStamp = ++lastStamp;
    this.#dirty |= VERTICES;
  }

  setViewport(x: number, y: number, width: number, height: number, near: number, far: number): void {
    const now = this.viewport;
    if (now[2] !== width || now[3] !== height || now[5] - now[4] !== far - near) this.#numbersStamp = ++lastStamp;
    else if (now[0] === x && now[1] === y && now[4] === near && now[5] === far) return;
    now[0] = x;
    now[1] = y;
    now[2] = width;
    now[3] = height;
    now[4] = near;
    now[5] = far;
    this.#dirty |= DYNAMIC | NUMBERS;
  }

  setScissor(x: number, y: number, width: number, height: number): void {
    const now = this.#scissor;
    if (now[0] === x && now[1] === y && now[2] === width && now[3] === height) return;
    now[0] = x;
    now[1] = y;
    now[2] = width;
    now[3] = height;
    this.#dirty |= DYNAMIC;
  }

  setStencilReference(reference: number): void {
    if (reference === this.#stencilReference) return;
    this.#stencilReference = reference;
    this.#dirty |= DYNAMIC;
  }

  /** Gives a draw its form and its shared parts. */
  protected fill(draw: DrawRecord, form: PipelineForm, baseVertex: number): void {
    if (form !== this.#form) this.#changeForm(form);
    const { blocks } = form;
    for (let i = 0; i < blocks.length; i++) {
      const block = this.resources[blocks[i]];
      if (block !== undefined && block.kind === "block" && block.update(this.batch)) this.#dirty |= BINDINGS;
    }
    if (form.pulls) this.#notePulling(form, form.assembles ? 0 : baseVertex);
    if (this.#dirty !== 0) this.#refresh(form);
    draw.form = form;
    draw.pipeline = form.pipeline;
    draw.bindings = this.#bindings;
    draw.vertices = this.#vertices;
    draw.dynamic = this.#dynamic;
  }

  #changeForm(form: PipelineForm): void {
    const last = this.#form;
    const movesConstants = form.inputs.constants.length > 0 || (last !== undefined && last.inputs.constants.length > 0);
    this.#dirty |= BINDINGS | NUMBERS | (movesConstants ? VERTICES : 0);
    this.#form = form;
  }

  /** A shader that pulls its vertices finds where they start among the numbers. */
  #notePulling({ pulledVertices, pullAlignment }: PipelineForm, baseVertex: number): void {
    const facts = this.#facts;
    let hasMoved = facts.baseVertex !== baseVertex;
    facts.baseVertex = baseVertex;
    for (const { index } of pulledVertices) {
      const offset = this.vertexOffsets[index] % pullAlignment;
      hasMoved ||= facts.bufferOffsets[index] !== offset;
      facts.bufferOffsets[index] = offset;
    }
    if (hasMoved) this.#numbersStamp = ++lastStamp;
    if (hasMoved || this.#dirty & VERTICES) this.#dirty |= NUMBERS | BINDINGS;
  }

  #refresh(form: PipelineForm): void {
    const state = this.numbers ?? this.pipeline!.state;
    if (this.#dirty & NUMBERS) this.#refreshNumbers(form, state);
    if (this.#dirty & DYNAMIC) this.#refreshDynamic(state);
    if (this.#dirty & VERTICES) this.#refreshVertices(form);
    if (this.#dirty & BINDINGS) this.#refreshBindings(form);
    this.#dirty = 0;
  }

  #refreshNumbers(form: PipelineForm, state: State): void {
    if (!(this.#dirty & DYNAMIC)) {
      const color = state.blendConstant ?? TRANSPARENT_BLACK;
      const last = this.#dynamic.blendConstant;
      if (color[0] !== last[0] || color[1] !== last[1] || color[2] !== last[2] || color[3] !== last[3])
        this.#dirty |= DYNAMIC;
    }
    if (form.numbersAt < 0 || (form.numbersStamp === this.#numbersStamp && form.numbersState === state)) return;
    this.#facts.target = this.target!;
    this.#facts.viewportRect = this.viewport;
    this.#facts.depthStencil = form.owner?.descriptor.depthStencil;
    form.numbersOffset = writeNumbers(this.batch, form.variant, state, this.#facts);
    form.numbersBuffer = this.batch.uniforms.buffer;
    form.numbersStamp = this.#numbersStamp;
    form.numbersState = state;
    this.#dirty |= BINDINGS;
  }

  #refreshDynamic({ blendConstant }: Partial<State>): void {
    const values = (this.#dynamic = this.batch.dynamicValues.take());
    const { width, height } = this.target!;
    for (let i = 0; i < 6; i++) values.viewport[i] = this.viewport[i];
    for (let axis = 0; axis < 2; axis++) {
      const side = axis === 0 ? width : height;
      if (this.viewport[axis + 2] === Infinity) values.viewport[axis + 2] = side;
      const start = Math.min(Math.max(this.#scissor[axis], 0), side);
      values.scissor[axis] = start;
      values.scissor[axis + 2] = Math.max(Math.min(this.#scissor[axis] + this.#scissor[axis + 2], side) - start, 0);
    }
    for (let i = 0; i < 4; i++) values.blendConstant[i] = blendConstant ? blendConstant[i] : 0;
    values.stencilReference = this.#stencilReference;
  }

  #refreshVertices(form: PipelineForm): void {
    const { buffers, offsets } = (this.#vertices = this.batch.vertexLists.take());
    const { constants, constantSlot } = form.inputs;
    const count = Math.max(this.vertexBuffers.length, buffers.length, constants.length > 0 ? constantSlot + 1 : 0);
    for (let slot = 0; slot < count; slot++) {
      const buffer = (buffers[slot] = this.vertexBuffers[slot]);
      offsets[slot] = buffer ? this.vertexOffsets[slot] : 0;
      if (buffer) buffer.usedIn = this.batch.id;
    }
    if (constants.length === 0) return;
    if (form.constantsStamp !== this.#constantsStamp) this.#writeConstants(form);
    buffers[constantSlot] = form.constantsBuffer;
    offsets[constantSlot] = form.constantsOffset;
  }

  #writeConstants(form: PipelineForm): void {
    const { constants } = form.inputs;
    const stream = this.batch.ownVertices;
    form.constantsOffset = stream.reserve(constants.length * CONSTANT_BYTES, CONSTANT_BYTES);
    form.constantsBuffer = stream.buffer;
    form.constantsStamp = this.#constantsStamp;
    for (let i = 0, word = form.constantsOffset / 4; i < constants.length; i++) {
      const { scalar, location, initial } = constants[i];
      const words = scalar === "i32" || scalar === "u32" ? stream.u32 : stream.f32;
      for (let part = 0; part < 4; part++) words[word++] = this.constants[4 * location + part] ?? initial[part];
    }
  }

  #refreshBindings(form: PipelineForm): void {
    const list = (this.#bindings = this.batch.bindingLists.take());
    const { resources, offsets } = list;
    const { id } = this.batch;
    list.native = this.#native;
    for (let i = 0; i < form.bindingCount; i++) {
      const resource = this.resources[i];
      if (resource !== undefined && resource.kind === "block") {
        resources[i] = resource.buffer;
        offsets[i] = resource.offset;
        continue;
      }
      resources[i] = resource;
      offsets[i] = resource ? this.offsets[i] : 0;
      if (resource?.kind === "view") resource.texture.usedIn = id;
      else if (resource?.kind === "buffer") resource.usedIn = id;
    }
    if (form.numbersAt >= 0) {
      resources[form.numbersAt] = form.numbersBuffer;
      offsets[form.numbersAt] = form.numbersOffset;
    }
    if (!form.pulls) return;
    for (const { position, index } of form.pulledVertices) {
      resources[position] =
        this.vertexBuffers[index] ??
        failField("pass", `vertexBuffers[${index}]`, "The pipeline reads this buffer, but none is set.");
      offsets[position] = this.vertexOffsets[index] - this.#facts.bufferOffsets[index];
    }
  }
}
