// The caller's pass. It checks each call and hands it to a recorder of the drawing layer, which draws at `end`.

import { failField } from "../../base/error.ts";
import type { State, UniformValue } from "../../core.ts";
import type { IndexFormat } from "../../device/device.ts";
import { indexFormats } from "../../device/webgl2/enums.ts";
import type { GlPipeline } from "../../device/webgl2/pipeline.ts";
import type { Glyph, Point, Raster } from "../../draw/bitmap.ts";
import { checkHint, type OverlapHint } from "../../draw/overlap/hints.ts";
import type { PipelineForm, StatePipeline } from "../../draw/pipeline.ts";
import type { IndexArray } from "../../draw/primitives.ts";
import type { BatchRecorder } from "../../draw/recorder.ts";
import { PassState } from "../pass-state.ts";
import type { RenderPass, RenderPassDescriptor, RenderPipeline } from "./api.ts";
import { checkBuffer, checkCount, checkRect, lookUp } from "./arguments.ts";
import { Framebuffer } from "./framebuffer.ts";
import { importBuffer, importSampler, importView, Inputs, type BufferAt } from "./inputs.ts";
import { Pipeline } from "./pipeline.ts";
import type { Session } from "./session.ts";

const isIndexArray = (value: unknown): value is IndexArray =>
  value instanceof Uint8Array || value instanceof Uint16Array || value instanceof Uint32Array;

function bufferAt(call: string, buffer: WebGLBuffer | null, offset: number, alignment?: number): BufferAt | undefined {
  checkBuffer(call, buffer, offset, alignment);
  return buffer ? { buffer: importBuffer(buffer), offset } : undefined;
}

export class Pass implements RenderPass {
  readonly #session: Session;
  readonly #framebuffer: Framebuffer;
  readonly #recorder: BatchRecorder;
  readonly #inputs: Inputs;
  readonly #state: PassState;
  /** The device's pipelines that have been drawn with. */
  readonly #used = new Set<GlPipeline>();
  #isOpen = true;
  #pipeline: Pipeline | undefined;
  /** For the state in force. It is made at a draw, so that a pipeline whose state is then changed links nothing. */
  #drawn: StatePipeline | undefined;
  /** Whether the recorder has all that the caller has set. */
  #isBound = false;
  #indices: IndexArray | (BufferAt & { readonly format: IndexFormat }) | undefined;

  constructor(session: Session, descriptor: RenderPassDescriptor) {
    this.#session = session;
    this.#framebuffer = new Framebuffer(session, descriptor);
    this.#recorder = session.drawer.createRecorder();
    this.#recorder.setTarget(this.#framebuffer.target);
    this.#inputs = new Inputs(this.#recorder, this.#framebuffer);
    this.#state = new PassState(this.#recorder, (state) => this.#adopt(state));
  }

  #adopt(state: State): StatePipeline {
    const pipeline = this.#pipeline!;
    const { splitBlock } = pipeline.wrapped;
    const splits = !splitBlock || !this.#inputs.uniformBuffers.get(splitBlock.name);
    this.#drawn = pipeline.forDrawing(this.#session.drawer, this.#framebuffer.target.sampleCount, state, splits);
    this.#isBound = false;
    return this.#drawn;
  }

  setPipeline(pipeline: RenderPipeline): void {
    if (!(pipeline instanceof Pipeline)) failField("setPipeline", "", "It takes what createRenderPipeline gave.");
    this.#pipeline = pipeline;
    this.#drawn = undefined;
    this.#isBound = false;
    this.#state.reset(pipeline.wrapped.split, pipeline.state);
  }

  setState(changes: Partial<State>): void {
    this.#currentPipeline("setState");
    this.#state.change(changes);
    if (changes.pointSize) this.#isBound = false;
  }

  setBlendConstant(color: GPUColor): void {
    this.#state.setBlendConstant(color);
  }

  setViewport(x: number, y: number, width: number, height: number, minDepth = 0, maxDepth = 1): void {
    if (!(minDepth >= 0 && minDepth <= maxDepth && maxDepth <= 1)) {
      failField("setViewport", "", `The depths must rise within 0 to 1, but are ${minDepth} and ${maxDepth}.`);
    }
    checkRect("setViewport", x, y, width, height);
    this.#recorder.setViewport(x, y, width, height, minDepth, maxDepth);
  }

  setScissorRect(x: number, y: number, width: number, height: number): void {
    checkRect("setScissorRect", x, y, width, height);
    this.#recorder.setScissor(x, y, width, height);
  }

  setStencilReference(reference: number): void {
    checkCount("setStencilReference", "reference", reference);
    this.#recorder.setStencilReference(reference);
  }

  setVertexBuffer(slot: number, buffer: WebGLBuffer | null, offset = 0): void {
    this.#inputs.vertexBuffers[slot] = bufferAt("setVertexBuffer", buffer, offset);
    this.#isBound = false;
  }

  setIndexBuffer(source: WebGLBuffer | IndexArray, format?: IndexFormat, offset = 0): void {
    if (isIndexArray(source)) return void (this.#indices = source);
    const { bytes } = lookUp(indexFormats, format!, "setIndexBuffer", "format");
    const at = bufferAt("setIndexBuffer", source, offset, bytes);
    this.#indices = at && { ...at, format: format! };
  }

  setUniform(name: string, value: UniformValue): void {
    this.#currentPipeline("setUniform").wrapped.uniforms.set(name, value);
  }

  setUniformBuffer(name: string, buffer: WebGLBuffer | null, offset = 0): void {
    const alignment = this.#session.device.capabilities.limits.minUniformBufferOffsetAlignment;
    this.#inputs.uniformBuffers.set(name, bufferAt("setUniformBuffer", buffer, offset, alignment));
    if (name === this.#pipeline?.wrapped.splitBlock?.name) this.#drawn = undefined;
    this.#isBound = false;
  }

  setTexture(name: string, texture: WebGLTexture, sampler: WebGLSampler | null = null): void {
    if (!texture || typeof texture !== "object") failField("setTexture", name, "It must be a WebGLTexture.");
    this.#inputs.textures.set(name, importView(texture, sampler));
    this.#isBound = false;
  }

  setSampler(name: string, sampler: WebGLSampler | null): void {
    this.#inputs.samplers.set(name, sampler ? importSampler(sampler) : undefined);
    this.#isBound = false;
  }

  setConstantAttribute(name: string, value: number | ArrayLike<number>): void {
    const [x = 0, y = 0, z = 0, w = 1] = typeof value === "number" ? [value] : Array.from(value);
    this.#inputs.constants.set(name, [x, y, z, w]);
    this.#isBound = false;
  }

  setOverlap(hint: OverlapHint = {}): void {
    checkHint(hint);
    // The draws run later, and by then the caller may have reused the arrays.
    const { region, bounds } = hint;
    this.#recorder.setOverlap({ ...hint, region: region && [...region], bounds: bounds && Float64Array.from(bounds) });
  }

  /** Checks that the framebuffer and the context suit a pipeline, and binds what its shaders read. */
  #bindResources(form: PipelineForm, drawsBitmaps: boolean): void {
    const { targets, pointSize } = this.#state.current;
    const { largestPoint } = this.#session;
    const pipeline = form.pipeline as GlPipeline;
    this.#framebuffer.checkFormats(targets);
    if (pipeline.depth) this.#framebuffer.checkHas("depth");
    if (pipeline.stencil) this.#framebuffer.checkHas("stencil");
    if (!form.pulls && form.corners === 1 && (pointSize?.min ?? 0) > largestPoint) {
      failField(
        "state",
        "pointSize.min",
        `This context draws no point larger than ${largestPoint}. For quads instead, make the pipeline with a larger pointSize.max.`,
      );
    }
    this.#inputs.bindResources(form, this.#pipeline!.wrapped, drawsBitmaps);
    this.#used.add(pipeline);
  }

  #bind(call: string): void {
    this.#currentPipeline(call);
    if (this.#isBound) return;
    const drawn = this.#drawn ?? this.#adopt(this.#state.current);
    const form = drawn.formFor(undefined);
    this.#bindResources(form, false);
    this.#inputs.bindVertices(form);
    this.#recorder.setPipeline(drawn);
    this.#isBound = true;
  }

  draw(vertexCount: number, instanceCount = 1, firstVertex = 0, firstInstance = 0): void {
    checkCount("draw", "vertexCount", vertexCount);
    checkCount("draw", "instanceCount", instanceCount);
    checkCount("draw", "firstVertex", firstVertex);
    checkCount("draw", "firstInstance", firstInstance);
    this.#bind("draw");
    this.#session.borrow(() => this.#recorder.draw(vertexCount, firstVertex, instanceCount, firstInstance));
  }

  drawIndexed(indexCount: number, instanceCount = 1, firstIndex = 0, baseVertex = 0, firstInstance = 0): void {
    checkCount("drawIndexed", "indexCount", indexCount);
    checkCount("drawIndexed", "instanceCount", instanceCount);
    checkCount("drawIndexed", "firstIndex", firstIndex);
    checkCount("drawIndexed", "baseVertex", baseVertex, -Infinity);
    checkCount("drawIndexed", "firstInstance", firstInstance);
    const indices = this.#indices ?? failField("drawIndexed", "", "Call setIndexBuffer first.");
    this.#bind("drawIndexed");
    this.#session.borrow(() => {
      const isArray = isIndexArray(indices);
      if (isArray) this.#streamIndices(indices, firstIndex, firstIndex + indexCount);
      else this.#recorder.setIndexBuffer(indices.buffer, indices.format, indices.offset);
      this.#recorder.drawIndexed(indexCount, isArray ? 0 : firstIndex, baseVertex, instanceCount, firstInstance);
    });
  }

  #streamIndices(indices: IndexArray, start: number, end: number): void {
    if (end > indices.length) failField("drawIndexed", "", `It needs ${end} indices, but there are ${indices.length}.`);
    const { indices: stream } = this.#recorder;
    const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: bytes } = indices.subarray(start, end);
    const offset = stream.reserve(byteLength, 4);
    stream.u8.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    this.#recorder.setIndexBuffer(stream.buffer, `uint${8 * bytes}` as IndexFormat, offset);
  }

  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point {
    this.#currentPipeline("drawBitmap");
    const drawn = this.#drawn ?? this.#adopt(this.#state.current);
    this.#isBound = false;
    this.#bindResources(drawn.forBitmaps.formFor(undefined), true);
    this.#recorder.setPipeline(drawn);
    return this.#session.borrow(() => this.#recorder.drawBitmap(glyphs, raster));
  }

  #checkOpen(call: string): void {
    if (!this.#isOpen) failField(call, "", "The pass has ended, or another has begun since.");
  }

  #currentPipeline(call: string): Pipeline {
    this.#checkOpen(call);
    return this.#pipeline ?? failField(call, "", "Call setPipeline first.");
  }

  end(): void {
    this.#checkOpen("end");
    const session = this.#session;
    try {
      if (session.isLost || session.gl.isContextLost()) return;
      // Whatever can be refused is refused before the first pixel changes.
      for (const pipeline of this.#used) session.device.programs.linked(pipeline).check();
      session.borrow(() => this.#recorder.flush());
    } finally {
      this.abandon();
    }
  }

  /** Closes the pass without drawing. */
  abandon(): void {
    if (this.#isOpen && !this.#session.isLost) this.#session.borrow(() => this.#recorder.finish().release());
    this.#isOpen = false;
  }
}
