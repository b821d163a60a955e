// WebGPU's render pass, on a recorder.

import { failField } from "../../base/error.ts";
import type { GpuBuffer } from "../../device/webgpu/resources.ts";
import type { Glyph, Point, Raster } from "../../draw/bitmap.ts";
import { deepCopy } from "../../draw/copy.ts";
import { indexBytes } from "../../draw/indices.ts";
import { checkHint, type OverlapHint } from "../../draw/overlap/hints.ts";
import type { FormSource, PipelineForm, StatePipeline } from "../../draw/pipeline.ts";
import type { BatchRecorder } from "../../draw/recorder.ts";
import type { UniformValue } from "../../reflect/reflection.ts";
import type { State } from "../../state/state.ts";
import { PassState } from "../pass-state.ts";
import type { IndexFormat, RenderPassEncoder, RenderPipeline } from "./api.ts";
import type { Attachments } from "./attachments.ts";
import { groupInfo } from "./layouts.ts";
import { PassInputs } from "./pass-inputs.ts";
import { NO_STATE, Pipeline, plainSource } from "./pipeline.ts";
import type { Recording } from "./queue.ts";
import { bufferUpTo } from "./resources.ts";
import { bufferOf, outlastsWait } from "./watched.ts";

function checkStorage(buffer: GpuBuffer | undefined, field: string): void {
  if (!buffer || buffer.handle.usage & GPUBufferUsage.STORAGE) return;
  const remedy = "Add that, or make the buffer with the wrapped device.";
  failField(
    "pass",
    field,
    `Sized points and wide lines read this buffer in the shader, but it lacks the usage STORAGE. ${remedy}`,
  );
}

export class Pass implements RenderPassEncoder {
  readonly #recording: Recording;
  readonly #recorder: BatchRecorder;
  readonly #attachments: Attachments;
  readonly #inputs: PassInputs;
  readonly #state: PassState;
  readonly #constants = new Map<string, readonly number[]>();
  readonly #vertexBuffers: (GpuBuffer | undefined)[] = [];
  #indexBuffer: GpuBuffer | undefined = undefined;
  #indexFormat: IndexFormat = "uint16";
  #indexCount = 0;
  /** Absent with one of WebGPU's own. */
  #pipeline: Pipeline | undefined = undefined;
  #source: FormSource | undefined = undefined;
  /** The form that the recorder's inputs were last given for. */
  #form: PipelineForm | undefined = undefined;
  #isInQuery = false;
  #hasEnded = false;

  constructor(recording: Recording, recorder: BatchRecorder, attachments: Attachments) {
    this.#recording = recording;
    this.#recorder = recorder;
    this.#attachments = attachments;
    this.#inputs = new PassInputs(recorder, recording.runtime.backend.capabilities);
    this.#state = new PassState(recorder, (state) => this.#use((this.#source as StatePipeline).withState(state)));
    recorder.reset();
    recorder.setTarget(attachments);
    recorder.openPass(attachments.startMatters ? {} : undefined);
    this.#state.reset(undefined, NO_STATE);
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** The next pass has the same recorder, so one that has ended must not reach it. */
  get #open(): BatchRecorder {
    return this.#hasEnded ? failField("pass", "", "The pass has ended.") : this.#recorder;
  }

  #lowered(call: string): Pipeline {
    return (
      this.#pipeline ??
      failField("pass", "", `${call} needs a pipeline that was made from a program. Call setPipeline first.`)
    );
  }

  #use(source: FormSource): void {
    this.#open.setPipeline((this.#source = source));
  }

  #note(resource: GPUBindingResource): void {
    this.#recording.canWait &&= outlastsWait(resource);
  }

  #import(buffer: GPUBuffer, offset = 0, size?: number): GpuBuffer {
    this.#note(buffer);
    const whole = bufferOf(buffer);
    return size === undefined || whole.size <= this.#recording.runtime.largestStorage
      ? whole
      : bufferUpTo(buffer, offset + size);
  }

  setPipeline(given: RenderPipeline | GPURenderPipeline): void {
    const pipeline = given instanceof Pipeline ? given : undefined;
    const source = pipeline?.split ?? plainSource(given as GPURenderPipeline);
    this.#use(source);
    this.#state.reset(pipeline?.wrapped.split, source.state);
    this.#pipeline = pipeline;
  }

  setState(changes: Partial<State>): void {
    this.#lowered("setState");
    this.#state.change(changes);
  }

  setBlendConstant(color: GPUColor): undefined {
    this.#state.setBlendConstant(color);
  }

  setBindGroup(
    index: number,
    handle: GPUBindGroup | null | undefined,
    given?: Iterable<number>,
    start?: number,
    length?: number,
  ): undefined {
    if (!handle) return void this.#inputs.setGroup(index, undefined);
    const info = groupInfo(handle);
    const part = start === undefined ? given : (given as Uint32Array).subarray(start, start + length!);
    this.#recording.canWait &&= info?.outlastsWait ?? false;
    this.#inputs.setGroup(index, {
      handle,
      offsets: info?.layout?.zeroOffsets ?? (part && [...part]),
      info,
      replaced: undefined,
    });
  }

  setUniform(name: string, value: UniformValue): void {
    const { wrapped } = this.#lowered("setUniform");
    wrapped.uniforms.set(name, value);
    const binding = this.#inputs.hasGroups && wrapped.bindingOf(name);
    if (binding) this.#inputs.replace(binding);
  }

  setTexture(name: string, view: GPUTextureView | GPUTexture, sampler?: GPUSampler): void {
    this.#note(view);
    this.#inputs.setTexture(name, view, sampler, this.#pipeline?.program.bindings ?? []);
  }

  setSampler(name: string, sampler: GPUSampler): void {
    this.#inputs.setSampler(name, sampler, this.#pipeline?.program.bindings ?? []);
  }

  setConstantAttribute(name: string, value: number | ArrayLike<number>): void {
    const numbers = typeof value === "number" ? [value] : Array.from(value);
    if (numbers.length < 1 || numbers.length > 4 || numbers.some((each) => typeof each !== "number")) {
      failField("pass", name, "A constant attribute is one to four numbers.");
    }
    this.#constants.set(name, numbers);
    this.#form = undefined;
  }

  setVertexBuffer(slot: number, buffer: GPUBuffer | null | undefined, offset = 0, size?: number): undefined {
    this.#open.setVertexBuffer(
      slot,
      (this.#vertexBuffers[slot] = buffer ? this.#import(buffer, offset, size) : undefined),
      offset,
    );
  }

  setIndexBuffer(buffer: GPUBuffer, format: IndexFormat, offset = 0, size?: number): void {
    if (!Object.hasOwn(indexBytes, format))
      failField("pass", "indexFormat", `"${String(format)}" is not "uint8", "uint16" or "uint32".`);
    if (offset % indexBytes[format] !== 0)
      failField("pass", "indexBuffer", `The range must start at a multiple of ${indexBytes[format]}.`);
    this.#indexFormat = format;
    this.#indexCount = Math.floor((size ?? buffer.size - offset) / indexBytes[format]);
    this.#open.setIndexBuffer((this.#indexBuffer = this.#import(buffer, offset, size)), format, offset);
  }

  setViewport(x: number, y: number, width: number, height: number, near = 0, far = 1): undefined {
    this.#open.setViewport(x, y, width, height, near, far);
  }

  setScissorRect(x: number, y: number, width: number, height: number): undefined {
    this.#open.setScissor(Math.trunc(x), Math.trunc(y), Math.trunc(width), Math.trunc(height));
  }

  setStencilReference(reference: number): undefined {
    this.#open.setStencilReference(reference);
  }

  setOverlap(hint?: OverlapHint): void {
    if (hint) checkHint(hint);
    this.#open.setOverlap(
      hint && { ...hint, region: deepCopy(hint.region), bounds: hint.bounds && new Float64Array(hint.bounds) },
    );
  }

  draw(count: number, instances = 1, first = 0, firstInstance = 0): undefined {
    checkCounts(count, instances, first, firstInstance);
    this.#prepare(undefined).draw(Math.trunc(count), first, Math.trunc(instances), firstInstance);
  }

  drawIndexed(count: number, instances = 1, first = 0, baseVertex = 0, firstInstance = 0): undefined {
    checkCounts(count, instances, first, firstInstance);
    const format = this.#boundFormat();
    if (first + count > this.#indexCount) {
      failField(
        "pass",
        "indexBuffer",
        `The draw needs ${first + count} indices, but the buffer has ${this.#indexCount}.`,
      );
    }
    this.#prepare(format).drawIndexed(Math.trunc(count), first, baseVertex, Math.trunc(instances), firstInstance);
  }

  drawIndirect(buffer: GPUBuffer, offset: number): undefined {
    this.#prepare(undefined).drawIndirect({ buffer: this.#import(buffer), offset }, false);
  }

  drawIndexedIndirect(buffer: GPUBuffer, offset: number): undefined {
    this.#prepare(this.#boundFormat()).drawIndirect({ buffer: this.#import(buffer), offset }, true);
  }

  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point {
    const pipeline = this.#lowered("drawBitmap");
    this.#chooseBlocks(pipeline);
    const form = (this.#source as StatePipeline).forBitmaps.formFor(undefined);
    this.#check(form);
    this.#inputs.apply(pipeline, form.variant, true);
    this.#form = undefined;
    return this.#open.drawBitmap(glyphs, raster);
  }

  #boundFormat(): IndexFormat {
    return this.#indexBuffer
      ? this.#indexFormat
      : failField("pass", "", "An indexed draw needs indices. Call setIndexBuffer first.");
  }

  /** Uniforms that are kept in several blocks become one again when the caller binds a buffer for them. */
  #chooseBlocks(pipeline: Pipeline): void {
    const { splitBlock } = pipeline.wrapped;
    if (!splitBlock) return;
    const { program, state } = this.#source as StatePipeline;
    const wanted = this.#inputs.isBound(pipeline, splitBlock) ? pipeline.whole : pipeline.split;
    if (wanted.program !== program) this.#use(state === wanted.state ? wanted : wanted.withState(state));
  }

  #prepare(indexFormat: IndexFormat | undefined): BatchRecorder {
    const recorder = this.#open;
    const pipeline = this.#source ? this.#pipeline : this.#lowered("A draw");
    if (pipeline) this.#chooseBlocks(pipeline);
    const form = this.#source!.formFor(indexFormat);
    if (!form.isPlain) this.#check(form);
    if (form === this.#form && !this.#inputs.isChanged) return recorder;
    if (pipeline) this.#inputs.apply(pipeline, form.variant, false);
    else this.#inputs.applyAsGiven();
    for (const { name, location, initial } of form.inputs.constants) {
      const [x = 0, y = 0, z = 0, w = 1] = this.#constants.get(name) ?? initial;
      recorder.setConstantAttribute(location, x, y, z, w);
    }
    this.#form = form;
    return recorder;
  }

  #check({ destinations, pulledVertices, pulledIndices, assembles }: PipelineForm): void {
    for (const { index } of pulledVertices) checkStorage(this.#vertexBuffers[index], `vertexBuffers[${index}]`);
    if (pulledIndices && !assembles) checkStorage(this.#indexBuffer, "indexBuffer");
    for (const { index } of destinations) this.#attachments.checkReadable(index);
    if (destinations.length === 0 || !this.#isInQuery) return;
    failField(
      "pass",
      "",
      "This draw reads the destination, which splits the pass, and an occlusion query cannot span a split.",
    );
  }

  #call(call: (pass: GPURenderPassEncoder) => void): void {
    const { backend } = this.#recording.runtime;
    this.#open.callInPass(() => call(backend.pass!.encoder));
  }

  executeBundles(bundles: Iterable<GPURenderBundle>): undefined {
    const list = [...bundles];
    const { backend } = this.#recording.runtime;
    const dynamic = this.#open.dynamicState();
    this.#recorder.callInPass(() => backend.pass!.executeBundles(list, dynamic));
    // A bundle's resources cannot be seen, and it leaves nothing bound.
    this.#recording.canWait = false;
    this.#pipeline = this.#source = this.#indexBuffer = undefined;
    this.#inputs.unbindGroups();
    this.#vertexBuffers.forEach((_, slot) => this.setVertexBuffer(slot, undefined));
  }

  beginOcclusionQuery(index: number): undefined {
    this.#call((pass) => pass.beginOcclusionQuery(index));
    this.#isInQuery = true;
  }

  endOcclusionQuery(): undefined {
    this.#call((pass) => pass.endOcclusionQuery());
    this.#isInQuery = false;
  }

  pushDebugGroup(label: string): undefined {
    this.#call((pass) => this.#attachments.pushDebugGroup(pass, label));
  }

  popDebugGroup(): undefined {
    this.#call((pass) => this.#attachments.popDebugGroup(pass));
  }

  insertDebugMarker(label: string): undefined {
    this.#call((pass) => pass.insertDebugMarker(label));
  }

  end(): undefined {
    this.#hasEnded = true;
  }
}

function checkCounts(count: number, instances: number, first: number, firstInstance: number): void {
  if (count >= 0 && instances >= 0 && first >= 0 && firstInstance >= 0) return;
  failField("pass", "", "A draw's counts and firsts must be numbers from 0 up.");
}
