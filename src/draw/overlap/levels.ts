// This file imports nothing, so that the engine plugins can use it without the compiler.

/** x, y, width and height, in pixels. */
export type Rect = readonly [number, number, number, number];

/** Items that can all be drawn, in order, after one copy of the target. */
export interface Level {
  /** Their numbers, ascending. */
  readonly items: Uint32Array;
  /** The whole pixels that the copy must hold. It is empty if no item reads any. */
  readonly region: Rect;
}

/**
 * May narrow an item's box. It then gives true, and has put in `into` where the item starts and ends along each row of
 * pixels from `top` to `bottom`.
 */
export type Spans = (item: number, top: number, bottom: number, into: Float64Array) => boolean;

/** A cell is 8 by 4 pixels, so that one bit for each fits in a word. */
const CELL_WIDTH = 8;
const CELL_HEIGHT = 4;
const FIRST_COLUMN = 0x01010101;

/** Left, top, right and bottom of each item, in whole pixels inside `clip`. What is not a number covers all of it. */
function pixelEdges(bounds: ArrayLike<number>, clip: Rect): Int32Array {
  const edges = new Int32Array(bounds.length);
  for (let axis = 0; axis < 2; axis++) {
    const low = clip[axis];
    const high = low + clip[axis + 2];
    for (let at = axis; at < edges.length; at += 4) {
      const start = bounds[at];
      const end = start + bounds[at + 2];
      edges[at] = Number.isNaN(end) ? low : Math.min(Math.max(Math.floor(Math.min(start, end)), low), high);
      edges[at + 2] = Number.isNaN(end) ? high : Math.min(Math.max(Math.ceil(Math.max(start, end)), low), high);
    }
  }
  return edges;
}

const coversPixels = (edges: Int32Array, at: number): boolean =>
  edges[at] < edges[at + 2] && edges[at + 1] < edges[at + 3];

/** One box round the items, which by default are all of them. */
function enclose(edges: Int32Array, items?: Uint32Array, counts?: ArrayLike<number | boolean>): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = items?.length ?? edges.length / 4; i-- > 0;) {
    const item = items ? items[i] : i;
    if (!coversPixels(edges, 4 * item) || (counts && !counts[item])) continue;
    left = Math.min(left, edges[4 * item]);
    top = Math.min(top, edges[4 * item + 1]);
    right = Math.max(right, edges[4 * item + 2]);
    bottom = Math.max(bottom, edges[4 * item + 3]);
  }
  return left < right ? [left, top, right - left, bottom - top] : [0, 0, 0, 0];
}

/** The whole pixels inside `clip` that one box round all the `bounds` takes. */
export const encloseBoxes = (bounds: ArrayLike<number>, clip: Rect): Rect => enclose(pixelEdges(bounds, clip));

/** Bits `from` up to but not including `to`, of a run of `length`. */
const bitRange = (from: number, to: number, length: number): number =>
  (-1 << Math.max(from, 0)) & (-1 >>> (32 - Math.min(to, length)));

const rowsIn = (row: number, top: number, bottom: number): number =>
  bitRange(CELL_WIDTH * (top - row * CELL_HEIGHT), CELL_WIDTH * (bottom - row * CELL_HEIGHT), 32);

const columnsIn = (column: number, left: number, right: number): number =>
  Math.imul(bitRange(left - column * CELL_WIDTH, right - column * CELL_WIDTH, CELL_WIDTH), FIRST_COLUMN);

// A cell's words: its highest level, which pixels reach that, a ceiling for the others, and which are covered at all.
const HIGHEST = 0;
const HIGHEST_PIXELS = 1;
const OTHERS = 2;
const COVERED_PIXELS = 3;
const CELL_WORDS = 4;

/** How high the items so far are stacked. The answer is never too low, and is 0 wherever nothing lies. */
class Stack {
  readonly #area: Rect;
  readonly #columns: number;
  readonly #cells: Int32Array;
  /** For each cell under the item in hand: where its words are, and the item's pixels in it. */
  readonly #held: Int32Array;
  #heldLength = 0;

  constructor(area: Rect) {
    this.#area = area;
    this.#columns = Math.ceil(area[2] / CELL_WIDTH);
    const count = this.#columns * Math.ceil(area[3] / CELL_HEIGHT);
    this.#cells = new Int32Array(CELL_WORDS * count);
    this.#held = new Int32Array(2 * count);
  }

  /** Takes in hand the item whose edges start at `at`, and gives the highest level beneath it. */
  hold(edges: Int32Array, at: number): number {
    const left = edges[at] - this.#area[0];
    const top = edges[at + 1] - this.#area[1];
    const right = edges[at + 2] - this.#area[0];
    const bottom = edges[at + 3] - this.#area[1];
    let beneath = 0;
    this.#heldLength = 0;
    for (let column = (left / CELL_WIDTH) | 0; column * CELL_WIDTH < right; column++) {
      const columns = columnsIn(column, left, right);
      for (let row = (top / CELL_HEIGHT) | 0; row * CELL_HEIGHT < bottom; row++) {
        beneath = Math.max(beneath, this.#holdCell(row, column, columns & rowsIn(row, top, bottom)));
      }
    }
    return beneath;
  }

  /** The same for an item that covers only a span of each of its rows. */
  holdSpans(edges: Int32Array, at: number, spans: Float64Array): number {
    const [originX, originY] = this.#area;
    const top = edges[at + 1] - originY;
    const bottom = edges[at + 3] - originY;
    for (let i = 0; i < 2 * (bottom - top); i += 2) {
      spans[i] = Math.max(Math.floor(spans[i]), edges[at]) - originX;
      spans[i + 1] = Math.min(Math.ceil(spans[i + 1]), edges[at + 2]) - originX;
    }
    let beneath = 0;
    this.#heldLength = 0;
    for (let row = (top / CELL_HEIGHT) | 0; row * CELL_HEIGHT < bottom; row++) {
      const from = Math.max(row * CELL_HEIGHT, top);
      const to = Math.min((row + 1) * CELL_HEIGHT, bottom);
      let [left, right] = [Infinity, -Infinity];
      for (let y = from; y < to; y++) {
        left = Math.min(left, spans[2 * (y - top)]);
        right = Math.max(right, spans[2 * (y - top) + 1]);
      }
      for (let column = Math.floor(left / CELL_WIDTH); column * CELL_WIDTH < right; column++) {
        let pixels = 0;
        for (let y = from; y < to; y++) {
          const start = Math.max(spans[2 * (y - top)] - column * CELL_WIDTH, 0);
          const end = Math.min(spans[2 * (y - top) + 1] - column * CELL_WIDTH, CELL_WIDTH);
          if (start < end) pixels |= bitRange(start, end, CELL_WIDTH) << (CELL_WIDTH * (y % CELL_HEIGHT));
        }
        if (pixels !== 0) beneath = Math.max(beneath, this.#holdCell(row, column, pixels));
      }
    }
    return beneath;
  }

  #holdCell(row: number, column: number, pixels: number): number {
    const cells = this.#cells;
    const cell = CELL_WORDS * (row * this.#columns + column);
    this.#held[this.#heldLength++] = cell;
    this.#held[this.#heldLength++] = pixels;
    if (pixels & cells[cell + HIGHEST_PIXELS]) return cells[cell + HIGHEST];
    return pixels & cells[cell + COVERED_PIXELS] ? cells[cell + OTHERS] : 0;
  }

  /** Lays the item in hand down at a level. */
  lay(level: number): void {
    const cells = this.#cells;
    const held = this.#held;
    for (let i = 0; i < this.#heldLength; i += 2) {
      const cell = held[i];
      const pixels = held[i + 1];
      const highest = cells[cell + HIGHEST];
      cells[cell + COVERED_PIXELS] |= pixels;
      if (level === highest) {
        cells[cell + HIGHEST_PIXELS] |= pixels;
        continue;
      }
      cells[cell + OTHERS] = Math.max(cells[cell + OTHERS], Math.min(level, highest));
      if (level < highest) continue;
      cells[cell + HIGHEST] = level;
      cells[cell + HIGHEST_PIXELS] = pixels;
    }
  }
}

/** A counting sort, which keeps the order within each level. Levels count from 1. */
function groupByLevel(levelOf: Uint32Array, count: number): Uint32Array[] {
  const starts = new Uint32Array(count + 1);
  for (let item = 0; item < levelOf.length; item++) starts[levelOf[item] - 1]++;
  for (let group = 1; group <= count; group++) starts[group] += starts[group - 1];
  const sorted = new Uint32Array(levelOf.length);
  for (let item = levelOf.length - 1; item >= 0; item--) sorted[--starts[levelOf[item] - 1]] = item;
  return Array.from({ length: count }, (_, group) => sorted.subarray(starts[group], starts[group + 1]));
}

/**
 * Groups items so that drawing level by level, with one copy of the target before each, equals drawing them one by one
 * with a copy each. Items that share no pixel at all make one level. Time is linear in the items and their area.
 *
 * @param bounds x, y, width and height of each item, in drawing order.
 * @param clip The whole pixels that can be drawn to.
 * @param reads Whether each item reads the copy; by default all do. One that does not may join the level beneath it.
 */
export function scheduleLevels(
  bounds: ArrayLike<number>,
  clip: Rect,
  reads?: ArrayLike<number | boolean>,
  spans?: Spans,
): Level[] {
  const rows = new Float64Array(spans ? 2 * clip[3] : 0);
  const edges = pixelEdges(bounds, clip);
  const levelOf = new Uint32Array(bounds.length / 4);
  const stack = new Stack(enclose(edges));
  let count = 0;
  for (let item = 0; item < levelOf.length; item++) {
    let level = 1;
    if (coversPixels(edges, 4 * item)) {
      const isNarrowed = spans?.(item, edges[4 * item + 1], edges[4 * item + 3], rows);
      const beneath = isNarrowed ? stack.holdSpans(edges, 4 * item, rows) : stack.hold(edges, 4 * item);
      level = !reads || reads[item] ? beneath + 1 : Math.max(beneath, 1);
      stack.lay(level);
    }
    levelOf[item] = level;
    count = Math.max(count, level);
  }
  return groupByLevel(levelOf, count).map((items) => ({ items, region: enclose(edges, items, reads) }));
}
