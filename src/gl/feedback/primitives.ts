// Takes a batch through the vertex stage, clipping, culling and the polygon mode on the CPU, for selection and feedback.
import * as GL from "../api/enums.ts";
import type { Context } from "../context.ts";
import { isTwoSided } from "../draw/pipeline-state.ts";
import { Shaded } from "../draw/stages.ts";
import type { Batch } from "../vertices/batch.ts";
import { cornersOf, indexCount, isSeparate, provokingLast, Runs, writeIndices } from "../vertices/primitives.ts";
import { Slot } from "../vertices/slots.ts";
import { boundariesOf, clipLine, clipPolygon, isInside, toWindow, type Corner, type Vertex } from "./clipping.ts";

/** Takes one of feedback's tokens for a point, a line or a triangle, and its vertices. */
export type Emit = (token: number, vertices: readonly Vertex[]) => void;

/** Whether the edge from vertex `a` to `b` of a run is a side of its polygon, and not a cut across it. */
function isSide(mode: number, count: number, a: number, b: number): boolean {
  if (mode === GL.QUADS) return (a + 1) % 4 === b % 4;
  if (mode === GL.POLYGON) return (a + 1) % count === b;
  return mode !== GL.QUAD_STRIP || Math.abs(a - b) !== 3;
}

function withColors(vertex: Vertex, source: Vertex, from: number): Vertex {
  const copy = vertex.slice();
  copy.set(source.subarray(from, from + 4), Shaded.color);
  return copy;
}

function emitPolygon(gl: Context, polygon: readonly Corner[], hasTwoSides: boolean, emit: Emit): void {
  const { cull, cullFace, frontFace, mode } = gl.state.polygon;
  const points = polygon.map(({ vertex }) => toWindow(gl.state, vertex));
  const area = points.reduce(
    (sum, [x, y], i) => sum + x * points[(i + 1) % points.length][1] - y * points[(i + 1) % points.length][0],
    0,
  );
  const isFront = area > 0 === (frontFace === GL.CCW);
  if (polygon.length < 3 || (cull && cullFace !== (isFront ? GL.BACK : GL.FRONT))) return;

  const vertices = polygon.map(({ vertex }) =>
    hasTwoSides && !isFront ? withColors(vertex, vertex, Shaded.backColor) : vertex,
  );
  const style = mode[isFront ? 0 : 1];
  polygon.forEach(({ hasEdge }, i) => {
    if (style === GL.FILL && i > 1) emit(GL.POLYGON_TOKEN, [vertices[0], vertices[i - 1], vertices[i]]);
    if (style === GL.LINE && hasEdge)
      emit(i === 0 ? GL.LINE_RESET_TOKEN : GL.LINE_TOKEN, [vertices[i], vertices[(i + 1) % vertices.length]]);
    if (style === GL.POINT && hasEdge) emit(GL.POINT_TOKEN, [vertices[i]]);
  });
}

export function emitPrimitives(
  gl: Context,
  batch: Batch,
  shade: (attributes: Float32Array, shaded: Vertex) => void,
  hasFixedVertexStage: boolean,
  emit: Emit,
): void {
  const attributes = gl.current.slice();
  const flags: boolean[] = [];
  const shaded = Array.from({ length: batch.count }, (_, i) => {
    const vertex = new Float32Array(Shaded.size);
    batch.read(i, attributes);
    shade(attributes, vertex);
    flags.push(attributes[4 * Slot.edgeFlag] !== 0);
    return vertex;
  });
  const boundaries = boundariesOf(gl.state);
  const isFlat = gl.state.lighting.shadeModel === GL.FLAT;
  const flatten = (vertex: Vertex, provoking: Vertex): Vertex => {
    const copy = vertex.slice();
    copy.set(provoking.subarray(Shaded.color, Shaded.fogCoord), Shaded.color);
    return copy;
  };

  for (let run = 0; run < batch.runs.length; run++) {
    const [mode, start, count] = [batch.runs.modes[run], batch.runs.starts[run], batch.runs.counts[run]];
    const one = new Runs();
    one.add(mode, 0, count);
    const indices = new Uint32Array(indexCount(one));
    writeIndices(indices, 0, one, provokingLast, undefined, 0);
    const size = cornersOf[mode];
    const usesFlags = isSeparate[mode] || mode === GL.POLYGON;

    for (let at = 0; at < indices.length; at += size) {
      const numbers = [...indices.subarray(at, at + size)];
      const vertices = numbers.map((i) =>
        isFlat ? flatten(shaded[start + i], shaded[start + numbers[size - 1]]) : shaded[start + i],
      );
      if (size === 1 && isInside(vertices[0], boundaries)) emit(GL.POINT_TOKEN, vertices);
      const line = size === 2 ? clipLine(vertices, boundaries) : [];
      if (line.length > 0) emit(at === 0 || mode === GL.LINES ? GL.LINE_RESET_TOKEN : GL.LINE_TOKEN, line);
      if (size < 3) continue;
      const corners = numbers.map((a, i) => ({
        vertex: vertices[i],
        hasEdge: isSide(mode, count, a, numbers[(i + 1) % 3]) && (!usesFlags || flags[start + a]),
      }));
      emitPolygon(gl, clipPolygon(corners, boundaries), isTwoSided(gl.state, hasFixedVertexStage), emit);
    }
  }
}
