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

/** A cell is 8 by 4 pixels, so that one bit for each fits in a word. */
const CELL_WIDTH = 8;
const CELL_HEIGHT = 4;
const FIRST_COLUMN = 0x01010101;

/** Left, top, right and bottom of each item, in whole pixels inside `clip`. What is not a number covers all of it. */
function pixelEdges(bounds: ArrayLike<number>, [clipX, clipY, clipWidth, clipHeight]: Rect): Int32Array {
  const edges = new Int32Array(bounds.length);
  const cut = (at: number, low: number, high: number): void => {
    const start = bounds[at];
    const end = start + bounds[at + 2];
    edges[at] = Number.isNaN(end) ? low : Math.min(Math.max(Math.floor(Math.min(start, end)), low), high);
    edges[at + 2] = Number.isNaN(end) ? high : Math.min(Math.max(Math.ceil(Math.max(start, end)), low), high);
  };
  for (let at = 0; at < edges.length; at += 4) {
    cut(at, clipX, clipX + clipWidth);
    cut(at + 1, clipY, clipY + clipHeight);
  }
  return edges;
}

const coversPixels = (edges: Int32Array, item: number): boolean =>
  edges[4 * item] < edges[4 * item + 2] && edges[4 * item + 1] < edges[4 * item + 3];

function enclose(edges: Int32Array, items: Iterable<number>): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const item of items) {
    if (!coversPixels(edges, item)) continue;
    left = Math.min(left, edges[4 * item]);
    top = Math.min(top, edges[4 * item + 1]);
    right = Math.max(right, edges[4 * item + 2]);
    bottom = Math.max(bottom, edges[4 * item + 3]);
  }
  return left < right ? [left, top, right - left, bottom - top] : [0, 0, 0, 0];
}

/** The whole pixels inside `clip` that one box round all the `bounds` takes. */
export function encloseBoxes(bounds: ArrayLike<number>, clip: Rect): Rect {
  return enclose(pixelEdges(bounds, clip), new Uint8Array(bounds.length / 4).keys());
}

/**
 * How high the items so far are stacked. Each cell knows its highest level, which of its pixels reach that, and a
 * ceiling for the other covered ones. So the answer is never too low, and is 0 wherever nothing lies.
 */
class Stack {
  readonly #area: Rect;
  readonly #columns: number;
  readonly #highest: Uint32Array;
  readonly #highestPixels: Int32Array;
  readonly #others: Uint32Array;
  readonly #coveredPixels: Int32Array;
  /** The cells under the item in hand, and its pixels in each. */
  readonly #cells: number[] = [];
  readonly #pixels: number[] = [];
  #touched = 0;

  constructor(area: Rect) {
    this.#area = area;
    this.#columns = Math.ceil(area[2] / CELL_WIDTH);
    const cells = this.#columns * Math.ceil(area[3] / CELL_HEIGHT);
    this.#highest = new Uint32Array(cells);
    this.#highestPixels = new Int32Array(cells);
    this.#others = new Uint32Array(cells);
    this.#coveredPixels = new Int32Array(cells);
  }

  /** Takes an item in hand, and gives the highest level beneath it. */
  hold(edges: Int32Array, item: number): number {
    const left = edges[4 * item] - this.#area[0];
    const top = edges[4 * item + 1] - this.#area[1];
    const right = edges[4 * item + 2] - this.#area[0];
    const bottom = edges[4 * item + 3] - this.#area[1];
    let beneath = 0;
    this.#touched = 0;
    for (let y = top - (top % CELL_HEIGHT); y < bottom; y += CELL_HEIGHT) {
      const rows = bitRange(CELL_WIDTH * Math.max(top - y, 0), CELL_WIDTH * Math.min(bottom - y, CELL_HEIGHT));
      for (let x = left - (left % CELL_WIDTH); x < right; x += CELL_WIDTH) {
        const columns = bitRange(Math.max(left - x, 0), Math.min(right - x, CELL_WIDTH));
        const pixels = rows & Math.imul(columns, FIRST_COLUMN);
        const cell = (y / CELL_HEIGHT) * this.#columns + x / CELL_WIDTH;
        if (pixels & this.#highestPixels[cell]) beneath = Math.max(beneath, this.#highest[cell]);
        else if (pixels & this.#coveredPixels[cell]) beneath = Math.max(beneath, this.#others[cell]);
        this.#cells[this.#touched] = cell;
        this.#pixels[this.#touched++] = pixels;
      }
    }
    return beneath;
  }

  /** Lays the item in hand down at a level. */
  lay(level: number): void {
    for (let i = 0; i < this.#touched; i++) {
      const cell = this.#cells[i];
      const highest = this.#highest[cell];
      this.#coveredPixels[cell] |= this.#pixels[i];
      if (level === highest) {
        this.#highestPixels[cell] |= this.#pixels[i];
        continue;
      }
      this.#others[cell] = Math.max(this.#others[cell], Math.min(level, highest));
      if (level < highest) continue;
      this.#highest[cell] = level;
      this.#highestPixels[cell] = this.#pixels[i];
    }
  }
}

/** Bits `from` up to but not including `to`. */
function bitRange(from: number, to: number): number {
  return (-1 << from) & (-1 >>> (32 - to));
}

/** A counting sort, which keeps the order within each level. Levels count from 1. */
function groupByLevel(levelOf: Uint32Array): Uint32Array[] {
  const sizes: number[] = [];
  for (const level of levelOf) sizes[level - 1] = (sizes[level - 1] ?? 0) + 1;
  const groups = sizes.map((size) => new Uint32Array(size));
  for (let item = levelOf.length - 1; item >= 0; item--) {
    const group = levelOf[item] - 1;
    groups[group][--sizes[group]] = item;
  }
  return groups;
}

/**
 * Groups items so that drawing level by level, with one copy of the target before each, equals drawing them one by one
 * with a copy each. Items that share no pixel at all make one level. Time is linear in the items and their area.
 *
 * @param bounds x, y, width and height of each item, in drawing order.
 * @param clip The whole pixels that can be drawn to.
 * @param reads Whether each item reads the copy; by default all do. One that does not may join the level beneath it.
 */
export function scheduleLevels(bounds: ArrayLike<number>, clip: Rect, reads?: ArrayLike<number | boolean>): Level[] {
  const edges = pixelEdges(bounds, clip);
  const levelOf = new Uint32Array(bounds.length / 4).fill(1);
  const stack = new Stack(enclose(edges, levelOf.keys()));
  for (let item = 0; item < levelOf.length; item++) {
    if (!coversPixels(edges, item)) continue;
    const beneath = stack.hold(edges, item);
    levelOf[item] = !reads || reads[item] ? beneath + 1 : Math.max(beneath, 1);
    stack.lay(levelOf[item]);
  }
  return groupByLevel(levelOf).map((items) => ({
    items,
    region: enclose(edges, reads ? items.filter((item) => reads[item]) : items),
  }));
}
