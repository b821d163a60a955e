// Chooses the rectangles that one copy of the target is made of.
import { encloseBoxes, type Rect } from "../../draw/overlap/levels.ts";

/** One more rectangle is taken to cost as much as copying this share of the target. */
const SHARE_FOR_A_RECTANGLE = 1 / 128;
/** More boxes than this are dense enough for one rectangle. */
const MOST_BOXES = 512;

const pixelsIn = (region: Rect): number => region[2] * region[3];

/** Halves the boxes along their longer side, for as long as that leaves out enough of the space between them. */
function cheapestCover(boxes: readonly Rect[], area: Rect): Rect[] {
  const overhead = pixelsIn(area) * SHARE_FOR_A_RECTANGLE;
  const whole = encloseBoxes(boxes.flat(), area);
  if (boxes.length === 1 || boxes.length > MOST_BOXES || pixelsIn(whole) <= overhead) return [whole];
  const axis = whole[2] > whole[3] ? 0 : 1;
  const sorted = [...boxes].sort((a, b) => a[axis] - b[axis]);
  const parts = [sorted.splice(0, sorted.length >> 1), sorted].flatMap((half) => cheapestCover(half, area));
  const cost = parts.reduce((sum, part) => sum + pixelsIn(part) + overhead, 0);
  return cost < pixelsIn(whole) + overhead ? parts : [whole];
}

/** Whole pixels inside `area` that hold all the boxes. None of the rectangles is empty. */
export const regionsFor = (boxes: readonly Rect[], area: Rect): Rect[] =>
  cheapestCover(boxes, area).filter((region) => pixelsIn(region) > 0);
