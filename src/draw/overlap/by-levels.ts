// Draws the boxes of consecutive draws level by level, with one copy of the target before each level.

import type { Rect, Target } from "../../device/device.ts";
import type { Batch } from "../batch.ts";
import { knownIndices, primitiveCount, readsTarget, slicePrimitives, withIndices } from "../indices.ts";
import type { DrawRecord } from "../records.ts";
import { bandsOf, drawIn, levelsIn } from "./bands.ts";
import { encloseBoxes, scheduleLevels, type Level, type Spans } from "./levels.ts";
import type { PartList } from "./plan.ts";
import { reachOf } from "./reach.ts";

/** A draw as the scheduler sees it: one box, or many that each hold as many of its primitives. */
export interface BoxedDraw {
  readonly draw: DrawRecord;
  readonly bounds: ArrayLike<number>;
  readonly spans?: Spans;
}

/** New indices make scattered primitives one draw. They keep their width, since a shader may pull them. */
function gather(draw: DrawRecord, boxes: Uint32Array, perBox: number): Uint16Array | Uint32Array {
  const indices = knownIndices(draw);
  const list = new (indices instanceof Uint16Array ? Uint16Array : Uint32Array)(boxes.length * perBox);
  for (let i = 0, written = 0; i < boxes.length; i++) {
    const start = boxes[i] * perBox;
    for (let at = start; at < start + perBox; at++) list[written++] = indices ? indices[at] : draw.first + at;
  }
  return list;
}

/** Adds draws for the primitives in some of a draw's boxes, whose numbers ascend. */
function addBoxes(batch: Batch, { draw, bounds }: BoxedDraw, boxes: Uint32Array, list: PartList): void {
  if (4 * boxes.length === bounds.length) return list.add(draw);
  const perBox = (4 * primitiveCount(draw)) / bounds.length;
  const isOneRun = boxes[boxes.length - 1] - boxes[0] < boxes.length;
  // Pieces have no indices of their own, and a stipple pattern depends on the primitives before.
  const keepsPlace = draw.form.pieces > 1 || (draw.form.expands && draw.form.owner!.state.lineStipple);
  const canGather = !keepsPlace && draw.instanceCount === 1 && (!draw.indexBuffer || draw.indexBuffer.contents);
  if (!isOneRun && canGather)
    return list.add(withIndices(batch, draw, gather(draw, boxes, perBox * draw.form.corners)));
  for (let from = 0, to = 1; from < boxes.length; from = to++) {
    while (to < boxes.length && boxes[to] === boxes[to - 1] + 1) to++;
    for (const run of slicePrimitives(draw, boxes[from] * perBox, (boxes[to - 1] + 1) * perBox)) list.add(run);
  }
}

/** The boxes of consecutive draws, numbered through them all. */
interface Joined {
  readonly bounds: Float64Array;
  readonly reads: Uint8Array;
  readonly sourceOf: Uint32Array;
  /** The number of each draw's first box. */
  readonly starts: readonly number[];
}

/** Each draw's boxes are cut to its own reach, where that is less than the whole area. */
function join(sources: readonly BoxedDraw[], reaches: readonly Rect[], area: Rect): Joined {
  const starts = [0];
  sources.forEach(({ bounds }, i) => starts.push(starts[i] + bounds.length / 4));
  const total = starts[sources.length];
  const [bounds, reads, sourceOf] = [new Float64Array(4 * total), new Uint8Array(total), new Uint32Array(total)];
  sources.forEach((source, i) => {
    const [start, end] = [starts[i], starts[i + 1]];
    bounds.set(source.bounds, 4 * start);
    reads.fill(Number(readsTarget(source.draw)), start, end);
    sourceOf.fill(i, start, end);
    if (reaches[i][2] === area[2] && reaches[i][3] === area[3]) return;
    for (let at = 4 * start; at < 4 * end; at += 4)
      bounds.set(encloseBoxes(bounds.subarray(at, at + 4), reaches[i]), at);
  });
  return { bounds, reads, sourceOf, starts };
}

export function drawByLevels(batch: Batch, target: Target, sources: readonly BoxedDraw[], list: PartList): void {
  const reaches = sources.map(({ draw }) => reachOf(draw, target));
  const area = encloseBoxes(reaches.flat(), [0, 0, target.width, target.height]);
  const { bounds, reads, sourceOf, starts } = join(sources, reaches, area);
  const spans: Spans = (item, top, bottom, into) =>
    sources[sourceOf[item]].spans?.(item - starts[sourceOf[item]], top, bottom, into) ?? false;
  const levels = scheduleLevels(bounds, area, reads, sources.some((source) => source.spans) ? spans : undefined);

  const addLevel = ({ items, region }: Level, drawn: readonly BoxedDraw[]): void => {
    if (items.length > 0) list.copy(region);
    for (let from = 0, to = 0; from < items.length; from = to) {
      const source = sourceOf[items[from]];
      while (to < items.length && items[to] < starts[source + 1]) to++;
      const boxes = items.slice(from, to);
      for (let i = 0; i < boxes.length; i++) boxes[i] -= starts[source];
      addBoxes(batch, drawn[source], boxes, list);
    }
  };

  // Each band would copy the whole of a multisampled target.
  const bands = target.sampleCount === 1 && bandsOf(area, levels.length, reads.length);
  if (!bands) return levels.forEach((level) => addLevel(level, sources));
  for (const band of bands) {
    const clipped = sources.map((source) => ({ ...source, draw: drawIn(band, source.draw) }));
    for (const level of levelsIn(band, levels, bounds)) addLevel(level, clipped);
  }
}
