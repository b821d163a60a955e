import { failField } from "../../internal.ts";
import { assemble, cornerCount, type IndexArray } from "../../draw/primitives.ts";
import type { Arena } from "./arena.ts";
import { readsDestination, type Draw, type IndexRange, type LoweredDraw } from "./commands.ts";
import { pulledOffset } from "./draw-resources.ts";
import { knownIndexData } from "./index-data.ts";
import { bytesOf } from "./snapshot.ts";
import type { Submission } from "./submission.ts";
import type { Waiting } from "./timeline.ts";

const indexBytes = { uint8: 1, uint16: 2, uint32: 4 };
const indexArrays = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

const NO_READ_BACK =
  "They can be read back only if every resource of this submission and the next comes from the wrapped device, and no canvas is drawn to unless it is buffered.";

const needsAssembly = ({ shading, indices }: LoweredDraw): boolean =>
  shading.fixed.assembles || indices?.format === "uint8";

function needsCounts(draw: LoweredDraw): boolean {
  const isCutUp = readsDestination(draw) && !draw.hint?.none;
  return isCutUp || draw.shading.variant.draw.verticesPerVertex > 1 || needsAssembly(draw);
}

/** Whether `settle` has anything to do. */
export function isUnsettled(draw: Draw): draw is LoweredDraw {
  return draw.shading !== undefined && (draw.indirect ? needsCounts : needsAssembly)(draw as LoweredDraw);
}

function indicesIn(data: ArrayBuffer, { format, offset, size = data.byteLength - offset }: IndexRange): IndexArray {
  const bytes = indexBytes[format];
  if (offset % bytes !== 0 || size < 0 || offset + size > data.byteLength) {
    failField("pass", "indexBuffer", `The range must lie within the buffer, and start at a multiple of ${bytes}.`);
  }
  return new indexArrays[format](data, offset, Math.floor(size / bytes));
}

export function knownIndices(indices: IndexRange): IndexArray | undefined {
  const data = knownIndexData(indices.buffer);
  return indices.values ?? (data && indicesIn(data, indices));
}

function* readIndices(submission: Submission, indices: IndexRange): Waiting<IndexArray> {
  const { buffer } = indices;
  const data = yield* submission.read({ buffer, offset: 0, size: buffer.size });
  if (data) return indicesIn(data, indices);
  const problem =
    "This draw's indices must be rearranged, but they were not written by the CPU to a buffer of the wrapped device.";
  return failField("pass", "indexBuffer", `${problem} ${NO_READ_BACK}`);
}

function* readCounts(submission: Submission, draw: LoweredDraw): Waiting<LoweredDraw> {
  const data = yield* submission.read({ ...draw.indirect!, size: draw.indices ? 20 : 16 });
  if (!data)
    failField("pass", "indirectBuffer", `This draw must be rearranged, which needs its counts. ${NO_READ_BACK}`);
  const [count, instances, first, ...rest] = new Uint32Array(data);
  const [baseVertex, firstInstance] = draw.indices ? [rest[0] | 0, rest[1]] : [0, rest[0]];
  return { ...draw, count, instances, first, baseVertex, firstInstance, indirect: undefined };
}

export function uploadIndices(arena: Arena, values: Uint32Array): IndexRange {
  return { ...arena.add(bytesOf(values)), format: "uint32", values };
}

/** Gives the draw with its counts known, and with indices that suit its pipeline. */
export function* settle(submission: Submission, given: LoweredDraw): Waiting<LoweredDraw> {
  const draw = given.indirect ? yield* readCounts(submission, given) : given;
  if (!needsAssembly(draw)) return draw;

  const { setup, shading, first, count } = draw;
  const indices = draw.indices && (knownIndices(draw.indices) ?? (yield* readIndices(submission, draw.indices)));
  checkIndexCount(draw, indices);
  const { topology } = setup.selection!.pipeline;
  const list = assemble({ topology, first, count, indices }, "wgsl", shading.variant.draw.indexOrder);
  return { ...draw, indices: uploadIndices(submission.arena, list), first: 0, count: list.length };
}

/** Where hardware starts counting vertices, in a draw with no indices or with pulled ones. */
export function firstDrawnVertex({ shading, indices, first }: Draw): number {
  const skipped = indices ? pulledOffset(indices) / indexBytes[indices.format] : 0;
  return (skipped + first) * (shading?.variant.draw.verticesPerVertex ?? 1);
}

export function checkIndexCount({ first, count }: Draw, indices: IndexArray | undefined): void {
  if (!indices || first + count <= indices.length) return;
  failField("pass", "indexBuffer", `The draw needs ${first + count} indices, but the buffer has ${indices.length}.`);
}

/** The primitives of a settled draw of a list, numbered through all its instances. */
export class Primitives {
  readonly draw: LoweredDraw;
  readonly corners: number;
  readonly perInstance: number;
  readonly count: number;

  constructor(draw: LoweredDraw) {
    this.draw = draw;
    this.corners = cornerCount(draw.setup.selection!.pipeline.topology);
    this.perInstance = Math.floor(draw.count / this.corners);
    this.count = this.perInstance * draw.instances;
  }

  /** Draws for those from `start` up to `end`: the rest of an instance, whole instances, and the start of another. */
  slice(start: number, end: number): LoweredDraw[] {
    const { draw, corners, perInstance } = this;
    const draws: LoweredDraw[] = [];
    while (start < end) {
      const within = start % perInstance;
      const taken = Math.min(perInstance - within, end - start);
      const instances = taken === perInstance ? Math.floor((end - start) / perInstance) : 1;
      const firstInstance = draw.firstInstance + Math.floor(start / perInstance);
      draws.push({ ...draw, count: taken * corners, first: draw.first + within * corners, instances, firstInstance });
      start += taken * instances;
    }
    return draws;
  }
}
