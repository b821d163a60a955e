// Rewrites a draw's indices on the CPU where the device cannot take them as they are, and cuts draws by primitive.

import { failField } from "../base/error.ts";
import type { Buffer } from "../device/device.ts";
import type { Batch } from "./batch.ts";
import { assembleMarked } from "./outlines.ts";
import { assemble, type IndexArray } from "./primitives.ts";
import { changed, type DrawRecord } from "./records.ts";
import { alignUp } from "./stream.ts";
import { bytesOf, type Waiting } from "./timeline.ts";

export const indexBytes = { uint8: 1, uint16: 2, uint32: 4 };
const indexArrays = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

const NO_READ_BACK =
  "They can be read back only if every resource of this submission and the next comes from the wrapped device, and no canvas is drawn to unless it is buffered.";

export const readsTarget = (draw: DrawRecord): boolean => draw.form.destinations.length > 0;
const mayBeCutUp = (draw: DrawRecord): boolean => readsTarget(draw) && !draw.hint?.none;

function indicesIn(bytes: Uint8Array, offset: number, { indexFormat, count }: DrawRecord): IndexArray {
  return new indexArrays[indexFormat](bytes.buffer as ArrayBuffer, bytes.byteOffset + offset, count);
}

function checkIndexCount({ indexBuffer, indexFormat, first, count }: DrawRecord): void {
  const length = Math.floor(indexBuffer!.size / indexBytes[indexFormat]);
  if (first + count <= length) return;
  failField("pass", "indexBuffer", `The draw needs ${first + count} indices, but the buffer has ${length}.`);
}

/** The indices that a draw uses, if the CPU has them. */
export function knownIndices(draw: DrawRecord): IndexArray | undefined {
  const contents = draw.indexBuffer?.contents;
  if (!contents) return undefined;
  checkIndexCount(draw);
  return indicesIn(contents, draw.first * indexBytes[draw.indexFormat], draw);
}

function* readBuffer(batch: Batch, buffer: Buffer, offset: number, size: number): Waiting<Uint8Array | undefined> {
  return batch.canWait ? yield* bytesOf(batch.device.readBuffer(buffer, offset, size)) : undefined;
}

/** The indices that a draw uses, unless they are only on the GPU and there is no waiting for them. */
export function* readIndices(batch: Batch, draw: DrawRecord): Waiting<IndexArray | undefined> {
  const known = knownIndices(draw);
  if (known) return known;
  checkIndexCount(draw);
  const start = draw.first * indexBytes[draw.indexFormat];
  const size = draw.count * indexBytes[draw.indexFormat];
  // WebGPU copies only whole words. A buffer whose size is unknown is read no further than it must be.
  const word = draw.indexBuffer!.size < Infinity ? 4 : 1;
  const skipped = start % word;
  const length = Math.min(alignUp(skipped + size, word), draw.indexBuffer!.size - start + skipped);
  const bytes = yield* readBuffer(batch, draw.indexBuffer!, start - skipped, length);
  return bytes && indicesIn(bytes, skipped, draw);
}

/** The same draw with other indices, which go to one of the batch's streams. A shader pulls whole primitives from there. */
export function withIndices(batch: Batch, draw: DrawRecord, indices: Uint16Array | Uint32Array): DrawRecord {
  const { pulls, corners, pieces } = draw.form;
  const stream = pulls ? batch.ownVertices : batch.indices;
  const first = stream.reserve(indices.byteLength, pulls ? 4 * corners : 4) / indices.BYTES_PER_ELEMENT;
  const indexFormat = indices instanceof Uint16Array ? "uint16" : "uint32";
  (indexFormat === "uint16" ? stream.u16 : stream.u32).set(indices, first);
  return changed(draw, {
    indexBuffer: stream.buffer,
    indexFormat,
    first: first * pieces,
    count: indices.length * pieces,
  });
}

function* readCounts(batch: Batch, draw: DrawRecord): Waiting<DrawRecord> {
  const { buffer, offset } = draw.native!;
  const bytes = yield* readBuffer(batch, buffer, offset, draw.indexBuffer ? 20 : 16);
  if (!bytes)
    failField("pass", "indirectBuffer", `This draw must be rearranged, which needs its counts. ${NO_READ_BACK}`);
  const [count, instanceCount, first, ...rest] = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const [baseVertex, firstInstance] = draw.indexBuffer ? [rest[0] | 0, rest[1]] : [0, rest[0]];
  return changed(draw, {
    count,
    instanceCount,
    first: draw.first + first,
    baseVertex,
    firstInstance,
    native: undefined,
  });
}

/** Whether a draw's primitives must be listed one by one. WebGL2's lists may restart, and could then not be counted. */
const needsList = ({ device }: Batch, draw: DrawRecord): boolean =>
  draw.form.assembles || (device.capabilities.openGlPrimitives && draw.indexBuffer !== undefined && mayBeCutUp(draw));

/** A shader that pulls adds the base vertex itself, unless the indices are being rewritten anyway. */
const needsRebase = ({ device }: Batch, draw: DrawRecord): boolean =>
  draw.baseVertex !== 0 && (draw.form.pulls ? draw.form.assembles : !device.capabilities.baseVertex);

export function needsRewrite(batch: Batch, draw: DrawRecord): boolean {
  if (draw.native) return draw.form.assembles || draw.form.pulls || mayBeCutUp(draw);
  return needsList(batch, draw) || needsRebase(batch, draw);
}

function listPrimitives(
  { device }: Batch,
  { form, first, count }: DrawRecord,
  indices: IndexArray | undefined,
): Uint32Array {
  const { language, openGlPrimitives } = device.capabilities;
  const { topology, variant, owner } = form;
  const restart = (openGlPrimitives && topology !== "quad-list") || undefined;
  const order = owner?.descriptor.ordersCorners ? undefined : variant.draw.indexOrder;
  const range = { topology, first: indices ? 0 : first, count, indices, restart };
  return form.expands ? assembleMarked(range, variant.facts.provokingVertex) : assemble(range, language, order);
}

/** Gives the draw with its counts known, and with indices that suit its pipeline. */
export function* rewrite(batch: Batch, given: DrawRecord): Waiting<DrawRecord> {
  const draw = given.native ? yield* readCounts(batch, given) : given;
  if (!needsRewrite(batch, draw)) return draw;
  const indices = draw.indexBuffer && (yield* readIndices(batch, draw));
  if (draw.indexBuffer && !indices) {
    const problem =
      "This draw's indices must be rearranged, but they were not written by the CPU to a buffer of the wrapped device.";
    failField("pass", "indexBuffer", `${problem} ${NO_READ_BACK}`);
  }
  const list = needsList(batch, draw) ? listPrimitives(batch, draw, indices) : undefined;
  if (!needsRebase(batch, draw)) return withIndices(batch, draw, list!);
  const restart = list ? -1 : 2 ** (8 * indices!.BYTES_PER_ELEMENT) - 1;
  const rebased = Uint32Array.from(list ?? indices!, (index) => (index === restart ? -1 : index + draw.baseVertex));
  return changed(withIndices(batch, draw, rebased), { baseVertex: 0 });
}

/** The primitives of a draw of a list are numbered through all its instances. */
export const primitivesPerInstance = ({ count, form }: DrawRecord): number => Math.floor(count / form.corners);
export const primitiveCount = (draw: DrawRecord): number => primitivesPerInstance(draw) * draw.instanceCount;

/** Draws for the primitives from `start` up to `end`: the rest of an instance, whole instances, and the start of another. */
export function slicePrimitives(draw: DrawRecord, start: number, end: number): DrawRecord[] {
  const { corners } = draw.form;
  const perInstance = primitivesPerInstance(draw);
  const draws: DrawRecord[] = [];
  while (start < end) {
    const within = start % perInstance;
    const taken = Math.min(perInstance - within, end - start);
    const instanceCount = taken === perInstance ? Math.floor((end - start) / perInstance) : 1;
    const firstInstance = draw.firstInstance + Math.floor(start / perInstance);
    draws.push(
      changed(draw, { count: taken * corners, first: draw.first + within * corners, instanceCount, firstInstance }),
    );
    start += taken * instanceCount;
  }
  return draws;
}
