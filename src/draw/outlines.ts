// Lists the lines or triangles of a draw whose shader expands them. Marks in the indices keep what a plain list would
// lose: which edges lie inside a polygon, and where a stipple pattern runs on.

import { indexMarks, LONGEST_STIPPLE_RUN } from "../state/raster.ts";
import { assemble, cornerCount, listSize, type VertexRange } from "./primitives.ts";

const RESTART = 2 ** 32 - 1;

/** The same draw with each index replaced by its own place, so that a vertex that comes twice can be told apart. */
function byPlace(range: VertexRange): VertexRange {
  const { indices } = range;
  if (!indices) return range;
  const restart = 2 ** (8 * indices.BYTES_PER_ELEMENT) - 1;
  const places = new Uint32Array(indices.length);
  for (let i = 0; i < places.length; i++) places[i] = indices[i] === restart ? RESTART : i;
  return { ...range, indices: places };
}

/** Marks the edge that two triangles share, if they do. Gives whether it found one. */
function markSharedEdge(places: Uint32Array, list: Uint32Array, second: number): boolean {
  const first = second - 3;
  for (let a = 0; a < 3; a++) {
    for (let b = 0; b < 3; b++) {
      if (places[first + a] !== places[second + ((b + 1) % 3)] || places[first + ((a + 1) % 3)] !== places[second + b])
        continue;
      list[first + a] |= indexMarks.innerEdge;
      list[second + b] |= indexMarks.innerEdge;
      return true;
    }
  }
  return false;
}

/** Each primitive has its provoking vertex where the shader's own language has it. */
export function assembleMarked(range: VertexRange, provokingVertex: "first" | "last"): Uint32Array {
  const { topology } = range;
  const language = provokingVertex === "first" ? "wgsl" : "glsl";
  const list = assemble(range, language);
  const isStrip = topology === "line-strip" || topology === "line-loop";
  if (!isStrip && topology !== "polygon" && listSize(topology) === 1) return list;

  const places = range.indices ? assemble(byPlace(range), language) : list.slice();
  const corners = cornerCount(topology);
  for (let at = corners, runLength = 1; at < list.length; at += corners, runLength++) {
    const mayJoin = topology === "polygon" || (at / corners) % 2 === 1;
    const joins = isStrip ? places[at] === places[at - 1] : mayJoin && markSharedEdge(places, list, at);
    if (joins && runLength < LONGEST_STIPPLE_RUN) list[at] |= indexMarks.runsOn;
    else runLength = 0;
  }
  return list;
}
