// Evaluators (OpenGL 2.1, section 5.1): Bézier curves and patches, computed on the CPU. A curve is a patch of order 1 in v.
import { listed, staged, unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, invalidValue, numbered, oneOf, raise } from "../api/errors.ts";
import { forms } from "../api/forms.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { MAX_DRAW_COUNT, MAX_EVAL_ORDER } from "../limits.ts";
import { writeAnswer } from "../state/table.ts";
import { MAP_COUNT } from "../state/tables.ts";
import { makeCall, ofNumbers } from "./attributes.ts";
import { Slot } from "./slots.ts";

/** In the order of their enums: what each map gives, and its first control point. */
const kinds: readonly (readonly [slot: number, initial: number[]])[] = [
  [Slot.color, [1, 1, 1, 1]],
  [Slot.index, [1]],
  [Slot.normal, [0, 0, 1]],
  ...[1, 2, 3, 4].map((size) => [Slot.texCoord, [0, 0, 0, 1].slice(0, size)] as const),
  [Slot.position, [0, 0, 0]],
  [Slot.position, [0, 0, 0, 1]],
];
const VERTEX_3 = 7;
const VERTEX_4 = 8;

interface Patch {
  /** In u and in v. */
  readonly orders: readonly number[];
  readonly domain: readonly number[];
  readonly size: number;
  /** v changes fastest. */
  readonly points: Float32Array;
  /** The last two that were used, since a strip goes back and forth between two. */
  rows?: Row[];
}

class Maps {
  /** For curves, then for surfaces. */
  readonly patches = [0, 1].map(() =>
    kinds.map(([, initial]): Patch => ({
      orders: [1, 1],
      domain: [0, 1, 0, 1],
      size: initial.length,
      points: new Float32Array(initial),
    })),
  );
}

/** The Bernstein polynomials of one order at one place, and their derivatives. */
class Basis {
  readonly weights = new Float64Array(MAX_EVAL_ORDER);
  readonly slopes = new Float64Array(MAX_EVAL_ORDER);

  compute(order: number, t: number): void {
    const { weights, slopes } = this;
    weights[0] = 1;
    slopes[0] = 0;
    for (let degree = 1; degree < order; degree++) {
      weights[degree] = 0;
      for (let i = degree; i >= 0; i--) {
        const before = i > 0 ? weights[i - 1] : 0;
        slopes[i] = degree * (before - weights[i]);
        weights[i] = (1 - t) * weights[i] + t * before;
      }
    }
  }
}

const basis = new Basis();
const [value, byU, byV] = [new Float64Array(4), new Float64Array(4), new Float64Array(4)];

/** A patch at one v: the control points of a curve in u, and their derivatives in v. */
class Row {
  v = NaN;
  readonly points: Float64Array;
  readonly slopes: Float64Array;

  constructor(length: number) {
    this.points = new Float64Array(length);
    this.slopes = new Float64Array(length);
  }

  moveTo({ orders, domain, size, points }: Patch, v: number): void {
    this.v = v;
    basis.compute(orders[1], (v - domain[2]) / (domain[3] - domain[2]));
    for (let i = 0; i < this.points.length; i++) {
      this.points[i] = this.slopes[i] = 0;
      for (let j = 0, at = (i - (i % size)) * orders[1] + (i % size); j < orders[1]; j++, at += size) {
        this.points[i] += basis.weights[j] * points[at];
        this.slopes[i] += basis.slopes[j] * points[at];
      }
    }
  }
}

/** Fills `value`, and its derivatives `byU` and `byV`. */
function evaluate(patch: Patch, u: number, v: number): void {
  const { orders, domain, size } = patch;
  const rows = (patch.rows ??= [new Row(orders[0] * size), new Row(orders[0] * size)]);
  if (rows[0].v !== v) rows.reverse();
  if (rows[0].v !== v) rows[0].moveTo(patch, v);
  const { points, slopes } = rows[0];
  basis.compute(orders[0], (u - domain[0]) / (domain[1] - domain[0]));
  const { weights } = basis;
  for (let lane = 0; lane < 4; lane++) {
    let sum = lane === 3 && size < 4 ? 1 : 0;
    let slopeU = 0;
    let slopeV = 0;
    for (let i = 0, at = lane; i < orders[0] && lane < size; i++, at += size) {
      sum += weights[i] * points[at];
      slopeU += basis.slopes[i] * points[at];
      slopeV += weights[i] * slopes[at];
    }
    value[lane] = sum;
    byU[lane] = slopeU;
    byV[lane] = slopeV;
  }
}

function setAutomaticNormal(gl: Context): void {
  for (let lane = 0; lane < 3; lane++) {
    byU[lane] = byU[lane] * value[3] - byU[3] * value[lane];
    byV[lane] = byV[lane] * value[3] - byV[3] * value[lane];
  }
  const x = byU[1] * byV[2] - byU[2] * byV[1];
  const y = byU[2] * byV[0] - byU[0] * byV[2];
  const z = byU[0] * byV[1] - byU[1] * byV[0];
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  makeCall(gl, Slot.normal, x / length, y / length, z / length, 1);
}

const kept = new Float32Array(4 * (Slot.texCoord + 1));

/** Evaluated attributes do not become the current values. */
const keepingCurrent =
  (run: (gl: Context, a: number, b: number, c: number, d: number, e: number) => void) =>
  (gl: Context, a: number, b: number, c = 0, d = 0, e = 0): void => {
    for (let i = 0; i < kept.length; i++) kept[i] = gl.current[i];
    run(gl, a, b, c, d, e);
    gl.current.set(kept);
  };

/** Gives a vertex. Of several maps for one attribute, the largest counts. */
function evaluateVertex(gl: Context, dimension: number, u: number, v: number): void {
  const switches = gl.state.maps[dimension];
  const patches = gl.part(Maps).patches[dimension];
  const position = switches[VERTEX_4].enabled ? VERTEX_4 : VERTEX_3;
  if (!switches[position].enabled) return;
  for (let kind = 0; kind < VERTEX_3; kind++) {
    if (!switches[kind].enabled) continue;
    evaluate(patches[kind], u, v);
    makeCall(gl, kinds[kind][0], value[0], value[1], value[2], value[3]);
  }
  evaluate(patches[position], u, v);
  if (dimension === 1 && gl.state.evaluation.autoNormal) setAutomaticNormal(gl);
  gl.immediate.vertex(value[0], value[1], value[2], value[3]);
}

const evalCoord = keepingCurrent(evaluateVertex);

const onGrid = (i: number, segments: number, from: number, to: number): number =>
  i === segments ? to : from + (i * (to - from)) / segments;

function evalPoint1(gl: Context, i: number): void {
  const { grid1Segments, grid1Domain } = gl.state.evaluation;
  evaluateVertex(gl, 0, onGrid(i, grid1Segments, grid1Domain[0], grid1Domain[1]), 0);
}

function evalPoint2(gl: Context, i: number, j: number): void {
  const { grid2Segments: segments, grid2Domain: domain } = gl.state.evaluation;
  evaluateVertex(gl, 1, onGrid(i, segments[0], domain[0], domain[1]), onGrid(j, segments[1], domain[2], domain[3]));
}

/** One block, with a call of `each` for every number from `first` to `last`. */
function block(gl: Context, mode: number, first: number, last: number, each: (i: number) => void): void {
  gl.immediate.begin(mode);
  for (let i = first; i <= last; i++) each(i);
  gl.immediate.end();
}

function checkMeshSize(width: number, height = 0): void {
  if ((Math.max(width, 0) + 1) * (Math.max(height, 0) + 1) > MAX_DRAW_COUNT)
    raise(GL.OUT_OF_MEMORY, `A mesh has at most ${MAX_DRAW_COUNT} points.`);
}

function evalMesh1(gl: Context, mode: number, first: number, last: number): void {
  oneOf(mode, [GL.POINT, GL.LINE], "a way to draw a curve");
  checkMeshSize(last - first);
  block(gl, mode === GL.POINT ? GL.POINTS : GL.LINE_STRIP, first, last, (i) => evalPoint1(gl, i));
}

function evalMesh2(gl: Context, mode: number, i1: number, i2: number, j1: number, j2: number): void {
  oneOf(mode, [GL.POINT, GL.LINE, GL.FILL], "a way to draw a surface");
  checkMeshSize(i2 - i1, j2 - j1);
  if (mode === GL.FILL) {
    // The specification has quad strips here. Mesa's triangle strips cut each quad along the other diagonal.
    for (let j = j1; j < j2; j++)
      block(gl, GL.TRIANGLE_STRIP, 2 * i1, 2 * i2 + 1, (k) => evalPoint2(gl, k >> 1, j + (k & 1)));
    return;
  }
  for (let j = j1; j <= j2; j++)
    block(gl, mode === GL.POINT ? GL.POINTS : GL.LINE_STRIP, i1, i2, (i) => evalPoint2(gl, i, j));
  if (mode === GL.LINE) for (let i = i1; i <= i2; i++) block(gl, GL.LINE_STRIP, j1, j2, (j) => evalPoint2(gl, i, j));
}

const firstTargets = [GL.MAP1_COLOR_4, GL.MAP2_COLOR_4];

type Axis = readonly [from: number, to: number, stride: number, order: number];

function defineMap(gl: Context, dimension: 0 | 1, target: number, axes: readonly Axis[], pointer: Pointer): () => void {
  const kind = numbered(target, firstTargets[dimension], MAP_COUNT, "a map");
  const size = kinds[kind][1].length;
  for (const [from, to, stride, order] of axes) {
    if (from === to) invalidValue("The domain is empty.");
    if (order < 1 || order > MAX_EVAL_ORDER) invalidValue(`The order must be from 1 to ${MAX_EVAL_ORDER}.`);
    if (stride < size) invalidValue("The stride is less than a control point.");
  }
  const [[u1, u2, uStride, uOrder], [v1, v2, vStride, vOrder] = [0, 1, 0, 1]] = axes;
  const given = pointer.read((uOrder - 1) * uStride + (vOrder - 1) * vStride + size);
  const points = new Float32Array(uOrder * vOrder * size).map((_, at) => {
    const point = Math.floor(at / size);
    return given[Math.floor(point / vOrder) * uStride + (point % vOrder) * vStride + (at % size)];
  });
  const patch = { orders: [uOrder, vOrder], domain: [u1, u2, v1, v2], size, points };
  return () => {
    if (gl.state.activeUnit !== 0) invalidOperation("The active texture unit must be the first.");
    gl.part(Maps).patches[dimension][kind] = patch;
  };
}

const getMap = unlisted((gl, target: number, query: number, out: Pointer) => {
  const dimension = Number(target >= GL.MAP2_COLOR_4);
  const { orders, domain, points } =
    gl.part(Maps).patches[dimension][numbered(target, firstTargets[dimension], MAP_COUNT, "a map")];
  const answers: Record<number, ArrayLike<number>> = {
    [GL.COEFF]: points,
    [GL.ORDER]: orders.slice(0, dimension + 1),
    [GL.DOMAIN]: domain.slice(0, 2 * dimension + 2),
  };
  writeAnswer(out, answers[query] ?? invalidEnum(query, "a property of a map"));
});

const segmentCount = (count: number): number => (count > 0 ? count : invalidValue("A grid needs a segment."));

const same = (command: Command) => (): Command => command;

export const evaluatorFeature: Feature = {
  commands: {
    ...forms(
      "map1",
      same(
        staged((gl, target: number, ...rest: [...Axis, Pointer]) =>
          defineMap(gl, 0, target, [rest.slice(0, 4) as unknown as Axis], rest[4]),
        ),
      ),
    ),
    ...forms(
      "map2",
      same(
        staged((gl, target: number, ...rest: [...Axis, ...Axis, Pointer]) =>
          defineMap(gl, 1, target, [rest.slice(0, 4), rest.slice(4, 8)] as unknown as Axis[], rest[8]),
        ),
      ),
    ),
    ...forms(
      "mapGrid1",
      same(
        listed(({ state: { evaluation } }, count: number, from: number, to: number) => {
          evaluation.grid1Segments = segmentCount(count);
          evaluation.grid1Domain.set([from, to]);
        }),
      ),
    ),
    ...forms(
      "mapGrid2",
      same(
        listed(
          (
            { state: { evaluation } },
            uCount: number,
            u1: number,
            u2: number,
            vCount: number,
            v1: number,
            v2: number,
          ) => {
            evaluation.grid2Segments.set([segmentCount(uCount), segmentCount(vCount)]);
            evaluation.grid2Domain.set([u1, u2, v1, v2]);
          },
        ),
      ),
    ),
    ...forms("evalCoord#", (form) => ofNumbers((gl, at) => evalCoord(gl, form.size - 1, at[0], at[1]), true)(form)),
    ...forms("getMap", same(getMap)),
    evalPoint1: listed(keepingCurrent(evalPoint1), { inPrimitive: true }),
    evalPoint2: listed(keepingCurrent(evalPoint2), { inPrimitive: true }),
    evalMesh1: listed(keepingCurrent(evalMesh1)),
    evalMesh2: listed(keepingCurrent(evalMesh2)),
  },
};
