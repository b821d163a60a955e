import { isEmpty } from "../../../draw/overlap/hints.ts";
import type { Draw, LoweredDraw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import type { Waiting } from "../timeline.ts";
import { lengthBytes, ListDraw, type Chunk } from "./list-draw.ts";
import { listPipelines } from "./list-pipelines.ts";
import { MAX_LAYERS } from "./list-shaders.ts";
import { allot, type Allotment } from "./list-tiles.ts";
import type { OverlapMethod } from "./method.ts";
import { drawOneByOne } from "./sub-draws.ts";

/** A smaller draw does not repay a wait and more pipelines, nor a smaller chunk its passes. */
export const SMALLEST_DRAW = 64;
const SMALLEST_CHUNK = 6;

/** A primitive's place in its chunk's order must fit a word. */
const LARGEST_CHUNK = 2 ** 24;

/** Measurements past this size wait for the next read-back. */
const READ_BACK_BYTES = 2 ** 22;

/** How full a chunk is meant to be, so that one a little denser than expected still fits. */
const TARGET_LOAD = 0.8;

/** A chunk has an allotment once it is known to fit. One that is too small to be worth lists never gets one. */
interface PlannedChunk extends Chunk {
  readonly lists: ListDraw;
  allotment?: Allotment;
  /** What it was divided into, if it did not fit. */
  parts?: PlannedChunk[];
}

const plans = new WeakMap<Draw, PlannedChunk>();

const sizeOf = ({ start, end }: Chunk): number => end - start;

function divide(chunk: PlannedChunk, size: number): PlannedChunk[] {
  const count = Math.ceil(sizeOf(chunk) / Math.max(size, 1));
  const edge = (i: number): number => chunk.start + Math.floor((i * sizeOf(chunk)) / count);
  return (chunk.parts = Array.from({ length: count }, (_, i) => ({
    lists: chunk.lists,
    start: edge(i),
    end: edge(i + 1),
  })));
}

/** Above 1, the chunk has too many fragments for the pool or too many layers for the mask. */
const loadOf = ({ lists }: PlannedChunk, { nodes, layers }: Allotment): number =>
  Math.max(nodes / lists.capacity, layers / MAX_LAYERS);

const leavesOf = (chunk: PlannedChunk): PlannedChunk[] => chunk.parts?.flatMap(leavesOf) ?? [chunk];

/** Takes from the front as many chunks as one read-back has room for, with the place of each in it. */
function takeBatch(queue: PlannedChunk[]): { chunks: PlannedChunk[]; offsets: number[]; size: number } {
  const offsets: number[] = [];
  let size = 0;
  while (offsets.length < queue.length && size < READ_BACK_BYTES) {
    const { lists } = queue[offsets.length];
    offsets.push(size);
    size += lists.measurementBytes;
  }
  return { chunks: queue.splice(0, offsets.length), offsets, size };
}

/** Measures chunks, and divides and measures again those that do not fit. Gives false if the wait was cut short. */
function* fit(unmeasured: PlannedChunk[], { submission }: PassWriter): Waiting<boolean> {
  const isWorthLists = (chunk: Chunk): boolean => sizeOf(chunk) >= SMALLEST_CHUNK;
  let queue = unmeasured.filter(isWorthLists);
  while (queue.length > 0) {
    const { chunks, offsets, size } = takeBatch(queue);
    const data = yield* submission.readBack(size, (results) =>
      chunks.forEach((chunk, i) => chunk.lists.measure(chunk, results, offsets[i])),
    );
    if (!data) return false;

    chunks.forEach((chunk, i) => {
      const allotment = allot(new Uint32Array(data, offsets[i], chunk.lists.measurementBytes / 4), chunk.lists.reach);
      const load = loadOf(chunk, allotment);
      if (load <= 1) chunk.allotment = allotment;
      else queue = queue.concat(divide(chunk, (sizeOf(chunk) * TARGET_LOAD) / load).filter(isWorthLists));
    });
  }
  return true;
}

/** A frame is likely to be much like the last, and then needs one measurement. */
function divideAsBefore(whole: PlannedChunk): PlannedChunk[] {
  return divide(whole, Math.min(Math.max(whole.lists.pipelines.chunkSize, SMALLEST_DRAW), LARGEST_CHUNK));
}

function rememberChunkSize(whole: PlannedChunk): void {
  const chunks = leavesOf(whole);
  const fullest = chunks.reduce(
    (most, chunk) => Math.max(most, chunk.allotment ? loadOf(chunk, chunk.allotment) : 1),
    0,
  );
  const size = (sizeOf(whole) / chunks.length) * Math.max(1, TARGET_LOAD / fullest);
  const { pipelines } = whole.lists;
  // That a small draw fitted whole is no reason to cut a large one finer.
  pipelines.chunkSize = chunks.length > 1 ? size : Math.max(pipelines.chunkSize, size);
}

/**
 * Keeps every fragment in a list for its pixel, and then merges each list in the primitives' order. A draw is first
 * measured and cut into chunks that are known to fit, so the pool is never full.
 */
export const lists: OverlapMethod<LoweredDraw> = {
  name: "lists",

  accepts(draw: LoweredDraw, writer) {
    const { submission } = writer;
    const reach = writer.reach(draw);
    return (
      new Primitives(draw).count >= SMALLEST_DRAW &&
      !isEmpty(reach) &&
      submission.runtime.listMemory > 0 &&
      lengthBytes(reach) <= submission.runtime.device.limits.maxStorageBufferBindingSize &&
      submission.canWait &&
      listPipelines(submission.runtime, draw) !== undefined
    );
  },

  *prepare(draws, writer) {
    const wholes = draws.map((draw): PlannedChunk => {
      const lists = new ListDraw(draw, listPipelines(writer.submission.runtime, draw)!, writer);
      const whole = { lists, start: 0, end: lists.primitives.count };
      plans.set(draw, whole);
      return whole;
    });
    const fitted = yield* fit(wholes.flatMap(divideAsBefore), writer);
    if (!fitted) return draws;
    wholes.forEach(rememberChunkSize);
    return [];
  },

  encode(draws, writer) {
    for (const draw of draws) {
      for (const chunk of leavesOf(plans.get(draw)!)) {
        const { lists, start, end, allotment } = chunk;
        if (!allotment) drawOneByOne(lists.primitives, start, end, writer.reach(draw), writer);
        else if (allotment.nodes > 0) lists.draw(chunk, allotment);
      }
    }
  },
};
