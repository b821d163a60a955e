import { intersect, type Rect } from "../../../draw/overlap/hints.ts";
import { TILE_PIXELS, TILE_SIDE } from "./list-shaders.ts";

export const tilesAcross = (region: Rect): number => Math.ceil(region[2] / TILE_SIDE);
export const tileCount = (region: Rect): number => tilesAcross(region) * Math.ceil(region[3] / TILE_SIDE);

/** Where a chunk's lists go in the pool. */
export interface Allotment {
  /** The tiles that have any fragment lie in this. */
  readonly region: Rect;
  /** For each tile of the region, how many layers the tiles before it hold. */
  readonly starts: Uint32Array;
  readonly nodes: number;
  /** The length of the longest list. */
  readonly layers: number;
}

function occupiedTiles(longest: Uint32Array, across: number): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (let tile = 0; tile < longest.length; tile++) {
    if (longest[tile] === 0) continue;
    left = Math.min(left, tile % across);
    right = Math.max(right, (tile % across) + 1);
    bottom = Math.floor(tile / across) + 1;
    top = Math.min(top, bottom - 1);
  }
  return right > 0 ? [left, top, right - left, bottom - top] : [0, 0, 0, 0];
}

/** `longest` has the length of the longest list in each tile of `reach`. */
export function allot(longest: Uint32Array, reach: Rect): Allotment {
  const across = tilesAcross(reach);
  const [left, top, width, height] = occupiedTiles(longest, across);
  const starts = new Uint32Array(width * height);
  let [total, layers] = [0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const length = longest[(top + y) * across + left + x];
      starts[y * width + x] = total;
      total += length;
      layers = Math.max(layers, length);
    }
  }
  const tiles: Rect = [reach[0] + left * TILE_SIDE, reach[1] + top * TILE_SIDE, width * TILE_SIDE, height * TILE_SIDE];
  return { region: intersect(tiles, reach), starts, nodes: total * TILE_PIXELS, layers };
}
