// Lets objects share copies. The renderer draws a sorted list; when it reaches an object with a mode, that one and those
// right after it are put in order of their levels. Only objects that share no pixel change places.
import { Object3D } from "three";
import { scheduleLevels, type Rect } from "../../draw/overlap/levels.ts";
import { has, isPredictable, Projector } from "./bounds.ts";
import { NO_BLENDING, type Blending } from "./hardware.ts";
import { blendOf, hasOwnCallback, type Installed } from "./material.ts";
import { blendingOf, countInstances, piecesOf, splitOf, wholePiece, type Piece } from "./pieces.ts";
import { regionsFor } from "./regions.ts";
import type { Draw, Surface } from "./surface.ts";

export interface Plan {
  readonly blending: Blending;
  readonly inHardware: boolean;
  readonly pieces: readonly Piece[];
}

/** The box of a draw that is one piece, if nothing can move it or draw anything else as its turn comes. */
function settledBox(draw: Draw, surface: Surface): Rect | undefined {
  const { object, material } = draw;
  const blend = material && blendOf(material);
  const isSettled =
    blend &&
    material.forceSinglePass &&
    object.onBeforeRender === Object3D.prototype.onBeforeRender &&
    object.onAfterRender === Object3D.prototype.onAfterRender &&
    !hasOwnCallback(blend, "onBeforeRender") &&
    !has(object, "occlusionTest") &&
    countInstances(draw) === 1 &&
    splitOf(draw, blend) !== "primitives" &&
    isPredictable(draw, blend, surface);
  return isSettled ? new Projector(draw, surface).instance(0) : undefined;
}

const isSameDraw = (a: Draw | undefined, b: Draw): boolean =>
  a?.object === b.object && a.material === b.material && a.group === b.group;

/** One walk of a renderer through one list, to one surface. */
export class Queue {
  readonly #list: Draw[];
  #position = 0;
  /** For each draw from `#position` on that has its level, what to copy before it. The next one is last. */
  #ahead: Rect[][] = [];

  /** With an empty list, each draw makes its own copies. */
  constructor(list: Draw[]) {
    this.#list = list;
  }

  /** Something was drawn that the copies made so far do not hold. */
  interrupt(): void {
    this.#ahead = [];
  }

  plan(draw: Draw, blend: Installed, surface: Surface): Plan {
    const blending = blendingOf(draw, blend, surface);
    if (!isSameDraw(this.#list[this.#position], draw)) this.interrupt();
    if (this.#ahead.length === 0 && !blending) this.#schedule(draw, surface);
    const regions = this.#ahead.pop();
    if (regions) this.#position++;
    const pieces = regions || blending ? [wholePiece(draw, regions ?? [])] : piecesOf(draw, blend, surface);
    return { blending: blending ?? NO_BLENDING, inHardware: !!blending, pieces };
  }

  #schedule(first: Draw, surface: Surface): void {
    const list = this.#list;
    let start = this.#position;
    while (start < list.length && !isSameDraw(list[start], first)) start++;
    if (start === list.length) return;
    this.#position = start;

    const boxes: Rect[] = [];
    for (let box; start + boxes.length < list.length && (box = settledBox(list[start + boxes.length], surface));) {
      boxes.push(box);
    }
    if (boxes.length < 2) return;
    const draws = list.slice(start, start + boxes.length);
    const reads = draws.map((draw) => !blendingOf(draw, blendOf(draw.material)!, surface));
    for (const { items } of scheduleLevels(boxes.flat(), surface.area, reads)) {
      const read = [...items].filter((item) => reads[item]).map((item) => boxes[item]);
      items.forEach((item, at) => {
        list[start++] = draws[item];
        this.#ahead.push(at === 0 ? regionsFor(read, surface.area) : []);
      });
    }
    this.#ahead.reverse();
  }
}
