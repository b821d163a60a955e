// Does the work of Pixi's vertex shader on the CPU, since the order of drawing depends on where each shape lands.
import { Matrix } from "pixi.js";
import { unfoldedRuns, type Triangle } from "./folds.ts";
import { hardwareFactors } from "./hardware.ts";
import type { Shape } from "./shapes.ts";
import type { Surface } from "./surface.ts";

/** Position in clip space, texture coordinates, and premultiplied colour. */
export const VERTEX_FLOATS = 8;

/** How far a rasteriser may move a vertex, in pixels, and a little more. */
const SNAP = 1 / 20;

/** Where shapes are, and the premultiplied colour that tints them all. */
export interface Space {
  readonly toClip: Matrix;
  readonly tint: ArrayLike<number>;
}

/** Vertices that can be drawn against one copy of the target. */
export interface Piece {
  readonly shape: Shape;
  readonly mode: string;
  /** False where the hardware blends it. */
  readonly readsBackdrop: boolean;
  readonly start: number;
  readonly end: number;
}

const matrix = new Matrix();

const roundToPixel = (clip: number, size: number): number =>
  (Math.floor(Math.fround((clip * 0.5 + 0.5) * size) + 0.5) / size) * 2 - 1;

export class Pieces {
  readonly list: Piece[] = [];
  /** x, y, width and height of each piece, in the target's pixels. */
  readonly bounds: number[] = [];
  #vertices = new Float32Array(0);
  #count = 0;

  get vertexCount(): number {
    return this.#count;
  }

  clear(): void {
    this.list.length = this.bounds.length = this.#count = 0;
  }

  add(shape: Shape, mode: string, space: Space, surface: Surface): void {
    const first = this.#count;
    this.#addVertices(shape, space, surface);
    const runs = (): number[] => unfoldedRuns(this.#triangles(first, surface));
    // Hardware blends each triangle in turn, but a stroke that crosses itself must blend once.
    const readsBackdrop = !hardwareFactors(mode, surface) || (!!shape.isGraphics && runs().length > 1);
    const ends = shape.mayFold && readsBackdrop ? runs().map((end) => first + 3 * end) : [this.#count];
    ends.forEach((end, run) =>
      this.#addPiece({ shape, mode, readsBackdrop, start: run ? ends[run - 1] : first, end }, surface),
    );
  }

  verticesOf({ start, end }: Piece): Float32Array {
    return this.#vertices.subarray(start * VERTEX_FLOATS, end * VERTEX_FLOATS);
  }

  #reserve(count: number): Float32Array {
    const floats = (this.#count + count) * VERTEX_FLOATS;
    if (floats > this.#vertices.length) {
      const larger = new Float32Array(2 * floats);
      larger.set(this.#vertices);
      this.#vertices = larger;
    }
    return this.#vertices;
  }

  #addVertices(shape: Shape, { toClip, tint }: Space, { width, height }: Surface): void {
    const { positions, uvs, indices, color, roundPixels } = shape;
    const { a, b, c, d, tx, ty } = matrix.appendFrom(shape.transform, toClip);
    const alpha = (color >>> 24) / 255;
    const vertices = this.#reserve(indices.length);
    for (let i = 0; i < indices.length; i++) {
      const from = 2 * indices[i];
      const to = VERTEX_FLOATS * this.#count++;
      const x = a * positions[from] + c * positions[from + 1] + tx;
      const y = b * positions[from] + d * positions[from + 1] + ty;
      vertices[to] = roundPixels ? roundToPixel(x, width) : x;
      vertices[to + 1] = roundPixels ? roundToPixel(y, height) : y;
      vertices[to + 2] = uvs[from];
      vertices[to + 3] = uvs[from + 1];
      for (let channel = 0; channel < 3; channel++) {
        vertices[to + 4 + channel] = (((color >>> (8 * channel)) & 255) / 255) * alpha * tint[channel];
      }
      vertices[to + 7] = alpha * tint[3];
    }
  }

  #x(vertex: number, { toPixels }: Surface): number {
    return this.#vertices[vertex * VERTEX_FLOATS] * toPixels.a + toPixels.tx;
  }

  #y(vertex: number, { toPixels }: Surface): number {
    return this.#vertices[vertex * VERTEX_FLOATS + 1] * toPixels.d + toPixels.ty;
  }

  #triangles(first: number, surface: Surface): Triangle[] {
    const triangles: Triangle[] = [];
    for (let start = first; start < this.#count; start += 3) {
      const corners = [];
      for (let at = start; at < start + 3; at++) corners.push(this.#x(at, surface), this.#y(at, surface));
      triangles.push(corners);
    }
    return triangles;
  }

  /** Leaves out a piece that covers no pixel. */
  #addPiece(piece: Piece, surface: Surface): void {
    let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let vertex = piece.start; vertex < piece.end; vertex++) {
      const x = this.#x(vertex, surface);
      const y = this.#y(vertex, surface);
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
    }
    // A triangle takes a pixel only if it reaches a sample, so that sprites that only touch do not overlap.
    const inset = piece.shape.topology === "triangle-list" ? (surface.multisampled ? 1 / 16 : 1 / 2) - SNAP : -1;
    const [clipX, clipY, clipWidth, clipHeight] = surface.viewport;
    const left = Math.max(Math.floor(minX + inset), clipX);
    const top = Math.max(Math.floor(minY + inset), clipY);
    const right = Math.min(Math.ceil(maxX - inset), clipX + clipWidth);
    const bottom = Math.min(Math.ceil(maxY - inset), clipY + clipHeight);
    if (left >= right || top >= bottom) return;
    this.list.push(piece);
    this.bounds.push(left, top, right - left, bottom - top);
  }
}
