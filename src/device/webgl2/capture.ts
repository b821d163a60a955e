// Runs the vertex stage of draws by transform feedback, and waits once for all their positions.

import type { Draw } from "../device.ts";
import type { VertexArrays } from "./buffers.ts";
import type { ContextState } from "./context-state.ts";
import { bindResources } from "./issuer.ts";
import type { GlPipeline } from "./pipeline.ts";
import type { ProgramCache } from "./programs.ts";
import type { GlTarget } from "./target.ts";

/** Turns five floats for each point into four, with its size in place of z. */
function withSizes(floats: Float32Array, stride: number): Float32Array {
  const points = new Float32Array((4 * floats.length) / stride);
  for (let from = 0, to = 0; from < floats.length; from += stride, to += 4) {
    points[to] = floats[from];
    points[to + 1] = floats[from + 1];
    points[to + 2] = stride === 5 ? floats[from + 4] : 1;
    points[to + 3] = floats[from + 3];
  }
  return points;
}

export class Capturer {
  readonly #state: ContextState;
  readonly #programs: ProgramCache;
  readonly #vertexArrays: VertexArrays;
  readonly #feedback: WebGLTransformFeedback;
  readonly #buffer: WebGLBuffer;

  constructor(state: ContextState, programs: ProgramCache, vertexArrays: VertexArrays) {
    this.#state = state;
    this.#programs = programs;
    this.#vertexArrays = vertexArrays;
    this.#feedback = state.gl.createTransformFeedback();
    this.#buffer = state.gl.createBuffer();
  }

  /** The target must be bound. */
  capture(target: GlTarget, draws: readonly Draw[]): Float32Array[] {
    const state = this.#state;
    const { gl } = state;
    let end = 0;
    const parts = draws.map((draw) => {
      const { mode, descriptor } = draw.pipeline as GlPipeline;
      const stride = mode === gl.POINTS && descriptor.variant.facts.writesPointSize ? 5 : 4;
      const outputs = stride === 5 ? ["gl_Position", "gl_PointSize"] : ["gl_Position"];
      const program = this.#programs.get(descriptor.variant, outputs);
      return { draw, program, stride, start: end, end: (end += stride * draw.count * draw.instanceCount) };
    });
    const floats = new Float32Array(end);

    target.drawBuffers.set(0);
    state.enabled(gl.RASTERIZER_DISCARD).set(true);
    // WebGL checks the stencil state even for a draw that has no fragments.
    state.enabled(gl.STENCIL_TEST).set(false);
    state.buffer(gl.TRANSFORM_FEEDBACK_BUFFER).set(this.#buffer);
    state.transformFeedback.set(this.#feedback);
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, floats.byteLength, gl.STREAM_COPY);
    for (const { draw, program, start, end } of parts.filter(({ start, end }) => end > start)) {
      const { resources, layout } = draw.pipeline as GlPipeline;
      program.use(state, resources);
      bindResources(state, resources, draw.bindings);
      this.#vertexArrays.bindFor(layout, draw).point(layout, draw);
      gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, this.#buffer, 4 * start, 4 * (end - start));
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArraysInstanced(gl.POINTS, draw.first, draw.count, draw.instanceCount);
      gl.endTransformFeedback();
    }
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, floats);
    state.enabled(gl.RASTERIZER_DISCARD).set(false);

    return parts.map(({ draw, stride, start, end }) => {
      const part = floats.subarray(start, end);
      return (draw.pipeline as GlPipeline).mode === gl.POINTS ? withSizes(part, stride) : part;
    });
  }

  close(): void {
    this.#state.gl.deleteTransformFeedback(this.#feedback);
    this.#state.gl.deleteBuffer(this.#buffer);
  }
}
