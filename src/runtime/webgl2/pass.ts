import type { State, UniformValue } from "../../index.ts";
import { failField } from "../../internal.ts";
import { GLYPH_VERTEX_FLOATS } from "../../draw/atlas.ts";
import type { Glyph, Point, Raster } from "../../draw/bitmap.ts";
import { checkHint, intersect, type OverlapHint, type Rect } from "../../draw/overlap/hints.ts";
import type { IndexArray } from "../../draw/primitives.ts";
import type { RenderPass, RenderPassDescriptor, RenderPipeline } from "./api.ts";
import { bufferAt, checkCounts, checkRect, lookUp } from "./arguments.ts";
import type { Device } from "./device.ts";
import type { BufferAt, Draw, IndexSource, Setup, Vector4, Viewport } from "./draw.ts";
import { indexFormats } from "./enums.ts";
import { glyphAttributes } from "./glyphs.ts";
import { Inputs } from "./inputs.ts";
import { checkLimits } from "./limits.ts";
import { Pipeline } from "./pipeline.ts";
import type { GlslVariant } from "./programs.ts";
import { submit } from "./submit.ts";
import { Target } from "./target.ts";

/** The state in force, and what follows from it. */
interface Lowered {
  readonly state: State;
  readonly variant: GlslVariant;
  readonly added: BufferAt | undefined;
}

export class Pass implements RenderPass {
  readonly #device: Device;
  readonly #target: Target;
  readonly #inputs: Inputs;
  readonly #wholeTarget: Viewport;
  /** Absent once the pass is over. */
  #draws: Draw[] | undefined = [];
  #pipeline: Pipeline | undefined;
  #changes: Partial<State> = {};
  #blendConstant: Vector4 | undefined;
  #viewport: Viewport;
  #scissor: Rect;
  #stencilReference = 0;
  #indices: IndexSource | undefined;
  #hint: OverlapHint = {};
  /** Both are worked out at a draw, and stand until something that they depend on is set. */
  #lowered: Lowered | undefined;
  #setup: Setup | undefined;

  constructor(device: Device, descriptor: RenderPassDescriptor) {
    this.#device = device;
    this.#target = new Target(device, descriptor);
    this.#inputs = new Inputs(device.uniforms, this.#target);
    this.#scissor = [0, 0, ...this.#target.size];
    this.#viewport = this.#wholeTarget = { rect: this.#scissor, depthRange: [0, 1] };
  }

  setPipeline(pipeline: RenderPipeline): void {
    if (!(pipeline instanceof Pipeline)) failField("setPipeline", "", "It takes what createRenderPipeline gave.");
    this.#pipeline = pipeline;
    this.#changes = {};
    this.#lowered = this.#setup = undefined;
  }

  setState(changes: Partial<State>): void {
    this.#currentPipeline("setState");
    this.#changes = { ...this.#changes, ...changes };
    this.#lowered = this.#setup = undefined;
  }

  setBlendConstant(color: GPUColor): void {
    const [r, g, b, a] = "r" in color ? [color.r, color.g, color.b, color.a] : color;
    this.#blendConstant = [r, g, b, a];
    this.#changes = { ...this.#changes, blendConstant: this.#blendConstant };
    this.#lowered = this.#setup = undefined;
  }

  setViewport(x: number, y: number, width: number, height: number, minDepth = 0, maxDepth = 1): void {
    if (!(minDepth >= 0 && minDepth <= maxDepth && maxDepth <= 1)) {
      failField("setViewport", "", `The depths must rise within 0 to 1, but are ${minDepth} and ${maxDepth}.`);
    }
    this.#viewport = { rect: checkRect("setViewport", x, y, width, height), depthRange: [minDepth, maxDepth] };
    this.#lowered = this.#setup = undefined;
  }

  setScissorRect(x: number, y: number, width: number, height: number): void {
    this.#scissor = intersect(checkRect("setScissorRect", x, y, width, height), this.#wholeTarget.rect);
    this.#setup = undefined;
  }

  setStencilReference(reference: number): void {
    checkCounts("setStencilReference", { reference });
    this.#stencilReference = reference;
    this.#setup = undefined;
  }

  setVertexBuffer(slot: number, buffer: WebGLBuffer | null, offset = 0): void {
    this.#inputs.vertexBuffers.set(slot, bufferAt("setVertexBuffer", buffer, offset));
    this.#setup = undefined;
  }

  setIndexBuffer(source: WebGLBuffer | IndexArray, name?: GPUIndexFormat | "uint8", offset = 0): void {
    if (Object.values(indexFormats).some(({ Indices }) => source instanceof Indices)) {
      this.#indices = source as IndexArray;
      return;
    }
    const format = lookUp(indexFormats, name!, "setIndexBuffer", "format");
    const at = bufferAt("setIndexBuffer", source, offset, format.Indices.BYTES_PER_ELEMENT);
    this.#indices = at && { ...at, format };
  }

  setUniform(name: string, value: UniformValue): void {
    this.#currentPipeline("setUniform").uniforms.set(name, value);
  }

  setUniformBuffer(name: string, buffer: WebGLBuffer | null, offset = 0): void {
    const { alignment } = this.#device.uniforms;
    this.#inputs.uniformBuffers.set(name, bufferAt("setUniformBuffer", buffer, offset, alignment));
  }

  setTexture(name: string, texture: WebGLTexture, sampler: WebGLSampler | null = null): void {
    if (!texture || typeof texture !== "object") failField("setTexture", name, "It must be a WebGLTexture.");
    this.#inputs.textures.set(name, { texture, sampler });
    this.#setup = undefined;
  }

  setSampler(name: string, sampler: WebGLSampler | null): void {
    this.#inputs.samplers.set(name, sampler);
    this.#setup = undefined;
  }

  setConstantAttribute(name: string, value: number | ArrayLike<number>): void {
    const [x = 0, y = 0, z = 0, w = 1] = typeof value === "number" ? [value] : Array.from(value);
    this.#inputs.constants.set(name, [x, y, z, w]);
    this.#setup = undefined;
  }

  setOverlap(hint: OverlapHint = {}): void {
    checkHint(hint);
    // The draws run later, and by then the caller may have reused the arrays.
    const { region, bounds } = hint;
    this.#hint = { ...hint, region: region && [...region], bounds: bounds && Float64Array.from(bounds) };
  }

  draw(vertexCount: number, instanceCount = 1, firstVertex = 0, firstInstance = 0): void {
    checkCounts("draw", { vertexCount, instanceCount, firstVertex, firstInstance });
    this.#record(undefined, firstVertex, vertexCount, 0, firstInstance, instanceCount);
  }

  drawIndexed(indexCount: number, instanceCount = 1, firstIndex = 0, baseVertex = 0, firstInstance = 0): void {
    checkCounts("drawIndexed", { indexCount, instanceCount, firstIndex, firstInstance });
    checkCounts("drawIndexed", { baseVertex }, -Infinity);
    const indices = this.#indices ?? failField("drawIndexed", "", "Call setIndexBuffer first.");
    if (!ArrayBuffer.isView(indices)) {
      return this.#record(indices, firstIndex, indexCount, baseVertex, firstInstance, instanceCount);
    }
    const end = firstIndex + indexCount;
    if (end > indices.length) failField("drawIndexed", "", `It needs ${end} indices, but there are ${indices.length}.`);
    this.#record(indices.slice(firstIndex, end), 0, indexCount, baseVertex, firstInstance, instanceCount);
  }

  #record(
    indices: IndexSource | undefined,
    first: number,
    count: number,
    baseVertex: number,
    firstInstance: number,
    instanceCount: number,
  ): void {
    const pipeline = this.#currentPipeline("draw");
    const lowered = (this.#lowered ??= this.#lower(pipeline));
    const { variant, added } = lowered;
    const setup = (this.#setup ??= {
      ...this.#setUp(pipeline, lowered, this.#viewport),
      textures: this.#inputs.textureUnits(variant),
      attributes: this.#inputs.attributeSources(variant.attributes, pipeline.feeds),
    });
    const blocks = this.#inputs.uniformBlocks(variant, pipeline.uniforms, added);
    const hint = this.#hint;
    this.#draws!.push({ setup, blocks, hint, indices, first, count, baseVertex, firstInstance, instanceCount });
  }

  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point {
    const pipeline = this.#currentPipeline("drawBitmap");
    const { vertices, glyphs: pages } = this.#device;
    const lowered = this.#lower(pipeline, "bitmaps");
    const { variant, added } = lowered;
    const fixed = { ...pipeline.fixed, isClockwise: false, cullFace: 0, bias: undefined };
    const shared = { ...this.#setUp(pipeline, lowered, this.#wholeTarget), fixed, topology: "triangle-list" as const };
    const blocks = this.#inputs.uniformBlocks(variant, pipeline.uniforms, added);

    const { batches, position } = pages.atlas.layOut(glyphs, raster, this.#target.size, variant.draw.firstRowIsTop);
    const textures = batches.map((batch) => pages.textureFor(batch));
    batches.forEach((batch, i) => {
      const from = { buffer: vertices.buffer, offset: vertices.append(batch.vertices) };
      const attributes = glyphAttributes(variant.attributes, from, raster);
      const setup = { ...shared, attributes, textures: this.#inputs.textureUnits(variant, textures[i]) };
      const range = { indices: undefined, first: 0, count: batch.vertices.length / GLYPH_VERTEX_FLOATS, baseVertex: 0 };
      this.#draws!.push({ setup, blocks, hint: batch.hint, ...range, firstInstance: 0, instanceCount: 1 });
    });
    return position;
  }

  #lower(pipeline: Pipeline, purpose?: "bitmaps"): Lowered {
    const { sampleCount } = this.#target;
    const blendConstant = this.#blendConstant ?? pipeline.state.blendConstant;
    const state: State = {
      ...pipeline.state,
      blendConstant,
      ...this.#changes,
      ...(purpose && { bitmap: { channel: "r" } }),
    };
    const variant = purpose ? pipeline.lowerForBitmaps(state, sampleCount) : pipeline.lower(state, sampleCount);
    this.#target.checkFormats(state.targets);
    if (pipeline.fixed.depth) this.#target.checkHas("depth");
    if (pipeline.fixed.stencil) this.#target.checkHas("stencil");
    checkLimits(this.#device.limits, variant, state);
    // Starts the link now, so that those of a pass run side by side.
    this.#device.program(variant);
    const [, , width, height] = (purpose ? this.#wholeTarget : this.#viewport).rect;
    return { state, variant, added: this.#inputs.addedBlock(variant, state, [width, height]) };
  }

  #setUp(
    { topology, fixed }: Pipeline,
    { state, variant }: Lowered,
    viewport: Viewport,
  ): Omit<Setup, "textures" | "attributes"> {
    const [red, green, blue, alpha] = state.blendConstant ?? [0, 0, 0, 0];
    return {
      variant,
      topology,
      fixed,
      viewport,
      clip: intersect(viewport.rect, this.#scissor),
      stencilReference: this.#stencilReference,
      blendConstant: [red, green, blue, alpha],
      reads: variant.bindings.filter(({ role }) => role === "destination").map(({ index }) => index!),
    };
  }

  #checkOpen(call: string): void {
    if (!this.#draws) failField(call, "", "The pass has ended, or another has begun since.");
  }

  #currentPipeline(call: string): Pipeline {
    this.#checkOpen(call);
    return this.#pipeline ?? failField(call, "", "Call setPipeline first.");
  }

  end(): void {
    this.#checkOpen("end");
    const device = this.#device;
    try {
      if (!device.isLost && !device.gl.isContextLost())
        device.state.borrow(() => submit(device, this.#target, this.#draws!));
    } finally {
      this.abandon();
    }
  }

  /** Closes the pass without drawing. */
  abandon(): void {
    if (this.#draws) this.#device.tidy();
    this.#draws = undefined;
  }
}
