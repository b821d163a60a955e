// WebGPU has no transform feedback. So each vertex is drawn as a point on a pixel of its own, whose colour is the
// vertex's clip position.

import { UnfixedError } from "../../base/error.ts";
import type { Pipeline, Target } from "../../device/device.ts";
import type { Batch } from "../batch.ts";
import { devicePipeline, suppliedAs, type DrawVariant, type PipelineForm } from "../pipeline.ts";
import { expand } from "../pulling.ts";
import { changed, copyBindings, type DrawRecord } from "../records.ts";
import { bytesOf, type Waiting } from "../timeline.ts";
import { factsOf, writeNumbers } from "../uniforms.ts";

const WIDTH = 2048;
const NARROW_WIDTH = 256;

interface PositionPipeline {
  readonly pipeline: Pipeline;
  readonly variant: DrawVariant;
}

const positionPipelines = new WeakMap<PipelineForm, PositionPipeline | undefined>();

/** Nothing if the program has no compiler behind it, or the device has no room for the added block. */
function createPipeline(
  { shared }: Batch,
  { form, indexBuffer, indexFormat }: DrawRecord,
): PositionPipeline | undefined {
  const { program, state } = form.owner!;
  const options = { ...form.owner!.options, target: "wgsl" } as const;
  const pulled = { buffers: form.inputs.buffers, indexFormat: indexBuffer && (indexFormat as GPUIndexFormat) };
  try {
    const variant = program.lowerPositions(state, form.pulls ? { ...options, ...pulled } : options);
    const { buffers, native } = form.pipeline.descriptor;
    const primitive = { topology: "point-list" } as const;
    return { variant, pipeline: devicePipeline(shared, { variant, buffers, primitive, multisample: {}, native }) };
  } catch (error) {
    if (error instanceof UnfixedError) return undefined;
    throw error;
  }
}

export function canDrawPositions(batch: Batch, draw: DrawRecord): boolean {
  if (!positionPipelines.has(draw.form)) positionPipelines.set(draw.form, createPipeline(batch, draw));
  return positionPipelines.get(draw.form) !== undefined;
}

/** The draw that puts another's positions on the pixels of `pixels` from `start` on. */
function pointsFor(batch: Batch, given: DrawRecord, target: Target, pixels: Target, start: number): DrawRecord {
  const { form, firstInstance, dynamic } = given;
  const { pipeline, variant } = positionPipelines.get(form)!;
  const bindings = copyBindings(given.bindings);
  variant.bindings.forEach(({ added, name }, position) => {
    const was = added ? form.variant.bindings.findIndex((other) => other.added && other.name === name) : position;
    bindings.resources[position] = given.bindings.resources[was];
    bindings.offsets[position] = given.bindings.offsets[was] ?? 0;
  });
  const { width, height } = pixels;
  const whole = { ...dynamic, viewport: [0, 0, width, height, 0, 1], scissor: [0, 0, width, height] };
  const moved = changed(given, { pipeline, bindings, dynamic: whole });
  const draw = form.pulls ? expand(moved, suppliedAs(variant, "index-buffer").at(0)) : moved;

  const positions = { start, firstVertex: draw.first, firstInstance, perInstance: draw.count, width, height };
  const facts = { ...factsOf(given, target), positions };
  const [{ position }] = suppliedAs(variant, "uniforms");
  draw.bindings.offsets[position] = writeNumbers(batch, variant, given.numbers!, facts);
  draw.bindings.resources[position] = batch.uniforms.buffer;
  return draw;
}

/** Runs the draws' vertex stages in one pass, and waits for what they give. Gives nothing if the wait was cut short. */
export function* drawPositions(
  batch: Batch,
  target: Target,
  draws: readonly DrawRecord[],
): Waiting<Float32Array[] | undefined> {
  const { device, shared } = batch;
  const starts = [0];
  draws.forEach(({ count, instanceCount, form }, i) => starts.push(starts[i] + count * instanceCount * form.expansion));
  const total = starts[draws.length];
  const width = total > NARROW_WIDTH * WIDTH ? WIDTH : NARROW_WIDTH;
  const rows = Math.ceil(total / width);
  // Heights are powers of two, so that frames of about one size share a texture.
  const height = 2 ** Math.ceil(Math.log2(rows));
  const { texture, target: pixels } = shared.scratch.target("positions", { format: "rgba32uint", width, height });
  const points = draws.map((draw, i) => pointsFor(batch, draw, target, pixels, starts[i]));

  batch.upload();
  device.beginPass(pixels, undefined, true, true);
  try {
    for (const draw of points) device.draw(draw);
  } finally {
    device.endPass();
  }
  shared.counters.passes++;
  shared.counters.draws += points.length;
  const bytes = yield* bytesOf(device.readTexture({ texture }, [0, 0, width, rows]));
  return (
    bytes &&
    draws.map(
      (_, i) => new Float32Array(bytes.buffer, bytes.byteOffset + 16 * starts[i], 4 * (starts[i + 1] - starts[i])),
    )
  );
}
