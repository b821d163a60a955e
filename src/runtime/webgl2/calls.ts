import { listTopology } from "../../draw/primitives.ts";
import type { Draw } from "./draw.ts";
import { indexFormats, modes } from "./enums.ts";
import { isNative } from "./geometry.ts";
import type { Share } from "./schedule.ts";
import type { Stream } from "./stream.ts";

/** One call to WebGL. */
export interface Call {
  readonly draw: Draw;
  readonly mode: GLenum;
  readonly indices?: { readonly buffer: WebGLBuffer; readonly type: GLenum };
  /** The first vertex, or the byte at which the indices start. */
  readonly start: number;
  readonly count: number;
  readonly firstInstance: number;
  readonly instanceCount: number;
}

function nativeCall(draw: Draw): Call {
  const { setup, indices, first, count, firstInstance, instanceCount } = draw;
  const mode = modes[setup.topology]!;
  if (!indices || ArrayBuffer.isView(indices)) return { draw, mode, start: first, count, firstInstance, instanceCount };
  const { buffer, offset, format } = indices;
  const start = offset + first * format.Indices.BYTES_PER_ELEMENT;
  return { draw, mode, indices: { buffer, type: format.type }, start, count, firstInstance, instanceCount };
}

/** Consecutive instances that each draw the same primitives. */
interface Run {
  readonly primitives: number[];
  readonly instance: number;
  instanceCount: number;
}

const isSameList = (a: number[], b: number[]): boolean => a.length === b.length && a.every((n, i) => n === b[i]);

function runsOf(parts: readonly number[], size: number, perInstance: number): Run[] {
  const singles: Run[] = [];
  for (const part of parts) {
    for (let primitive = part * size; primitive < (part + 1) * size; primitive++) {
      const instance = Math.floor(primitive / perInstance);
      if (singles.at(-1)?.instance !== instance) singles.push({ primitives: [], instance, instanceCount: 1 });
      singles[singles.length - 1].primitives.push(primitive % perInstance);
    }
  }
  const runs: Run[] = [];
  for (const single of singles) {
    const last = runs.at(-1);
    const follows = last && last.instance + last.instanceCount === single.instance;
    if (follows && isSameList(last.primitives, single.primitives)) last.instanceCount++;
    else runs.push(single);
  }
  return runs;
}

/** The calls that draw a share. Any indices that they need go to `stream`. */
export function callsFor({ cut: { job, size }, parts }: Share, stream: Stream): Call[] {
  const { draw } = job;
  if (!size && isNative(draw)) return [nativeCall(draw)];

  const { list, corners, primitives } = job.geometry();
  const mode = modes[listTopology(draw.setup.topology)]!;
  const indices = { buffer: stream.buffer, type: indexFormats.uint32.type };
  const call = (vertices: Uint32Array, instance: number, instanceCount: number): Call => {
    const firstInstance = draw.firstInstance + instance;
    return {
      draw,
      mode,
      indices,
      start: stream.append(vertices),
      count: vertices.length,
      firstInstance,
      instanceCount,
    };
  };
  if (!size) return list.length > 0 ? [call(list, 0, draw.instanceCount)] : [];

  return runsOf(parts, size, primitives).map((run) => {
    const vertices = new Uint32Array(run.primitives.length * corners);
    for (let i = 0; i < vertices.length; i++) {
      vertices[i] = list[run.primitives[Math.floor(i / corners)] * corners + (i % corners)];
    }
    return call(vertices, run.instance, run.instanceCount);
  });
}
