// `glDrawArrays`, `glDrawElements` and their kin. A small draw is copied into the batch, where it joins its neighbours.
// A large one is drawn from its buffers, or from a copy of just the range of the caller's memory that it uses.
import { vertexCall, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidValue, notNegative, raise } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { ArrayFeed } from "../draw/array-feed.ts";
import { MAX_DRAW_COUNT } from "../limits.ts";
import { Mode } from "../mode.ts";
import { stageInUse } from "../shaders/choice.ts";
import { checkOutsideBlock, makeCall } from "./attributes.ts";
import { elementsAt, type Elements } from "./elements.ts";
import { checkMode } from "./primitives.ts";
import { Slot } from "./slots.ts";

/** Copying this many vertices costs about as much as a draw of their own. */
const SMALL_DRAW = 128;

const fetched = new Float64Array(4);

/** Makes the calls that one element stands for, with the position last. */
function arrayElement(gl: Context, index: number): void {
  const { bound } = gl.arrays;
  for (let slot = 0; slot < Slot.material; slot++) bound.feeding(slot)?.reach(index);
  for (let slot = Slot.material - 1; slot >= 0; slot--) {
    const array = slot !== Slot.generic && bound.feeding(slot);
    if (!array) continue;
    array.fetch(index, fetched, 0);
    makeCall(gl, slot, fetched[0], fetched[1], fetched[2], fetched[3]);
  }
}

/** Copies the vertices into the open block, an attribute at a time. */
function gather(gl: Context, first: number, count: number, elements: Elements | undefined): void {
  const { batch } = gl.immediate;
  const { slots, size } = batch.layout;
  const { current } = gl;
  const indices = elements?.indices;
  batch.reserve(count);
  const { data, end } = batch;
  for (let i = 0; i < slots.length; i++) {
    const array = gl.arrays.bound.feeding(slots[i]);
    array?.reach(elements ? elements.highest : first + count - 1);
    for (let vertex = 0, at = end + 4 * i; vertex < count; vertex++, at += size) {
      if (array) array.fetch(indices ? indices[vertex] : first + vertex, data, at);
      else for (let lane = 0; lane < 4; lane++) data[at + lane] = current[4 * slots[i] + lane];
    }
  }
  batch.end += count * size;
}

function draw(gl: Context, mode: number, first: number, count: number, elements?: Elements): void {
  const { immediate } = gl;
  if (count === 0) return;
  if (gl.mode & Mode.compiling) {
    const arrays = gl.arrays.bound.arrays.filter(({ enabled }) => enabled);
    for (let slot = 0; slot < Slot.material; slot++)
      gl.arrays.bound.feeding(slot)?.reach(elements ? elements.highest : first + count - 1);
    return gl.lists.open!.maker.addArrayDraw(arrays.length > 1, () => {
      immediate.begin(mode);
      for (let i = 0; i < count; i++) arrayElement(gl, elements ? elements.indices[i] : first + i);
      immediate.end();
    });
  }
  // With no positions nothing is drawn, but a state that forbids drawing is still an error.
  const hasVertices = gl.arrays.bound.feeding(Slot.position) || stageInUse(gl, "vertex");
  const isLarge = hasVertices && count > SMALL_DRAW && gl.sink === gl.renderer;
  if (isLarge && gl.part(ArrayFeed).draw(mode, first, count, elements)) return;
  immediate.begin(mode);
  try {
    if (hasVertices) gather(gl, first, count, elements);
  } finally {
    immediate.end();
  }
}

function checkDraw(gl: Context, mode: number, count: number): void {
  checkOutsideBlock(gl);
  checkMode(mode);
  if (notNegative(count, "count") > MAX_DRAW_COUNT)
    raise(GL.OUT_OF_MEMORY, `A draw has at most ${MAX_DRAW_COUNT} vertices.`);
}

function drawArrays(gl: Context, mode: number, first: number, count: number): void {
  checkDraw(gl, mode, count);
  draw(gl, mode, notNegative(first, "first"), count);
}

function drawElements(gl: Context, mode: number, count: number, type: number, indices: Pointer): void {
  checkDraw(gl, mode, count);
  draw(gl, mode, 0, count, elementsAt(gl, count, type, indices));
}

/** The counts of a multiple draw, all checked before any is drawn. */
function countsOf(gl: Context, mode: number, counts: Pointer, drawCount: number): number[] {
  checkDraw(gl, mode, 0);
  return counts.read(notNegative(drawCount, "primcount")).map((count) => notNegative(count, "count"));
}

export const arrayDrawFeature: Feature = {
  commands: {
    arrayElement: vertexCall((gl, index: number) => arrayElement(gl, notNegative(index, "i"))),
    drawArrays: vertexCall(drawArrays),
    drawElements: vertexCall(drawElements),
    // Programs often give a wrong range, so the true one is always found.
    drawRangeElements: vertexCall(
      (gl, mode: number, start: number, end: number, count: number, type: number, indices: Pointer) => {
        if (end < start) invalidValue("end is less than start.");
        drawElements(gl, mode, count, type, indices);
      },
    ),
    multiDrawArrays: vertexCall((gl, mode: number, firsts: Pointer, counts: Pointer, drawCount: number) => {
      const lengths = countsOf(gl, mode, counts, drawCount);
      firsts.read(drawCount).forEach((first, i) => drawArrays(gl, mode, first, lengths[i]));
    }),
    multiDrawElements: vertexCall(
      (gl, mode: number, counts: Pointer, type: number, lists: Pointer, drawCount: number) => {
        const lengths = countsOf(gl, mode, counts, drawCount);
        lists.pointers(drawCount).forEach((indices, i) => drawElements(gl, mode, lengths[i], type, indices));
      },
    ),
  },
};
