import { encloseBoxes, scheduleLevels, type Level } from "../../../draw/overlap/levels.ts";
import type { IndexArray } from "../../../draw/primitives.ts";
import { readsDestination, type Draw, type LoweredDraw } from "../commands.ts";
import { checkIndexCount, knownIndices, Primitives, uploadIndices } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import { bandsOf, drawIn, levelsIn } from "./bands.ts";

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

/** The boxes of consecutive draws, numbered through them all. */
interface Joined {
  readonly bounds: Float64Array;
  readonly reads: Uint8Array;
  readonly sourceOf: Uint32Array;
  /** The number of each draw's first box. */
  readonly starts: readonly number[];
}

function join(sources: readonly Boxed[]): Joined {
  const starts = [0];
  sources.forEach(({ bounds }, i) => starts.push(starts[i] + bounds.length / 4));
  const total = starts[sources.length];
  const [bounds, reads, sourceOf] = [new Float64Array(4 * total), new Uint8Array(total), new Uint32Array(total)];
  sources.forEach((source, i) => {
    bounds.set(source.bounds, 4 * starts[i]);
    reads.fill(Number(readsDestination(source.draw)), starts[i], starts[i + 1]);
    sourceOf.fill(i, starts[i], starts[i + 1]);
  });
  return { bounds, reads, sourceOf, starts };
}

function drawLevel(
  { items, region }: Level,
  sources: readonly Boxed[],
  { sourceOf, starts }: Joined,
  writer: PassWriter,
): void {
  const draws: Draw[] = [];
  for (let from = 0, to = 0; from < items.length; from = to) {
    const source = sourceOf[items[from]];
    while (to < items.length && items[to] < starts[source + 1]) to++;
    const boxes = items.slice(from, to);
    for (let i = 0; i < boxes.length; i++) boxes[i] -= starts[source];
    for (const draw of pick(sources[source], boxes, writer)) draws.push(draw);
  }
  if (draws.length > 0) writer.copy(new Set(draws.flatMap(({ shading }) => shading?.destinations ?? [])), region);
  for (const draw of draws) writer.add(draw);
}

/** Sorts the boxes of consecutive draws into levels, and draws each level after one copy. */
export function drawByLevels(sources: readonly Boxed[], writer: PassWriter): void {
  const joined = join(sources);
  const reaches = sources.flatMap(({ draw }) => writer.reach(draw));
  const area = encloseBoxes(reaches, writer.wholeTarget);
  const known = sources.length === 1 ? sources[0].levels : undefined;
  const levels = known ?? scheduleLevels(joined.bounds, area, joined.reads);

  // Each band would copy the whole of a multisampled target.
  const bands = writer.attachments.surface.sampleCount === 1 && bandsOf(area, levels.length, joined.reads.length);
  if (!bands) return levels.forEach((level) => drawLevel(level, sources, joined, writer));
  for (const band of bands) {
    const clipped = sources.map((source) => ({ ...source, draw: drawIn(band, source.draw) }));
    for (const level of levelsIn(band, levels, joined.bounds)) drawLevel(level, clipped, joined, writer);
  }
}
