import { createProgram, type Program, type State, type UniformValues } from "../../index.ts";
import { failField, rasterProgram } from "../../internal.ts";
import { checkTopology, listTopology, type Topology } from "../../draw/primitives.ts";
import type { ContextOptions, RenderPipeline, RenderPipelineDescriptor } from "./api.ts";
import { checkFields } from "./arguments.ts";
import { readFixedFunction, type FixedFunction } from "./fixed-function.ts";
import type { GlslVariant } from "./programs.ts";
import { readVertexLayout, type Feed } from "./vertex-layout.ts";

const drawFields = ["vertex", "primitive", "depthStencil", "multisample"];
const fields = ["label", "program", "state", "flipY", "native", "pointSizeOutput", ...drawFields];

/** What a context's pipelines share. It outlives a lost context. */
export interface PipelineHost {
  readonly options: ContextOptions;
  readonly features: ReadonlySet<string>;
  uniformsOf(program: Program): UniformValues;
}

function withMultisample({ state, multisample = {} }: RenderPipelineDescriptor): State {
  checkFields(multisample, ["count", "mask", "alphaToCoverageEnabled"], "pipeline", "multisample.");
  if (~(multisample.mask ?? -1) !== 0) failField("pipeline", "multisample.mask", "WebGL2 has no sample mask.");
  return multisample.alphaToCoverageEnabled ? { ...state, alphaToCoverage: true } : state;
}

export class Pipeline implements RenderPipeline {
  readonly label: string;
  readonly program: Program;
  readonly variant: GlslVariant;
  readonly host: PipelineHost;
  readonly state: State;
  readonly topology: Topology;
  readonly feeds: readonly Feed[];
  readonly fixed: FixedFunction;
  readonly uniforms: UniformValues;
  readonly #descriptor: RenderPipelineDescriptor;

  constructor(host: PipelineHost, descriptor: RenderPipelineDescriptor) {
    checkFields(descriptor, fields, "pipeline");
    checkFields(descriptor.vertex ?? {}, ["buffers"], "pipeline", "vertex.");
    const { program } = descriptor;
    if (typeof program !== "object") failField("pipeline", "program", "It must be a program, or { vertex, fragment }.");
    this.#descriptor = { ...descriptor };
    this.host = host;
    this.label = descriptor.label ?? "";
    this.program = ("lower" in program ? program : createProgram(program)).complete();
    this.state = withMultisample(descriptor);
    this.topology = checkTopology(descriptor.primitive?.topology ?? "triangle-list");
    this.feeds = readVertexLayout(descriptor.vertex?.buffers ?? []);
    this.fixed = readFixedFunction(descriptor);
    this.uniforms = host.uniformsOf(this.program);
    this.variant = this.lower(this.state, descriptor.multisample?.count ?? 1);
    if (this.fixed.clampsDepth && !host.features.has("EXT_depth_clamp")) {
      failField("pipeline", "primitive.unclippedDepth", "It needs EXT_depth_clamp, which this context lacks.");
    }
  }

  lower(state: State, sampleCount: number): GlslVariant {
    return this.#lower(this.program, state, listTopology(this.topology), sampleCount);
  }

  lowerForBitmaps(state: State, sampleCount: number): GlslVariant {
    return this.#lower(rasterProgram(this.program), state, "triangle-list", sampleCount);
  }

  #lower(program: Program, state: State, topology: GPUPrimitiveTopology, sampleCount: number): GlslVariant {
    const { features, options } = this.host;
    const { flipY, pointSizeOutput, native = options.native } = this.#descriptor;
    const { multisample } = options;
    return program.lower(state, {
      target: "glsl",
      features,
      topology,
      sampleCount,
      multisample,
      native,
      flipY,
      pointSizeOutput,
    });
  }
}
