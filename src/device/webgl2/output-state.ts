// Sets all that decides where a draw's fragments go and what becomes of them.

import type { Capabilities, DynamicState } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import { EXT } from "./enums.ts";
import type { GlPipeline } from "./pipeline.ts";
import type { Setting } from "./setting.ts";
import type { GlTarget } from "./target.ts";

const MAX_CLIP_DISTANCES = 8;

export class OutputState {
  readonly #state: ContextState;
  readonly #drawBufferCount: number;
  readonly #culls: Setting<boolean>;
  readonly #offsets: Setting<boolean>;
  readonly #covers: Setting<boolean>;
  readonly #testsDepth: Setting<boolean>;
  readonly #testsStencil: Setting<boolean>;
  readonly #cuts: Setting<boolean>;
  readonly #unwanted: readonly Setting<boolean>[];
  readonly #clampsDepth: Setting<boolean> | undefined;
  readonly #clipDistances: readonly Setting<boolean>[];

  constructor(state: ContextState, { features, limits }: Capabilities) {
    const { gl, enabled } = state;
    this.#state = state;
    this.#drawBufferCount = state.indexed ? limits.maxColorAttachments : 1;
    this.#culls = enabled(gl.CULL_FACE);
    this.#offsets = enabled(gl.POLYGON_OFFSET_FILL);
    this.#covers = enabled(gl.SAMPLE_ALPHA_TO_COVERAGE);
    this.#testsDepth = enabled(gl.DEPTH_TEST);
    this.#testsStencil = enabled(gl.STENCIL_TEST);
    this.#cuts = enabled(gl.SCISSOR_TEST);
    this.#unwanted = [gl.DITHER, gl.SAMPLE_COVERAGE, gl.RASTERIZER_DISCARD].map(enabled);
    this.#clampsDepth = features.includes("EXT_depth_clamp") ? enabled(EXT.DEPTH_CLAMP) : undefined;
    const length = features.includes("WEBGL_clip_cull_distance") ? MAX_CLIP_DISTANCES : 0;
    this.#clipDistances = Array.from({ length }, (_, i) => enabled(EXT.CLIP_DISTANCE0 + i));
  }

  /** Switches off what WebGL or the context's owner may have left on, and no pipeline asks for. */
  bindDefaults(): void {
    const { loan, isCapturing, clipControl } = this.#state;
    // This comes before any program, so that it is put back after the owner's program is.
    if (loan) isCapturing.set(false);
    for (let i = 0; i < this.#unwanted.length; i++) this.#unwanted[i].set(false);
    clipControl?.set(EXT.LOWER_LEFT, EXT.NEGATIVE_ONE_TO_ONE);
  }

  bindPipeline(pipeline: GlPipeline, target: GlTarget): void {
    this.#bindRasterizer(pipeline);
    this.#bindTests(pipeline);
    this.#bindBlending(pipeline);
    target.drawBuffers.set(pipeline.written);
  }

  #bindRasterizer(pipeline: GlPipeline): void {
    const state = this.#state;
    const { gl } = state;
    const { mode, cullFace, bias } = pipeline;
    state.frontFace.set(pipeline.isClockwise ? gl.CW : gl.CCW);
    this.#culls.set(cullFace !== 0);
    if (cullFace !== 0) state.cullFace.set(cullFace);
    this.#offsets.set(bias !== undefined);
    if (bias) state.polygonOffset.set(bias.slope, bias.units);
    this.#covers.set(pipeline.alphaToCoverage);
    this.#clampsDepth?.set(pipeline.clampsDepth);
    for (let i = 0; i < this.#clipDistances.length; i++) this.#clipDistances[i].set(i < pipeline.clipDistances);
    if (mode >= gl.LINES && mode <= gl.LINE_STRIP) state.lineWidth.set(1);
    if (pipeline.hasFlatVaryings) state.provokingVertex?.set(EXT.LAST_VERTEX_CONVENTION);
  }

  #bindTests({ depth, stencil }: GlPipeline): void {
    const state = this.#state;
    this.#testsDepth.set(depth !== undefined);
    if (depth) {
      state.depthCompare.set(depth.compare);
      state.depthWrites.set(depth.writes);
    }
    this.#testsStencil.set(stencil !== undefined);
    for (let face = 0; stencil && face < 2; face++) {
      const { fail, depthFail, pass } = stencil.faces[face];
      state.stencil[face].operations.set(fail, depthFail, pass);
      state.stencil[face].writeMask.set(stencil.writeMask);
    }
  }

  #bindBlending({ blends, written, usesConstant }: GlPipeline): void {
    const { gl, blending } = this.#state;
    // WebGL drops a draw for the factors of any buffer, even one that does not blend: a second source beside a later
    // target, and a constant colour beside a constant alpha. Only such a pipeline has to clear them all.
    const clearsFactors = usesConstant || written > 1;
    for (let buffer = 0; buffer < blends.length; buffer++) {
      const { isEnabled, equations, factors, writeMask: mask } = blends[buffer];
      const settings = blending(buffer);
      settings.enabled.set(isEnabled, true);
      settings.mask.set((mask & 1) !== 0, (mask & 2) !== 0, (mask & 4) !== 0, (mask & 8) !== 0);
      if (isEnabled) settings.equations.set(equations[0], equations[1]);
      if (isEnabled || clearsFactors) settings.factors.set(factors[0], factors[1], factors[2], factors[3]);
    }
    for (let buffer = blends.length; clearsFactors && buffer < this.#drawBufferCount; buffer++) {
      blending(buffer).factors.set(gl.ONE, gl.ZERO, gl.ONE, gl.ZERO);
    }
  }

  /** The numbers that a pipeline uses. */
  bindNumbers({ stencil, usesConstant }: GlPipeline, { stencilReference, blendConstant: color }: DynamicState): void {
    const state = this.#state;
    if (usesConstant) state.blendColor.set(color[0], color[1], color[2], color[3]);
    // WebGPU takes the reference's low bits, where WebGL would clamp it.
    for (let face = 0; stencil && face < 2; face++) {
      state.stencil[face].test.set(stencil.faces[face].compare, stencilReference & 0xff, stencil.readMask);
    }
  }

  bindRectangles({ viewport, scissor }: DynamicState, { width, height }: GlTarget): void {
    const state = this.#state;
    state.viewport.set(viewport[0], viewport[1], viewport[2], viewport[3]);
    state.depthRange.set(viewport[4], viewport[5]);
    // WebGL lets a wide point spill out of the viewport, so the scissor keeps it in.
    const left = Math.max(scissor[0], viewport[0]);
    const bottom = Math.max(scissor[1], viewport[1]);
    const right = Math.min(scissor[0] + scissor[2], viewport[0] + viewport[2]);
    const top = Math.min(scissor[1] + scissor[3], viewport[1] + viewport[3]);
    const isCut = right - left < width || top - bottom < height;
    this.#cuts.set(isCut);
    if (isCut) state.scissor.set(left, bottom, Math.max(right - left, 0), Math.max(top - bottom, 0));
  }
}
