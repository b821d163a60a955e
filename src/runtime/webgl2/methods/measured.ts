import { screenBoxes } from "../../../draw/overlap/screen-boxes.ts";
import { bindAttributes, bindBlocks, bindTextures } from "../bind.ts";
import type { Device } from "../device.ts";
import type { Target } from "../target.ts";
import type { Job, Method, Parts } from "./method.ts";

/** Up to this many primitives in a pass, a copy for each costs less than waiting for the GPU. */
const FEW_PRIMITIVES = 8;

/** The vertices of one instance that are run: from the lowest that the draw uses to the highest. */
function vertexSpan(job: Job): { first: number; count: number } {
  let [lowest, highest] = [Infinity, -Infinity];
  for (const vertex of job.geometry().list) {
    lowest = Math.min(lowest, vertex);
    highest = Math.max(highest, vertex);
  }
  return lowest <= highest ? { first: lowest, count: highest - lowest + 1 } : { first: 0, count: 0 };
}

/** Indices that are spread thinly over a huge buffer would run far more vertices than they draw. */
const isCompact = (job: Job): boolean => vertexSpan(job).count <= 256 * job.geometry().list.length;

/** Where a job's vertices lie among the captured floats. */
interface Capture {
  readonly job: Job;
  readonly outputs: string[];
  readonly first: number;
  readonly count: number;
  readonly start: number;
  readonly stride: number;
  readonly length: number;
}

function planCaptures(jobs: readonly Job[]): Capture[] {
  let end = 0;
  return jobs.map((job) => {
    const { setup, instanceCount } = job.draw;
    const hasSize = setup.topology === "point-list" && /\bgl_PointSize\b/.test(setup.variant.vertex.code);
    const outputs = hasSize ? ["gl_Position", "gl_PointSize"] : ["gl_Position"];
    const stride = hasSize ? 5 : 4;
    const span = vertexSpan(job);
    const length = span.count * instanceCount * stride;
    end += length;
    return { job, outputs, ...span, start: end - length, stride, length };
  });
}

function runVertexStage(device: Device, target: Target, { job, outputs, first, count, start, length }: Capture): void {
  const { gl, state, feedbackBuffer } = device;
  const { setup, blocks, firstInstance, instanceCount } = job.draw;
  const program = device.program(setup.variant, outputs);
  program.use(state);
  program.setFirstInstance(firstInstance);
  bindBlocks(device, setup, blocks);
  bindTextures(device, target, setup);
  bindAttributes(device, setup, firstInstance);
  gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, feedbackBuffer, 4 * start, 4 * length);
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawArraysInstanced(gl.POINTS, first, count, instanceCount);
  gl.endTransformFeedback();
  device.counters.draws++;
}

/** Runs every vertex stage with transform feedback, and then waits once for them all. */
function captureAll(device: Device, target: Target, captures: readonly Capture[]): Float32Array {
  const { gl, state, feedback, feedbackBuffer } = device;
  const floats = new Float32Array(captures.reduce((sum, { length }) => sum + length, 0));
  target.bind([]);
  state.enable(gl.RASTERIZER_DISCARD)(true);
  // WebGL checks the stencil state even for a draw that has no fragments.
  state.enable(gl.STENCIL_TEST)(false);
  state.buffer(gl.TRANSFORM_FEEDBACK_BUFFER)(feedbackBuffer);
  state.transformFeedback(feedback);
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, floats.byteLength, gl.STREAM_COPY);
  for (const capture of captures) if (capture.length > 0) runVertexStage(device, target, capture);
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, floats);
  state.enable(gl.RASTERIZER_DISCARD)(false);
  return floats;
}

function boxesOf({ job, first, count, start, stride }: Capture, captured: Float32Array): Parts {
  const { setup, instanceCount } = job.draw;
  const { list, corners } = job.geometry();
  const floats = new Float32Array(instanceCount * list.length * stride);
  for (let instance = 0, written = 0; instance < instanceCount; instance++) {
    for (let corner = 0; corner < list.length; corner++) {
      const at = start + stride * (instance * count + list[corner] - first);
      for (let field = 0; field < stride; field++) floats[written++] = captured[at + field];
    }
  }
  return screenBoxes(
    {
      floats:
        stride === 4
          ? floats
          : floats.map((each, i) => (i % 5 === 2 ? floats[i + 2] : each)).filter((_, i) => i % 5 < 4),
      hasSizes: stride === 5,
      perPrimitive: corners,
    },
    setup.viewport.rect,
  );
}

/** Finds each primitive's box by running the vertex stage first, so that draws with no hint get levels too. */
export const measured: Method = {
  name: "measured",
  take(jobs, { sampleCount }) {
    const compact = jobs.filter(isCompact);
    const primitives = compact.reduce((sum, job) => sum + job.geometry().primitives * job.draw.instanceCount, 0);
    // Against a resolved copy, a sprite whose halves were drawn apart would show its diagonal.
    return primitives > (sampleCount > 1 ? 1 : FEW_PRIMITIVES) ? compact : [];
  },
  cut(jobs, device, target) {
    const captures = planCaptures(jobs);
    const floats = captureAll(device, target, captures);
    return captures.map((capture) => boxesOf(capture, floats));
  },
};
