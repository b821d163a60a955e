// Turns a program and its state into what the device draws with, and finds the pipelines that it has made before.

import { failField } from "../base/error.ts";
import type { Buffer, DeviceTopology, IndexFormat, Pipeline, PipelineDescriptor } from "../device/device.ts";
import type { LowerOptions } from "../entry/api.ts";
import type { DrawableProgram, DrawableVariant } from "../program/drawable.ts";
import type { Binding, BindingRole } from "../reflect/reflection.ts";
import { stateForBitmaps } from "../state/bitmap-state.ts";
import type { State } from "../state/state.ts";
import type { DrawPipeline, DrawPipelineDescriptor, VertexLayout } from "./api.ts";
import { GLYPH_VERTEX_FLOATS } from "./atlas.ts";
import type { SharedParts } from "./drawer.ts";
import { checkTopology, cornerCount, isWebGpuTopology, listTopology, type Topology } from "./primitives.ts";
import { vertexInputs, type VertexInputs } from "./vertex-layout.ts";

export type DrawVariant = DrawableVariant<"wgsl" | "glsl">;

/** A binding that the layer supplies: its position among the variant's, and the target or vertex buffer that it holds. */
export interface Supplied {
  readonly position: number;
  readonly index: number;
}

export const suppliedAs = ({ bindings }: DrawVariant, role: BindingRole): Supplied[] =>
  bindings.flatMap((binding, position) => (binding.role === role ? [{ position, index: binding.index ?? 0 }] : []));

const QUAD_VERTICES = 6;

/** Draws near each other then share one binding, which starts at a whole line or triangle. WebGL2 binds buffers whole. */
const PULL_ALIGNMENT = 3 * 2 ** 20;

/** The largest point that Mesa draws, and so the largest that OpenGL's programs count on. */
const LARGEST_OPENGL_POINT = 255;

const pullsVertices = ({ draw }: DrawVariant): boolean => draw.buffers !== undefined;

const withoutBias = (given: GPUDepthStencilState | undefined): GPUDepthStencilState | undefined =>
  given && { ...given, depthBias: 0, depthBiasSlopeScale: 0 };

const largestPoint = ({ pointSize, point }: State): number =>
  Math.max(pointSize?.min ?? 0, pointSize?.max || (point ? LARGEST_OPENGL_POINT : 0));

/** A pipeline for one kind of indices, with what recording and playing need to know about it. */
export class PipelineForm {
  readonly owner: StatePipeline | undefined;
  readonly pipeline: Pipeline;
  readonly variant: DrawVariant;
  readonly inputs: VertexInputs;
  /** The caller's topology, and the corners of each primitive in the list that it becomes. */
  readonly topology: Topology;
  readonly corners: number;
  /** Whether the caller's primitives must first be made into that list, with 32-bit indices. */
  readonly assembles: boolean;
  readonly bindingCount: number;
  /** The positions of the program's own uniform blocks. */
  readonly blocks: readonly number[];
  /** The position of the block that lowering added, or -1. */
  readonly numbersAt: number;
  readonly destinations: readonly Supplied[];
  readonly pulledVertices: readonly Supplied[];
  readonly pulledIndices: Supplied | undefined;
  /** Whether the shader pulls its own vertices, and whether it makes triangles out of lines or polygons. */
  readonly pulls: boolean;
  readonly expands: boolean;
  /**
   * The edges or corners of one polygon may overlap each other. So once its indices are listed, such a draw counts each
   * triangle as three primitives, and its `first` and `count` are three times those of the indices.
   */
  readonly pieces: 1 | 3;
  /** How many vertices are drawn for each that the draw counts. */
  readonly expansion: number;
  /** A pulled buffer is bound from a multiple of this. */
  readonly pullAlignment: number;
  /** Whether the added block holds the draw's first instance, which GLSL's instance index leaves out. */
  readonly addsFirstInstance: boolean;
  readonly isPlain: boolean;

  /** The last copy of the added block, and what it was written for. */
  numbersStamp = 0;
  numbersState: State | undefined = undefined;
  numbersBuffer: Buffer | undefined = undefined;
  numbersOffset = 0;
  /** The same for the constant attributes. */
  constantsStamp = 0;
  constantsBuffer: Buffer | undefined = undefined;
  constantsOffset = 0;

  constructor(
    owner: StatePipeline | undefined,
    pipeline: Pipeline,
    variant: DrawVariant,
    inputs: VertexInputs,
    assembles: boolean,
  ) {
    const { bindings } = variant;
    this.owner = owner;
    this.pipeline = pipeline;
    this.variant = variant;
    this.inputs = inputs;
    this.topology = owner?.topology ?? "triangle-list";
    this.corners = cornerCount(this.topology);
    this.assembles = assembles;
    this.bindingCount = bindings.length;
    this.blocks = bindings.flatMap(({ kind, added }, position) =>
      kind === "uniform-buffer" && !added ? [position] : [],
    );
    this.numbersAt = bindings.findIndex(({ role }) => role === "uniforms");
    this.destinations = suppliedAs(variant, "destination");
    this.pulledVertices = suppliedAs(variant, "vertex-buffer");
    this.pulledIndices = suppliedAs(variant, "index-buffer").at(0);
    this.pulls = pullsVertices(variant);
    this.expands = variant.draw.verticesPerPrimitive !== undefined;
    this.pieces = (variant.draw.verticesPerPrimitive ?? 0) > QUAD_VERTICES ? 3 : 1;
    this.expansion = variant.draw.verticesPerVertex / this.pieces;
    this.pullAlignment = owner?.options.target === "glsl" ? Infinity : PULL_ALIGNMENT;
    this.addsFirstInstance = owner?.options.target === "glsl" && variant.facts.readsInstanceIndex;
    this.isPlain = !assembles && !this.pulls && this.destinations.length === 0;
  }
}

/** What a recorder draws with. An adapter's own kind stands for a pipeline that the API made. */
export interface FormSource {
  readonly state: State;
  formFor(indexFormat: IndexFormat | undefined): PipelineForm;
}

const glyphLayout: VertexLayout = {
  arrayStride: 4 * GLYPH_VERTEX_FLOATS,
  attributes: [
    { name: "gl_Vertex", format: "float32x4", offset: 0 },
    { name: "bitmapCoordinate", format: "float32x2", offset: 16 },
  ],
};

type Forms = Record<IndexFormat | "none", PipelineForm | undefined> & { bitmaps?: StatePipeline };

/** Pipelines with the same text and fixed state are one, whatever program they came from. */
export function devicePipeline({ device, pipelines }: SharedParts, descriptor: PipelineDescriptor): Pipeline {
  const { variant, ...fixed } = descriptor;
  const bindings = variant.bindings.map(({ group, layout, size }) => [group, layout, size]);
  const key =
    JSON.stringify([{ ...fixed, label: undefined }, variant.targets, bindings]) +
    variant.vertex.code +
    variant.fragment.code;
  const pipeline = pipelines.get(key, () => device.createPipeline(descriptor));
  pipelines.trim();
  return pipeline;
}

/** A blend of each sample runs the whole shader for each sample, which a shader that can tell must not be given. */
function checkSampleRate({ facts }: DrawVariant): void {
  if (!facts.addsPerSample || !(facts.readsSampleMask || facts.writesStorage)) return;
  const effect = facts.writesStorage
    ? "repeat its writes to storage"
    : "leave one bit in the sample mask that it reads";
  const cause = "The shader must blend a multisampled target itself, and so run once for each sample";
  failField("pipeline", "state", `${cause}, which would ${effect}. Use a blend that hardware has, or one sample.`);
}

export class StatePipeline implements DrawPipeline, FormSource {
  readonly descriptor: DrawPipelineDescriptor;
  readonly program: DrawableProgram;
  readonly state: State;
  readonly topology: Topology;
  readonly variant: DrawVariant;
  readonly options: LowerOptions<"wgsl" | "glsl">;
  readonly #shared: SharedParts;
  readonly #forms: Forms;
  /** The forms of all the pipelines that `withState` has led to. */
  readonly #family: WeakMap<DrawVariant, Forms>;
  /** As lowered before the vertex buffers are known, which only pulling depends on. */
  readonly #unpulled: DrawVariant;
  #forBitmaps?: StatePipeline;

  constructor(shared: SharedParts, descriptor: DrawPipelineDescriptor, relative?: StatePipeline) {
    const { language, features, maxPointSize } = shared.device.capabilities;
    const { program, state, primitive, depthStencil, multisample } = descriptor;
    this.#shared = shared;
    this.descriptor = descriptor;
    this.program = program as DrawableProgram;
    this.state = state;
    this.topology = checkTopology(primitive?.topology ?? "triangle-list");
    const options: LowerOptions<"wgsl" | "glsl"> = {
      ...descriptor.lower,
      target: language,
      features,
      topology: listTopology(this.topology),
      sampleCount: multisample?.count,
      cullMode: primitive?.cullMode,
      frontFace: primitive?.frontFace,
      pointsAsQuads: language === "glsl" && largestPoint(state) > maxPointSize,
    };
    const asWritten = this.program.lowerToDraw(state, options);
    const dropsDepth = asWritten.facts.writesDepth && language === "wgsl" && !depthStencil?.format.startsWith("depth");
    this.options = dropsDepth ? { ...options, hasDepth: false } : options;
    this.#unpulled = dropsDepth ? this.program.lowerToDraw(state, this.options) : asWritten;
    checkSampleRate(this.#unpulled);
    this.#family = relative ? relative.#family : new WeakMap();
    this.#forms = this.#family.get(this.#unpulled) ?? {
      none: undefined,
      uint8: undefined,
      uint16: undefined,
      uint32: undefined,
    };
    this.#family.set(this.#unpulled, this.#forms);
    this.variant = this.formFor(undefined).variant;
  }

  get bindings(): readonly Binding[] {
    return this.variant.bindings;
  }

  get indexOrder(): readonly number[] | undefined {
    return this.variant.draw.indexOrder;
  }

  get readsTarget(): boolean {
    return this.variant.draw.overlapNeedsCare;
  }

  withState(state: State): StatePipeline {
    return new StatePipeline(this.#shared, { ...this.descriptor, state }, this);
  }

  compile(indexFormat?: IndexFormat): Promise<void> {
    return this.#shared.device.compile(this.formFor(indexFormat).pipeline);
  }

  /** The pipeline that draws bitmaps with this one's fragment stage and state. */
  get forBitmaps(): StatePipeline {
    if (this.#forBitmaps) return this.#forBitmaps;
    const { depthStencil, lower } = this.descriptor;
    const state = stateForBitmaps(this.state);
    this.#forBitmaps =
      this.#forms.bitmaps?.withState(state) ??
      new StatePipeline(this.#shared, {
        ...this.descriptor,
        program: this.program.forBitmaps(),
        state,
        buffers: [glyphLayout],
        primitive: {},
        depthStencil: withoutBias(depthStencil),
        lower: { ...lower, pointSizeOutput: undefined },
        ordersCorners: true,
      });
    return (this.#forms.bitmaps = this.#forBitmaps);
  }

  formFor(indexFormat: IndexFormat | undefined): PipelineForm {
    if (!indexFormat) return (this.#forms.none ??= this.#makeForm(undefined));
    return (this.#forms[indexFormat] ??= this.#makeForm(indexFormat));
  }

  /** Whether the device cannot take the caller's primitives as they are. What may be cut up is drawn as a list. */
  #mustAssemble(indexFormat: IndexFormat | undefined): boolean {
    const { openGlPrimitives } = this.#shared.device.capabilities;
    const { indexOrder, overlapNeedsCare, verticesPerPrimitive } = this.#unpulled.draw;
    const { topology } = this;
    const pulls = pullsVertices(this.#unpulled);
    // Expansion needs marks in its indices, and WebGL2 lets no shader read a buffer that was made for indices.
    if (verticesPerPrimitive || (pulls && this.options.target === "glsl")) return true;
    if (indexOrder && !this.descriptor.ordersCorners) return true;
    if (indexFormat === "uint8" && (pulls || !openGlPrimitives)) return true;
    // Overlap gives a draw indices, and a shader that pulls must have been lowered for them.
    if (topology === listTopology(topology)) return pulls && overlapNeedsCare && !indexFormat;
    const exists =
      isWebGpuTopology(topology) || (openGlPrimitives && (topology === "line-loop" || topology === "triangle-fan"));
    return !exists || pulls || overlapNeedsCare;
  }

  #makeForm(given: IndexFormat | undefined): PipelineForm {
    const { state, label, buffers = [], primitive = {}, depthStencil, multisample, native } = this.descriptor;
    const { limits, language } = this.#shared.device.capabilities;
    const assembles = this.#mustAssemble(given);
    const indexFormat = assembles ? "uint32" : (given as GPUIndexFormat | undefined);
    const inputs = vertexInputs(buffers, this.#unpulled.attributes, limits.maxVertexBuffers);
    const pulls = pullsVertices(this.#unpulled);
    const variant = pulls
      ? this.program.lowerToDraw(state, { ...this.options, buffers: inputs.buffers, indexFormat })
      : this.#unpulled;
    const { draw } = variant;
    const topology = (assembles || pulls ? draw.topology : this.topology) as DeviceTopology;
    const pipeline = devicePipeline(this.#shared, {
      label,
      variant,
      buffers: draw.buffers ?? inputs.buffers,
      primitive: {
        ...primitive,
        topology,
        stripIndexFormat: language === "wgsl" && topology.endsWith("strip") ? indexFormat : undefined,
        frontFace: (primitive.frontFace === "cw") !== draw.swapFrontFace ? "cw" : "ccw",
        cullMode: draw.cullMode ?? primitive.cullMode,
      },
      depthStencil: draw.verticesPerPrimitive ? withoutBias(depthStencil) : depthStencil,
      multisample: { ...multisample, alphaToCoverageEnabled: draw.alphaToCoverage },
      native,
    });
    return new PipelineForm(this, pipeline, variant, inputs, assembles);
  }
}
