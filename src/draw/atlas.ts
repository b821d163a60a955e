import {
  packGlyph,
  placeGlyphs,
  unpackGlyph,
  type Glyph,
  type PlacedGlyph,
  type Point,
  type Raster,
} from "./bitmap.ts";
import type { OverlapHint } from "./overlap/hints.ts";

/** The side of a page of the atlas, which is one `r8unorm` texture. */
export const ATLAS_SIZE = 1024;

/** A vertex is `gl_Vertex` and then `bitmapCoordinate`. */
export const GLYPH_VERTEX_FLOATS = 6;

export interface GlyphUpload {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly texels: Uint8Array;
}

/** One draw, of a triangle list, with the whole target as its viewport. */
export interface GlyphBatch {
  /** Grows when a page is full. An earlier page is never used again, and no part of a page is written twice. */
  readonly page: number;
  /** What to write to the page first. */
  readonly uploads: readonly GlyphUpload[];
  readonly vertices: Float32Array;
  readonly hint: OverlapHint;
}

/** A glyph, or a part of a large one, with its place on the target. */
interface Tile extends Omit<GlyphUpload, "texels"> {
  readonly packed: number[];
}

interface StoredTile {
  readonly tile: Tile;
  readonly place: Point;
}

interface OpenBatch {
  readonly page: number;
  readonly uploads: GlyphUpload[];
  readonly vertices: number[];
  readonly bounds: number[];
}

/** Two anticlockwise triangles. */
// prettier-ignore
const quadCorners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];

const hashOf = ({ width, packed }: Tile): number =>
  packed.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), width) >> 2;

const looksAlike = (a: Tile, b: Tile): boolean =>
  a.width === b.width && a.height === b.height && a.packed.every((byte, i) => byte === b.packed[i]);

/** Cuts a glyph into pieces that fit a page. */
function addTiles(tiles: Tile[], { glyph, x, y }: PlacedGlyph): Tile[] {
  for (let up = 0; up < glyph.height; up += ATLAS_SIZE) {
    for (let across = 0; across < glyph.width; across += ATLAS_SIZE) {
      const width = Math.min(glyph.width - across, ATLAS_SIZE);
      const height = Math.min(glyph.height - up, ATLAS_SIZE);
      const rowLength = glyph.rowLength || glyph.width;
      const skipPixels = (glyph.skipPixels ?? 0) + across;
      const skipRows = (glyph.skipRows ?? 0) + up;
      const isWhole = width === glyph.width && height === glyph.height;
      const packed = packGlyph(isWhole ? glyph : { ...glyph, width, height, rowLength, skipPixels, skipRows });
      tiles.push({ x: x + across, y: y + up, width, height, packed });
    }
  }
  return tiles;
}

/** Packs glyphs on shelves, and knows them again by their pixels, so that callers may reuse their arrays. */
export class GlyphAtlas {
  #page = 0;
  readonly #places = new Map<number, StoredTile>();
  #shelf = { x: 0, y: 0, height: 0 };

  /** Forgets every glyph, and starts a new page. */
  clear(): void {
    this.#page++;
    this.#places.clear();
    this.#shelf = { x: 0, y: 0, height: 0 };
  }

  /** Gives the draws for a line of glyphs, which is one unless a page fills, and the raster position after it. */
  layOut(
    glyphs: Glyph | readonly Glyph[],
    raster: Raster,
    [targetWidth, targetHeight]: Point,
    firstRowIsTop: boolean,
  ): { batches: GlyphBatch[]; position: Point } {
    const { placed, position } = placeGlyphs(([] as Glyph[]).concat(glyphs), raster.position);
    const z = 2 * Math.min(Math.max(raster.depth ?? 0, 0), 1) - 1;
    const open: OpenBatch[] = [];
    // Every glyph is read before any is stored, so that a bad one leaves the atlas as it was.
    for (const tile of placed.reduce(addTiles, [])) {
      const { x, y, width, height } = tile;
      const { place, isNew } = this.#store(tile);
      if (open.at(-1)?.page !== this.#page) open.push({ page: this.#page, uploads: [], vertices: [], bounds: [] });
      const { uploads, vertices, bounds } = open[open.length - 1];
      if (isNew) uploads.push({ x: place[0], y: place[1], width, height, texels: unpackGlyph(tile, tile.packed) });
      bounds.push(x, firstRowIsTop ? targetHeight - y - height : y, width, height);
      for (const corner of quadCorners) {
        const right = corner[0];
        const up = corner[1];
        vertices.push((2 * (x + right * width)) / targetWidth - 1, (2 * (y + up * height)) / targetHeight - 1, z, 1);
        vertices.push((place[0] + right * width) / ATLAS_SIZE, (place[1] + up * height) / ATLAS_SIZE);
      }
    }
    const batches = open.map(({ page, uploads, vertices, bounds }) => ({
      page,
      uploads,
      vertices: new Float32Array(vertices),
      hint: { bounds, primitivesPerBox: 2 },
    }));
    return { batches, position };
  }

  #store(tile: Tile): { place: Point; isNew: boolean } {
    const { width, height } = tile;
    const key = hashOf(tile);
    const known = this.#places.get(key);
    if (known && looksAlike(known.tile, tile)) return { place: known.place, isNew: false };

    if (this.#shelf.x + width > ATLAS_SIZE) this.#shelf = { x: 0, y: this.#shelf.y + this.#shelf.height, height: 0 };
    if (this.#shelf.y + height > ATLAS_SIZE) this.clear();
    const place: Point = [this.#shelf.x, this.#shelf.y];
    this.#shelf.x += width;
    this.#shelf.height = Math.max(this.#shelf.height, height);
    this.#places.set(key, { tile, place });
    return { place, isNew: true };
  }
}
