import { encloseBoxes, scheduleLevels } from "../../levels.ts";
import { checkBoxCount } from "../../overlap.ts";
import { listSize } from "../../primitives.ts";
import { readsDestination, type Draw, type LoweredDraw } from "../commands.ts";
import { checkIndexCount, knownIndices, Primitives, uploadIndices } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import type { OverlapMethod } from "./method.ts";
import { hasNoOverlap } from "./one-copy.ts";

/** A draw as the scheduler sees it: one box, or many that each hold some of its primitives. */
interface Source {
  readonly draw: Draw;
  readonly boxes: ArrayLike<number>;
  /** The number of its first box among those of all the draws. */
  readonly start: number;
}

function boxesOf(draw: Draw, writer: PassWriter): ArrayLike<number> {
  const { bounds, none } = draw.hint!;
  if (!bounds) return writer.reach(draw);
  if (none || !readsDestination(draw)) return encloseBoxes(bounds, writer.reach(draw));
  checkBoxCount(draw.hint!, new Primitives(draw).count / listSize(draw.setup.selection!.pipeline.topology));
  return bounds;
}

/** Draws for the primitives in some of a draw's boxes. */
function pick(draw: LoweredDraw, boxes: Uint32Array, writer: PassWriter): Draw[] {
  const primitives = new Primitives(draw);
  const perBox = (draw.hint!.primitivesPerBox ?? 1) * listSize(draw.setup.selection!.pipeline.topology);
  const runs: [start: number, end: number][] = [];
  for (const box of boxes) {
    const last = runs.at(-1);
    if (last?.[1] === box * perBox) last[1] += perBox;
    else runs.push([box * perBox, (box + 1) * perBox]);
  }

  const indices = draw.indices && knownIndices(draw.indices);
  if (runs.length === 1 || draw.instances > 1 || (draw.indices && !indices)) {
    return runs.flatMap(([start, end]) => primitives.slice(start, end));
  }

  // New indices make the scattered primitives one draw.
  checkIndexCount(draw, indices);
  const list = new Uint32Array(boxes.length * perBox * primitives.corners);
  let count = 0;
  for (const [start, end] of runs) {
    for (let i = draw.first + start * primitives.corners; i < draw.first + end * primitives.corners; i++) {
      list[count++] = indices ? indices[i] : i;
    }
  }
  const shading = draw.setup.selection!.shading("uint32");
  return [{ ...draw, shading, indices: uploadIndices(writer.submission.arena, list), first: 0, count }];
}

/** The draws for the items of one level, which are in ascending order. */
function drawsOf(items: Uint32Array, sourceOf: readonly Source[], writer: PassWriter): Draw[] {
  const draws: Draw[] = [];
  for (let from = 0, to = 0; from < items.length; from = to) {
    const source = sourceOf[items[from]];
    while (to < items.length && sourceOf[items[to]] === source) to++;
    const isWhole = 4 * (to - from) === source.boxes.length;
    const boxes = items.subarray(from, to).map((item) => item - source.start);
    for (const draw of isWhole ? [source.draw] : pick(source.draw as LoweredDraw, boxes, writer)) draws.push(draw);
  }
  return draws;
}

/** With screen bounds, primitives of any number of draws are sorted into levels, and each level shares one copy. */
export const levels: OverlapMethod = {
  name: "levels",

  accepts(draw, writer) {
    if (!draw.hint || !writer.attachments.knownSurface) return false;
    if (draw.hint.bounds) return true;
    return draw.hint.region !== undefined && (!readsDestination(draw) || hasNoOverlap(draw));
  },

  encode(draws, writer) {
    let total = 0;
    const sources = draws.map((draw): Source => {
      const boxes = boxesOf(draw, writer);
      total += boxes.length / 4;
      return { draw, boxes, start: total - boxes.length / 4 };
    });
    const bounds = new Float64Array(4 * total);
    const reads = new Uint8Array(total);
    const sourceOf = new Array<Source>(total);
    for (const source of sources) {
      const { draw, boxes, start } = source;
      bounds.set(boxes, 4 * start);
      reads.fill(Number(readsDestination(draw)), start, start + boxes.length / 4);
      sourceOf.fill(source, start, start + boxes.length / 4);
    }

    const clip = encloseBoxes(
      draws.flatMap((draw) => writer.reach(draw)),
      writer.wholeTarget,
    );
    for (const { items, region } of scheduleLevels(bounds, clip, reads)) {
      const level = drawsOf(items, sourceOf, writer);
      writer.copy(new Set(level.flatMap(({ shading }) => shading?.destinations ?? [])), region);
      for (const draw of level) writer.add(draw);
    }
  },
};
