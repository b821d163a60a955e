// Finds each primitive's box by running the vertex stage first, so that draws with no hint get levels too.

import type { Rect, Target } from "../../device/device.ts";
import type { Batch } from "../batch.ts";
import { knownIndices, primitiveCount, primitivesPerInstance, readIndices, withIndices } from "../indices.ts";
import type { IndexArray } from "../primitives.ts";
import { expand } from "../pulling.ts";
import { changed, type DrawRecord } from "../records.ts";
import type { Waiting } from "../timeline.ts";
import { withFirstInstance } from "../uniforms.ts";
import { holdsVertices } from "../vertex-layout.ts";
import type { BoxedDraw } from "./by-levels.ts";
import { canDrawPositions, drawPositions } from "./positions.ts";
import { reachOf } from "./reach.ts";
import { screenBoxes } from "./screen-boxes.ts";

/** The most vertices that one pass measures. Each takes 16 bytes. */
const MOST_VERTICES = 2 ** 22;
/** Indices that are spread more thinly than this over their buffer would run far more vertices than they draw. */
const WIDEST_SPREAD = 256;

/** With fewer primitives than this in a pass, a copy for each costs less than waiting for the GPU. */
function fewestPrimitives({ device }: Batch, { sampleCount }: Target): number {
  if (!device.captureVertices) return 64;
  // Against a resolved copy, a sprite whose halves were drawn apart would show its diagonal.
  return sampleCount > 1 ? 2 : 9;
}

interface Measurement {
  readonly given: DrawRecord;
  /** The same, with its indices on the CPU. */
  readonly draw: DrawRecord;
  /** The vertices to run. Where hardware would fetch indices, they are all from the lowest to the highest. */
  readonly run: DrawRecord;
  readonly indices?: IndexArray;
}

function* prepare(batch: Batch, given: DrawRecord): Waiting<Measurement | undefined> {
  const whole = changed(given, { count: primitivesPerInstance(given) * given.form.corners });
  if (!given.indexBuffer || given.form.pulls) return { given, draw: whole, run: whole };
  const indices = yield* readIndices(batch, whole);
  if (!indices) return undefined;
  let [lowest, highest] = [Infinity, 0];
  for (let i = 0; i < indices.length; i++) {
    lowest = Math.min(lowest, indices[i]);
    highest = Math.max(highest, indices[i]);
  }
  const [first, count] = [lowest + given.baseVertex, highest - lowest + 1];
  if (first < 0 || count > WIDEST_SPREAD * indices.length) return undefined;
  // An index may point past a buffer's end, where a draw with no indices would be invalid.
  if (!holdsVertices(given.form.inputs, given.vertices, first + count)) return undefined;
  const draw = knownIndices(whole) ? whole : withIndices(batch, whole, Uint32Array.from(indices));
  return { given, draw, indices, run: changed(given, { indexBuffer: undefined, first, count, baseVertex: 0 }) };
}

/** The position of each corner in turn, through all the instances. */
function cornersOf({ draw, run, indices }: Measurement, positions: Float32Array): Float32Array {
  if (!indices) return positions;
  const floats = new Float32Array(4 * indices.length * run.instanceCount);
  for (let instance = 0, written = 0; instance < run.instanceCount; instance++) {
    const start = instance * run.count + draw.baseVertex - run.first;
    for (let corner = 0; corner < indices.length; corner++) {
      const at = 4 * (start + indices[corner]);
      for (let field = 0; field < 4; field++) floats[written++] = positions[at + field];
    }
  }
  return floats;
}

function boxesOf({ device }: Batch, target: Target, measurement: Measurement, positions: Float32Array): BoxedDraw {
  const { draw } = measurement;
  const [x, y, width, height] = draw.dynamic.viewport;
  // WebGPU counts rows downwards from where clip space has y = 1.
  const viewport: Rect =
    device.capabilities.language === "wgsl" ? [x, y + height, width, -height] : [x, y, width, height];
  const perPrimitive = draw.form.corners * draw.form.expansion;
  const hasSizes = perPrimitive === 1 && device.captureVertices !== undefined;
  const corners = { floats: cornersOf(measurement, positions), perPrimitive, hasSizes };
  return { draw, ...screenBoxes(corners, viewport, reachOf(draw, target)) };
}

/** Gives the boxes of those of the draws that can be measured, unless they are too few to repay a wait. */
export function* measure(
  batch: Batch,
  target: Target,
  draws: readonly DrawRecord[],
): Waiting<Map<DrawRecord, BoxedDraw>> {
  const { device } = batch;
  const boxes = new Map<DrawRecord, BoxedDraw>();
  const primitives = draws.reduce((sum, draw) => sum + primitiveCount(draw), 0);
  if (primitives < fewestPrimitives(batch, target) || !batch.canWait) return boxes;

  const measurements: Measurement[] = [];
  let vertices = 0;
  for (const draw of draws) {
    const measurement = (device.captureVertices || canDrawPositions(batch, draw)) && (yield* prepare(batch, draw));
    if (!measurement) continue;
    const added = measurement.run.count * draw.instanceCount * draw.form.expansion;
    if (vertices + added > MOST_VERTICES) continue;
    vertices += added;
    measurements.push(measurement);
  }
  if (measurements.length === 0 || !batch.canWait) return boxes;

  const runs = measurements.map(({ run }) => withFirstInstance(batch, run, target));
  batch.upload();
  if (device.captureVertices) batch.shared.counters.draws += runs.length;
  const positions = device.captureVertices
    ? device.captureVertices(
        target,
        runs.map((run) => (run.form.pulls ? expand(run) : run)),
      )
    : yield* drawPositions(batch, target, runs);
  positions?.forEach((floats, i) => boxes.set(measurements[i].given, boxesOf(batch, target, measurements[i], floats)));
  return boxes;
}
