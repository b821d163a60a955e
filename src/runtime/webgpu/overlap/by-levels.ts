import { encloseBoxes, scheduleLevels, type Level } from "../../levels.ts";
import type { IndexArray } from "../../primitives.ts";
import { readsDestination, type Draw, type LoweredDraw } from "../commands.ts";
import { checkIndexCount, knownIndices, Primitives, uploadIndices } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";

/** A draw as the scheduler sees it: one box, or many that each hold as many of its primitives. */
export interface Boxed {
  readonly draw: Draw;
  readonly bounds: ArrayLike<number>;
  /** Its levels when it is drawn alone, if they are known. */
  readonly levels?: readonly Level[];
}

/** Whether new indices can make scattered primitives one draw. Otherwise each run of them takes a call. */
export const canGather = ({ instances, indices }: Draw): boolean =>
  instances === 1 && (!indices || knownIndices(indices) !== undefined);

function gather(boxes: Uint32Array, perBox: number, first: number, indices: IndexArray | undefined): Uint32Array {
  const list = new Uint32Array(boxes.length * perBox);
  for (let i = 0, written = 0; i < boxes.length; i++) {
    const start = first + boxes[i] * perBox;
    for (let at = start; at < start + perBox; at++) list[written++] = indices ? indices[at] : at;
  }
  return list;
}

/** Draws for the primitives in some of a draw's boxes, whose numbers ascend. */
function pick({ draw, bounds }: Boxed, boxes: Uint32Array, writer: PassWriter): Draw[] {
  if (4 * boxes.length === bounds.length) return [draw];
  const primitives = new Primitives(draw as LoweredDraw);
  const perBox = (4 * primitives.count) / bounds.length;
  const isOneRun = boxes[boxes.length - 1] - boxes[0] < boxes.length;
  if (isOneRun || !canGather(draw)) {
    const draws: Draw[] = [];
    for (let from = 0, to = 1; from < boxes.length; from = to++) {
      while (to < boxes.length && boxes[to] === boxes[to - 1] + 1) to++;
      draws.push(...primitives.slice(boxes[from] * perBox, (boxes[to - 1] + 1) * perBox));
    }
    return draws;
  }

  const indices = draw.indices && knownIndices(draw.indices);
  checkIndexCount(draw, indices);
  const list = gather(boxes, perBox * primitives.corners, draw.first, indices);
  const shading = draw.setup.selection!.shading("uint32");
  return [{ ...draw, shading, indices: uploadIndices(writer.submission.arena, list), first: 0, count: list.length }];
}

/** `starts` has the number of each draw's first box among them all, and then their count. */
function schedule(sources: readonly Boxed[], starts: readonly number[], writer: PassWriter): readonly Level[] {
  if (sources.length === 1 && sources[0].levels) return sources[0].levels;
  const total = starts[sources.length];
  const [allBounds, reads] = [new Float64Array(4 * total), new Uint8Array(total)];
  sources.forEach(({ draw, bounds }, i) => {
    allBounds.set(bounds, 4 * starts[i]);
    reads.fill(Number(readsDestination(draw)), starts[i], starts[i + 1]);
  });
  const reaches = sources.flatMap(({ draw }) => writer.reach(draw));
  return scheduleLevels(allBounds, encloseBoxes(reaches, writer.wholeTarget), reads);
}

/** Sorts the boxes of consecutive draws into levels, and draws each level after one copy. */
export function drawByLevels(sources: readonly Boxed[], writer: PassWriter): void {
  const starts = [0];
  sources.forEach(({ bounds }, i) => starts.push(starts[i] + bounds.length / 4));
  const sourceOf = new Uint32Array(starts[sources.length]);
  sources.forEach((_, i) => sourceOf.fill(i, starts[i], starts[i + 1]));

  for (const { items, region } of schedule(sources, starts, writer)) {
    const level: Draw[] = [];
    for (let from = 0, to = 0; from < items.length; from = to) {
      const source = sourceOf[items[from]];
      // The items become the numbers of the draw's own boxes.
      while (to < items.length && items[to] < starts[source + 1]) items[to++] -= starts[source];
      for (const draw of pick(sources[source], items.subarray(from, to), writer)) level.push(draw);
    }
    writer.copy(new Set(level.flatMap(({ shading }) => shading?.destinations ?? [])), region);
    for (const draw of level) writer.add(draw);
  }
}
