// The caller's pipeline. It holds a copy of its descriptor, and makes the drawing layer's pipelines from it as needed.

import type { LowerOptions, Program, State, Variant } from "../../core.ts";
import type { Drawer, DrawPipelineDescriptor } from "../../draw/api.ts";
import { deepCopy } from "../../draw/copy.ts";
import type { StatePipeline } from "../../draw/pipeline.ts";
import { checkTopology, listTopology } from "../../draw/primitives.ts";
import type { Programs, WrappedProgram } from "../programs.ts";
import type { ContextOptions, RenderPipeline, RenderPipelineDescriptor } from "./api.ts";
import { checkDescriptor } from "./descriptor.ts";

/** What a context's pipelines share. */
export interface PipelineHost {
  readonly options: ContextOptions;
  readonly features: ReadonlySet<string>;
  readonly programs: Programs;
}

export class Pipeline implements RenderPipeline {
  readonly label: string;
  readonly program: Program;
  readonly wrapped: WrappedProgram;
  readonly state: State;
  readonly #fixed: Omit<DrawPipelineDescriptor, "program" | "state">;
  readonly #options: LowerOptions<"glsl">;
  #drawer: Drawer | undefined;
  /** By the sample count, and by whether the uniforms are split. */
  #made: StatePipeline[] = [];

  constructor(host: PipelineHost, descriptor: RenderPipelineDescriptor) {
    checkDescriptor(descriptor, host.features);
    const { program, ...given } = descriptor;
    const { label = "", state, vertex, primitive, depthStencil, multisample, ...lowering } = deepCopy(given);
    const lower = {
      ...lowering,
      native: lowering.native ?? host.options.native,
      multisample: host.options.multisample,
    };
    this.label = label;
    this.wrapped = host.programs.wrap(program);
    this.program = this.wrapped.whole;
    this.state = multisample?.alphaToCoverageEnabled ? { ...state, alphaToCoverage: true } : state;
    // The back end takes the depth format from the framebuffer.
    this.#fixed = { buffers: vertex?.buffers, primitive, depthStencil: depthStencil as GPUDepthStencilState, lower };
    this.#options = {
      ...lower,
      target: "glsl",
      features: [...host.features],
      topology: listTopology(checkTopology(primitive?.topology ?? "triangle-list")),
      sampleCount: multisample?.count,
    };
    // A bad state throws here, and not at a draw.
    this.wrapped.split.lowerToDraw(this.state, this.#options);
  }

  get variant(): Variant<"glsl"> {
    return this.program.lower(this.state, this.#options);
  }

  forDrawing(drawer: Drawer, sampleCount: number, state: State, splitsUniforms: boolean): StatePipeline {
    if (drawer !== this.#drawer) [this.#drawer, this.#made] = [drawer, []];
    const key = 2 * sampleCount + Number(splitsUniforms);
    const known = this.#made.at(key);
    if (known?.state === state) return known;
    const program = splitsUniforms ? this.wrapped.split : this.wrapped.whole;
    const made =
      known?.withState(state) ??
      (drawer.createPipeline({ ...this.#fixed, program, state, multisample: { count: sampleCount } }) as StatePipeline);
    if (!known || state === this.state) this.#made[key] = made;
    return made;
  }
}
