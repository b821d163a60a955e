// OpenGL's ten modes, and the indices that break runs of vertices into single points, lines and triangles.
import {
  cornerCount,
  HUB,
  patternsFor,
  primitivesInRun,
  shapes,
  type IndexArray,
  type Topology,
} from "../../draw/primitives.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum } from "../api/errors.ts";

/** In the order of their enums. */
// prettier-ignore
export const topologies: readonly Topology[] = [
  "point-list", "line-list", "line-loop", "line-strip", "triangle-list", "triangle-strip", "triangle-fan",
  "quad-list", "quad-strip", "polygon",
];

/** Of a point, a line or a triangle. */
export type Corners = 1 | 2 | 3;

export const cornersOf: readonly Corners[] = topologies.map(cornerCount);
export const listModeOf = [0, GL.POINTS, GL.LINES, GL.TRIANGLES];

export const checkMode = (mode: number): number =>
  mode <= GL.POLYGON ? mode : invalidEnum(mode, "a kind of primitive");

const shapeOf = topologies.map((topology) => shapes[topology]);

/** Whether its primitives share no vertices, so that two runs of it make one. */
export const isSeparate: readonly boolean[] = shapeOf.map(({ needs, step }) => needs === step);

/** Stretches of vertices, each with a mode, as `glBegin` and `glEnd` give them. All have the same `Corners`. */
export class Runs {
  length = 0;
  readonly modes: number[] = [];
  readonly starts: number[] = [];
  readonly counts: number[] = [];

  /** Leaves out the vertices that complete no primitive, and gives how many are left. */
  add(mode: number, start: number, count: number): number {
    const { needs, step } = shapeOf[mode];
    if (count < needs) return 0;
    count -= (count - needs) % step;
    const last = this.length - 1;
    if (last >= 0 && isSeparate[mode] && this.modes[last] === mode && this.starts[last] + this.counts[last] === start) {
      this.counts[last] += count;
    } else {
      this.modes[last + 1] = mode;
      this.starts[last + 1] = start;
      this.counts[this.length++] = count;
    }
    return count;
  }
}

/** For each mode, the corners of two primitives in a row, since a strip's winding alternates. */
export type Patterns = readonly (readonly (readonly number[])[])[];

/**
 * A quad is cut from its second corner to its fourth, as Mesa's drivers cut it. llvmpipe alone takes the other diagonal,
 * and only for smooth quads that are in no list, have no indices and need no clipping.
 */
export const provokingLast: Patterns = shapeOf.map(({ last }) => last);

const reordered: Patterns[] = [];

/** For a pipeline that may have an `indexOrder`. */
export function patternsOf(indexOrder: readonly number[] | undefined): Patterns {
  if (!indexOrder) return provokingLast;
  return (reordered[indexOrder.length] ??= shapeOf.map((shape) => patternsFor(shape, "wgsl", indexOrder)));
}

export function indexCount({ length, modes, counts }: Runs): number {
  let total = 0;
  for (let i = 0; i < length; i++)
    total += primitivesInRun(topologies[modes[i]], counts[i]) * shapeOf[modes[i]].last[0].length;
  return total;
}

/** Writes `indexCount` indices from `at`. The runs count in `elements` if there are some, and `base` is added to each. */
export function writeIndices(
  out: Uint32Array,
  at: number,
  runs: Runs,
  patterns: Patterns,
  elements: IndexArray | undefined,
  base: number,
): void {
  for (let run = 0; run < runs.length; run++) {
    const mode = runs.modes[run];
    const start = runs.starts[run];
    const count = runs.counts[run];
    const { step } = shapeOf[mode];
    const primitives = primitivesInRun(topologies[mode], count);
    const forms = patterns[mode];
    if (elements && patterns === provokingLast && listModeOf[step] === mode) {
      for (let i = start; i < start + count; i++) out[at++] = elements[i] + base;
      continue;
    }
    for (let primitive = 0; primitive < primitives; primitive++) {
      const pattern = forms[primitive & (forms.length - 1)];
      for (let i = 0; i < pattern.length; i++) {
        const corner = primitive * step + pattern[i];
        // Only the last line of a loop passes the end of its run.
        const position = pattern[i] === HUB || corner === count ? start : start + corner;
        out[at++] = (elements ? elements[position] : position) + base;
      }
    }
  }
}
