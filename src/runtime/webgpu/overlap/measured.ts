import { scheduleLevels } from "../../../draw/overlap/levels.ts";
import { isEmpty, type Rect } from "../../../draw/overlap/hints.ts";
import { screenBoxes, type Corners } from "../../../draw/overlap/screen-boxes.ts";
import type { Draw, LoweredDraw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import { canGather, drawByLevels, type Boxed } from "./by-levels.ts";
import { lists, SMALLEST_DRAW } from "./lists.ts";
import type { OverlapMethod } from "./method.ts";
import { positionBytes, positionShading, readPositions } from "./positions.ts";

/** The most that the positions of one pass may take. */
const POSITION_MEMORY = 2 ** 26;

/** Rough costs, in fragments that go through lists. They were timed on software drivers. */
const costs = { level: 1000, call: 20, copiedSample: 1 / 200, lists: 8000, listPrimitive: 10, listSample: 1 / 8 };

const measurements = new WeakMap<Draw, Boxed>();

/** Those of the draws whose positions fit, unless they are too few to repay a wait. */
function worthMeasuring(draws: readonly LoweredDraw[]): LoweredDraw[] {
  let [bytes, count] = [0, 0];
  const fitting = draws.filter((draw) => {
    const primitives = new Primitives(draw);
    if (bytes + positionBytes(primitives) > POSITION_MEMORY) return false;
    bytes += positionBytes(primitives);
    count += primitives.count;
    return true;
  });
  return count >= SMALLEST_DRAW ? fitting : [];
}

/** Lists win where boxes make many levels of few fragments, as those of a ribbon or of long lines do. */
function listsCostLess({ draw, bounds, levels }: Required<Boxed>, fragments: number, writer: PassWriter): boolean {
  const samplesIn = ([, , width, height]: Rect): number => width * height * writer.attachments.surface.sampleCount;
  let byLevels = canGather(draw) ? 0 : (costs.call * bounds.length) / 4;
  for (const { region } of levels) byLevels += costs.level + costs.copiedSample * samplesIn(writer.copiedFor(region));
  const counting = costs.listPrimitive * new Primitives(draw as LoweredDraw).count;
  return costs.lists + counting + costs.listSample * samplesIn(writer.reach(draw)) + fragments < byLevels;
}

/** The viewport with y upwards, as clip space has it. */
function upturnedViewport({ setup }: Draw, writer: PassWriter): Rect {
  const [x, y, width, height] = setup.viewport ?? writer.wholeTarget;
  return [x, y + height, width, -height];
}

/** Nothing if the draw is better left to lists. */
function box(draw: LoweredDraw, corners: Corners, writer: PassWriter): Boxed | undefined {
  const reach = writer.reach(draw);
  const { bounds, fragments } = screenBoxes(corners, upturnedViewport(draw, writer), reach);
  if (new Primitives(draw).count < SMALLEST_DRAW) return { draw, bounds };
  const boxed = { draw, bounds, levels: scheduleLevels(bounds, reach) };
  return listsCostLess(boxed, fragments, writer) && lists.accepts(draw, writer) ? undefined : boxed;
}

/** Finds each primitive's box by running the vertex stage first, so that draws with no hint get levels too. */
export const measured: OverlapMethod<LoweredDraw> = {
  name: "measured",

  accepts: (draw: LoweredDraw, writer) => writer.submission.canWait && !isEmpty(writer.reach(draw)),

  *prepare(draws, writer) {
    const taken = worthMeasuring(draws).filter((draw) => positionShading(writer.submission.runtime, draw));
    const positions = taken.length > 0 ? yield* readPositions(taken, writer) : undefined;
    positions?.forEach((corners, i) => {
      const boxed = box(taken[i], corners, writer);
      if (boxed) measurements.set(taken[i], boxed);
    });
    return draws.filter((draw) => !measurements.has(draw));
  },

  encode(draws, writer) {
    const sources = draws.map((draw) => measurements.get(draw)!);
    drawByLevels(sources, writer);
  },
};
