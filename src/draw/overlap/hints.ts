// What a caller may promise about overlap, and the counters that show what it took.

import { failField } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";
import type { Rect } from "./levels.ts";

export type { Rect };

/**
 * What the caller promises about draws that read the destination. Each promise makes them cheaper, and a broken one
 * makes them wrong. Pixels are counted as the API counts its scissor rectangle.
 */
export interface OverlapHint {
  /** The draw touches nothing outside this, so nothing else is copied. */
  readonly region?: Rect;
  /** No two primitives of the draw share a pixel. */
  readonly none?: boolean;
  /** x, y, width and height of a box round each primitive, in drawing order, through all the instances. */
  readonly bounds?: ArrayLike<number>;
  /** How many consecutive primitives share a box, and do not overlap each other: 2 for sprites made of triangles. */
  readonly primitivesPerBox?: number;
}

/** The work done since the counters were last reset. */
export interface Counters<Method extends string> {
  /** Draws given to the API, which may be many for each of the caller's. */
  draws: number;
  /** Stretches of drawing between copies. */
  passes: number;
  copies: number;
  pixelsCopied: number;
  /** Pipelines or programs compiled. */
  pipelines: number;
  /** How many of the caller's draws took each method. */
  readonly methods: Record<Method, number>;
}

export function createCounters<Method extends string>(methods: readonly Method[]): Counters<Method> {
  const perMethod = Object.fromEntries(methods.map((method) => [method, 0])) as Record<Method, number>;
  return { draws: 0, passes: 0, copies: 0, pixelsCopied: 0, pipelines: 0, methods: perMethod };
}

export function resetCounters<Method extends string>(counters: Counters<Method>): void {
  Object.assign(counters, createCounters(Object.keys(counters.methods)));
}

const hintFields = ["region", "none", "bounds", "primitivesPerBox"];

export function checkHint(hint: OverlapHint): void {
  if (typeof hint !== "object") failField("overlap", "", "A hint is an object, such as { none: true }.");
  for (const field of Object.keys(hint)) {
    if (hintFields.includes(field)) continue;
    failField("overlap", field, `A hint has no such field.${didYouMean(field, hintFields)}`);
  }
  const { region, bounds, primitivesPerBox = 1 } = hint;
  if (region && !(region.length === 4 && region.every(Number.isFinite) && region[2] >= 0 && region[3] >= 0)) {
    failField("overlap", "region", "A region is [x, y, width, height], with no negative size.");
  }
  if (bounds && (bounds.length % 4 !== 0 || typeof (bounds[0] ?? 0) !== "number")) {
    failField("overlap", "bounds", "Bounds are one flat list, with x, y, width and height for each box.");
  }
  if (!Number.isInteger(primitivesPerBox) || primitivesPerBox < 1) {
    failField("overlap", "primitivesPerBox", `${primitivesPerBox} is not a whole number above 0.`);
  }
}

/** `primitives` counts the draw's own, in all its instances. A quad is one. */
export function checkBoxCount({ bounds, primitivesPerBox = 1 }: OverlapHint, primitives: number): void {
  if (!bounds || (bounds.length / 4) * primitivesPerBox === primitives) return;
  const given = `${bounds.length / 4} boxes with a primitivesPerBox of ${primitivesPerBox}`;
  failField("overlap", "bounds", `The draw has ${primitives} primitives, but the hint has ${given}.`);
}

/** The whole pixels that both touch. */
export function intersect(a: Rect, b: Rect): Rect {
  const left = Math.floor(Math.max(a[0], b[0]));
  const top = Math.floor(Math.max(a[1], b[1]));
  const right = Math.ceil(Math.min(a[0] + a[2], b[0] + b[2]));
  const bottom = Math.ceil(Math.min(a[1] + a[3], b[1] + b[3]));
  return [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)];
}

export const isEmpty = (rect: Rect): boolean => rect[2] <= 0 || rect[3] <= 0;
