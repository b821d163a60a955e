import { encloseBoxes, scheduleLevels } from "../../draw/overlap/levels.ts";
import { intersect, isEmpty, type Rect } from "../../draw/overlap/hints.ts";
import type { Job, Parts } from "./methods/method.ts";

export interface CutJob extends Parts {
  readonly job: Job;
}

/** Some of a draw's parts, by their numbers. */
export interface Share {
  readonly cut: CutJob;
  readonly parts: number[];
}

/** One copy of the targets that are read, and then what can be drawn with it. */
export interface Step {
  readonly region: Rect;
  readonly shares: readonly Share[];
}

const readsCopy = ({ job }: CutJob): boolean => job.draw.setup.reads.length > 0;

/** Parts with no boxes may touch anything in their region, so each is a step. */
function oneByOne(cut: CutJob): Step[] {
  const { job, size } = cut;
  const count = size ? (job.geometry().primitives * job.draw.instanceCount) / size : 1;
  return Array.from({ length: count }, (_, part) => ({ region: job.region, shares: [{ cut, parts: [part] }] }));
}

/** Levels through consecutive draws, whatever their state. */
function byLevels(cuts: readonly CutJob[], wholeTarget: Rect): Step[] {
  if (!cuts.some(readsCopy)) return cuts.flatMap(oneByOne);
  const bounds: number[] = [];
  const items: { cut: CutJob; part: number }[] = [];
  for (const cut of cuts) {
    const boxes = cut.bounds!;
    for (let at = 0; at < boxes.length; at += 4) {
      const box = clipBox([boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3]], cut.job.region);
      bounds.push(...box);
      items.push({ cut, part: at / 4 });
    }
  }
  const reads = items.map(({ cut }) => readsCopy(cut));
  return scheduleLevels(bounds, wholeTarget, reads).map(({ region, items: numbers }) => {
    const shares: Share[] = [];
    for (const number of numbers) {
      const { cut, part } = items[number];
      if (shares.at(-1)?.cut !== cut) shares.push({ cut, parts: [] });
      shares[shares.length - 1].parts.push(part);
    }
    return { region, shares };
  });
}

/** A box with a negative size, or one that is not a number, takes the slower way. */
function clipBox(box: Rect, region: Rect): Rect {
  const clipped = intersect(box, region);
  return isEmpty(box) || Number.isNaN(clipped[2] + clipped[3]) ? encloseBoxes(box, region) : clipped;
}

export function schedule(cuts: readonly CutJob[], wholeTarget: Rect): Step[] {
  const groups: Step[][] = [];
  let boxed: CutJob[] = [];
  for (const cut of cuts) {
    if (cut.bounds) {
      boxed.push(cut);
      continue;
    }
    if (boxed.length > 0) groups.push(byLevels(boxed, wholeTarget));
    groups.push(oneByOne(cut));
    boxed = [];
  }
  return [...groups.flat(), ...byLevels(boxed, wholeTarget)];
}
