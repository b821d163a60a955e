import { createProgram, type LowerOptions, type Program, type State, type Variant } from "../../index.ts";
import { failField, rasterProgram } from "../../internal.ts";
import { GLYPH_VERTEX_FLOATS } from "../../draw/atlas.ts";
import { checkTopology, listTopology, type Topology } from "../../draw/primitives.ts";
import type { IndexFormat, RenderPipeline, RenderPipelineDescriptor, VertexBufferLayout } from "./api.ts";
import { explicitLayouts, type GroupLayout } from "./layouts.ts";
import { idOf } from "./ids.ts";
import { ProgramData } from "./program-data.ts";
import type { Runtime } from "./runtime.ts";
import { Selection } from "./selection.ts";
import { Shading } from "./shading.ts";
import { snapshot } from "./snapshot.ts";
import { vertexInputs, type VertexInputs } from "./vertex-inputs.ts";

const glyphLayout: VertexBufferLayout = {
  arrayStride: 4 * GLYPH_VERTEX_FLOATS,
  attributes: [
    { name: "gl_Vertex", format: "float32x4", offset: 0 },
    { name: "bitmapCoordinate", format: "float32x2", offset: 16 },
  ],
};

const isStrip = (topology: Topology): topology is "line-strip" | "triangle-strip" =>
  topology === "line-strip" || topology === "triangle-strip";

function programOf({ program }: RenderPipelineDescriptor): Program {
  if (typeof program !== "object" || program === null) {
    failField("pipeline", "program", "This must be a program from createProgram, or { vertex, fragment } sources.");
  }
  return ("complete" in program ? program : createProgram(program)).complete();
}

/** Added resources get a group of their own if one is left, and otherwise follow the caller's in the last. */
function addedSlot(layouts: readonly GroupLayout[], maxGroups: number): { group: number; binding: number } {
  if (layouts.length < maxGroups) return { group: layouts.length, binding: 0 };
  return { group: maxGroups - 1, binding: (layouts[maxGroups - 1].entries.at(-1)?.binding ?? -1) + 1 };
}

/** A program with the state that cannot change between draws. Each state that it is drawn with has a `Shading`. */
export class Pipeline implements RenderPipeline {
  readonly label: string;
  readonly program: Program;
  readonly data: ProgramData;
  readonly topology: Topology;
  readonly layouts: readonly GroupLayout[];
  readonly addedSlot: { readonly group: number; readonly binding: number };
  readonly initial: Selection;
  /** Without one of its own, the pipeline takes the pass's. */
  readonly blendConstant: State["blendConstant"];
  readonly #runtime: Runtime;
  readonly #descriptor: RenderPipelineDescriptor;
  readonly #options: LowerOptions<"wgsl">;
  /** Equal for pipelines that can share their shadings. */
  readonly #identity: number;
  /** Passes may add attributes, so each variant has its own. */
  readonly #inputs = new WeakMap<Variant, VertexInputs>();
  #raster?: Pipeline;

  /** `data` is given where the program stands in for another. */
  constructor(runtime: Runtime, descriptor: RenderPipelineDescriptor, data?: ProgramData) {
    const { device, programs } = runtime;
    this.#runtime = runtime;
    this.program = programOf(descriptor);
    if (!programs.has(this.program)) programs.set(this.program, data ?? new ProgramData(device, this.program));
    this.data = programs.get(this.program)!;

    const buffers = [...(descriptor.vertex?.buffers ?? [])].map(
      (each) => each && { ...each, attributes: [...each.attributes] },
    );
    this.#descriptor = { ...snapshot({ ...descriptor, program: {}, vertex: { buffers } }), program: this.program };
    const { label = "", layout = "auto", state, primitive, depthStencil, multisample } = this.#descriptor;
    this.label = label;
    this.topology = checkTopology(primitive?.topology ?? "triangle-list");
    this.layouts = layout === "auto" ? this.data.autoLayouts : explicitLayouts(layout);
    this.addedSlot = addedSlot(this.layouts, device.limits.maxBindGroups);
    this.#options = {
      target: "wgsl",
      features: [...device.features],
      native: descriptor.native ?? runtime.native,
      topology: listTopology(this.topology),
      sampleCount: multisample?.count,
      flipY: descriptor.flipY,
      pointSizeOutput: descriptor.pointSizeOutput,
      bindings: this.addedSlot,
    };
    const description = JSON.stringify([
      primitive,
      depthStencil,
      multisample,
      buffers,
      this.layouts.map(({ key }) => key),
    ]);
    this.#identity = idOf(runtime.descriptions.get(description, () => ({})));
    if (typeof state !== "object")
      failField("pipeline", "state", 'This must be a state, such as { targets: [{ format: "rgba8unorm" }] }.');
    this.blendConstant = state?.blendConstant;
    const coverage = multisample?.alphaToCoverageEnabled ? { alphaToCoverage: true } : {};
    this.initial = new Selection(this, { ...coverage, ...state });
  }

  get variant(): Variant<"wgsl"> {
    return this.initial.shading().variant;
  }

  /** What a pipeline is compiled for ahead of its first draw. */
  get expectedShading(): Shading {
    return this.initial.shading(this.#descriptor.primitive?.stripIndexFormat);
  }

  getBindGroupLayout(index: number): GPUBindGroupLayout {
    return this.layouts[index]?.handle ?? failField("pipeline", "", `The pipeline's layout has no group ${index}.`);
  }

  /** The pipeline that draws bitmaps with this one's fragment shader. */
  get raster(): Pipeline {
    const { depthStencil } = this.#descriptor;
    return (this.#raster ??= new Pipeline(
      this.#runtime,
      {
        ...this.#descriptor,
        program: rasterProgram(this.program),
        vertex: { buffers: [glyphLayout] },
        primitive: {},
        depthStencil: depthStencil && { ...depthStencil, depthBias: 0, depthBiasSlopeScale: 0 },
        pointSizeOutput: undefined,
      },
      this.data,
    ));
  }

  /** The options under which a shader can pull its vertices. */
  pullingOptions({ buffers }: VertexInputs, indexFormat?: GPUIndexFormat): LowerOptions<"wgsl"> {
    return { ...this.#options, buffers, indexFormat };
  }

  shadingFor(state: State, indexFormat?: IndexFormat): Shading {
    // Bytes are widened before they are drawn.
    const drawnFormat = indexFormat === "uint8" ? "uint32" : indexFormat;
    // Sized points need the buffers in order to be lowered, and the buffers need the attributes.
    const plain = this.program.lower(state, this.#options);
    const inputs = this.#inputsOf(plain);
    const variant =
      plain.draw.verticesPerVertex > 1 ? this.program.lower(state, this.pullingOptions(inputs, drawnFormat)) : plain;
    const { draw } = variant;

    // Anything that may be reordered or cut up is drawn as a list.
    const asGiven = !draw.indexOrder && !draw.overlapNeedsCare && indexFormat !== "uint8";
    const strip = asGiven && isStrip(this.topology) ? this.topology : undefined;
    const stripIndexFormat = strip && drawnFormat;

    return this.#runtime.shadings.get(`${this.#identity} ${idOf(variant)} ${strip} ${stripIndexFormat}`, () => {
      const { label, primitive: given = {}, depthStencil, multisample } = this.#descriptor;
      const primitive: GPUPrimitiveState = {
        ...given,
        topology: strip ?? draw.topology,
        stripIndexFormat,
        frontFace: (given.frontFace === "cw") !== draw.swapFrontFace ? "cw" : "ccw",
        cullMode: draw.cullMode ?? given.cullMode,
      };
      const assembles = draw.indexOrder !== undefined || (!strip && this.topology !== listTopology(this.topology));
      const { layouts, data } = this;
      const fixed = { label, primitive, depthStencil, multisample, inputs, layouts, bindings: data.bindings };
      return new Shading(this.#runtime, variant, { ...fixed, assembles, targets: variant.targets });
    });
  }

  #inputsOf(variant: Variant): VertexInputs {
    let inputs = this.#inputs.get(variant);
    if (!inputs) {
      const layouts = [...this.#descriptor.vertex!.buffers!];
      inputs = vertexInputs(layouts, variant.attributes, this.#runtime.device.limits.maxVertexBuffers);
      this.#inputs.set(variant, inputs);
    }
    return inputs;
  }
}
