// Every level sweeps the target and its copy. Where those outgrow the cache, one band of rows goes through all the levels
// before the next begins.

import { changed, type DrawRecord } from "../records.ts";
import { intersect, type Rect } from "./hints.ts";
import type { Level } from "./levels.ts";

const BAND_PIXELS = 2 ** 19;

/** A level's share of a band must still repay a pass. */
const BOXES_PER_PASS = 256;

/** With fewer, a band is not swept often enough to gain. */
const FEWEST_LEVELS = 16;

/** The bands to cut an area into, or nothing if it is best drawn whole. */
export function bandsOf([x, y, width, height]: Rect, levels: number, boxes: number): Rect[] | undefined {
  const count = Math.floor(Math.min((width * height) / BAND_PIXELS, boxes / levels / BOXES_PER_PASS));
  if (levels < FEWEST_LEVELS || count < 2) return undefined;
  const edge = (band: number): number => y + Math.floor((band * height) / count);
  return Array.from({ length: count }, (_, band) => [x, edge(band), width, edge(band + 1) - edge(band)]);
}

/** The parts of the levels that may touch a band. A box that is not a number touches them all. */
export function levelsIn(band: Rect, levels: readonly Level[], bounds: Float64Array): Level[] {
  const touches = new Uint8Array(bounds.length / 4);
  for (let item = 0; item < touches.length; item++) {
    const start = bounds[4 * item + 1];
    const end = start + bounds[4 * item + 3];
    touches[item] = Number(!(Math.max(start, end) <= band[1] || Math.min(start, end) >= band[1] + band[3]));
  }
  return levels.map(({ items, region }) => {
    const kept = new Uint32Array(items.length);
    let count = 0;
    for (let i = 0; i < items.length; i++) if (touches[items[i]]) kept[count++] = items[i];
    return { items: kept.subarray(0, count), region: intersect(region, band) };
  });
}

export function drawIn(band: Rect, draw: DrawRecord): DrawRecord {
  return changed(draw, { dynamic: { ...draw.dynamic, scissor: intersect(draw.dynamic.scissor as Rect, band) } });
}
