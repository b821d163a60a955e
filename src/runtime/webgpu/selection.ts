import type { State } from "../../index.ts";
import type { IndexFormat } from "./api.ts";
import type { Pipeline } from "./pipeline.ts";
import type { Shading } from "./shading.ts";

export type Color = NonNullable<State["blendConstant"]>;

export const TRANSPARENT_BLACK: Color = [0, 0, 0, 0];

/** A pipeline with one state. */
export class Selection {
  readonly pipeline: Pipeline;
  /** It always has a blend constant, so that setting one later selects no other variant. */
  readonly state: State;
  #unindexed?: Shading;
  #indexed?: Partial<Record<IndexFormat, Shading>>;
  #raster?: Selection;

  constructor(pipeline: Pipeline, state: State) {
    this.pipeline = pipeline;
    this.state = state.blendConstant ? state : { ...state, blendConstant: TRANSPARENT_BLACK };
  }

  /** Strips and points need a pipeline for each index format. */
  shading(indexFormat?: IndexFormat): Shading {
    if (!indexFormat) return (this.#unindexed ??= this.pipeline.shadingFor(this.state));
    return ((this.#indexed ??= {})[indexFormat] ??= this.pipeline.shadingFor(this.state, indexFormat));
  }

  /** The same fragment shader and state, for bitmaps. */
  get raster(): Selection {
    const forBitmaps = { bitmap: { channel: "r" }, twoSidedColor: undefined, clipPlanes: undefined } as const;
    return (this.#raster ??= new Selection(this.pipeline.raster, { ...this.state, ...forBitmaps }));
  }
}
