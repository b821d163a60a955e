// Breaks draws of any topology into lists of single points, lines or triangles.

import { failField } from "../base/error.ts";
import { didYouMean } from "../base/nearest.ts";

/** WebGPU's topologies, and five that only OpenGL has. */
export type Topology = GPUPrimitiveTopology | "triangle-fan" | "quad-list" | "quad-strip" | "polygon" | "line-loop";
export type ListTopology = "point-list" | "line-list" | "triangle-list";
export type IndexArray = Uint8Array | Uint16Array | Uint32Array;

export interface VertexRange {
  readonly topology: Topology;
  /** Both count `indices` where there are some, and otherwise vertices. */
  readonly first: number;
  readonly count: number;
  readonly indices?: IndexArray;
  /** Whether the index type's largest value starts a new run. By default it does, except in lists. */
  readonly restart?: boolean;
}

/** Stands for the first vertex of a run, where other corners are offsets from the primitive's own start. */
export const HUB = -1;

/** The corners of each primitive in turn. A strip has two patterns, because its winding alternates. */
type Patterns = readonly (readonly number[])[];

interface Shape {
  readonly list: ListTopology;
  /** How many vertices the first primitive takes, and how many each later one adds. */
  readonly needs: number;
  readonly step: number;
  /** With the provoking vertex first, and with it last (OpenGL 3.2, table 2.12). */
  readonly first: Patterns;
  readonly last: Patterns;
}

// prettier-ignore
export const shapes: Readonly<Record<Topology, Shape>> = {
  "point-list":     { list: "point-list",    needs: 1, step: 1, first: [[0]],                  last: [[0]] },
  "line-list":      { list: "line-list",     needs: 2, step: 2, first: [[0, 1]],               last: [[0, 1]] },
  "line-strip":     { list: "line-list",     needs: 2, step: 1, first: [[0, 1]],               last: [[0, 1]] },
  "line-loop":      { list: "line-list",     needs: 2, step: 1, first: [[0, 1]],               last: [[0, 1]] },
  "triangle-list":  { list: "triangle-list", needs: 3, step: 3, first: [[0, 1, 2]],            last: [[0, 1, 2]] },
  "triangle-strip": { list: "triangle-list", needs: 3, step: 1, first: [[0, 1, 2], [0, 2, 1]], last: [[0, 1, 2], [1, 0, 2]] },
  "triangle-fan":   { list: "triangle-list", needs: 3, step: 1, first: [[1, 2, HUB]],          last: [[HUB, 1, 2]] },
  "polygon":        { list: "triangle-list", needs: 3, step: 1, first: [[HUB, 1, 2]],          last: [[1, 2, HUB]] },
  "quad-list":      { list: "triangle-list", needs: 4, step: 4, first: [[0, 1, 2, 0, 2, 3]],   last: [[0, 1, 3, 1, 2, 3]] },
  "quad-strip":     { list: "triangle-list", needs: 4, step: 2, first: [[0, 1, 3, 0, 3, 2]],   last: [[0, 1, 3, 2, 0, 3]] },
};

const corners = { "point-list": 1, "line-list": 2, "triangle-list": 3 } as const;

export function checkTopology(topology: string): Topology {
  if (Object.hasOwn(shapes, topology)) return topology as Topology;
  const suggestion = didYouMean(String(topology), Object.keys(shapes));
  return failField("pipeline", "primitive.topology", `"${topology}" is not a topology.${suggestion}`);
}

/** The list that `assemble` turns a topology into. */
export const listTopology = (topology: Topology): ListTopology => shapes[topology].list;

export const cornerCount = (topology: Topology): 1 | 2 | 3 => corners[listTopology(topology)];

/** How many primitives of that list make one of the topology's own: 2 for quads, and otherwise 1. */
export const listSize = (topology: Topology): number => shapes[topology].first[0].length / cornerCount(topology);

export function isWebGpuTopology(topology: Topology): topology is GPUPrimitiveTopology {
  return topology in corners || topology === "line-strip" || topology === "triangle-strip";
}

/** The start and length of each stretch between restarts. */
function splitRuns({ topology, first, count, indices, restart }: VertexRange): [number, number][] {
  if (!indices || !(restart ?? !topology.endsWith("-list"))) return [[first, count]];
  const restartIndex = 2 ** (8 * indices.BYTES_PER_ELEMENT) - 1;
  const runs: [number, number][] = [];
  let start = first;
  for (let i = first; i <= first + count; i++) {
    if (i < first + count && indices[i] !== restartIndex) continue;
    runs.push([start, i - start]);
    start = i + 1;
  }
  return runs;
}

export function primitivesInRun(topology: Topology, length: number): number {
  const { needs, step } = shapes[topology];
  if (length < needs) return 0;
  return Math.floor((length - needs) / step) + (topology === "line-loop" ? 2 : 1);
}

/** A variant has an `indexOrder` just where the source's provoking vertex is not the target's, and it matters. */
export function patternsFor(shape: Shape, target: "wgsl" | "glsl", indexOrder?: readonly number[]): Patterns {
  const [targets, others] = target === "wgsl" ? [shape.first, shape.last] : [shape.last, shape.first];
  if (!indexOrder) return targets;
  const size = indexOrder.length;
  return others.map((pattern) => pattern.map((_, i) => pattern[i - (i % size) + indexOrder[i % size]]));
}

/**
 * Breaks a draw into single primitives, in order and with their winding kept, and gives the vertex numbers of their
 * corners. Each has the source's provoking vertex where `target` takes flat values from.
 */
export function assemble(range: VertexRange, target: "wgsl" | "glsl", indexOrder?: readonly number[]): Uint32Array {
  const { topology, indices } = range;
  const shape = shapes[topology];
  const patterns = patternsFor(shape, target, indexOrder);
  const runs = splitRuns(range);
  const total = runs.reduce((sum, [, length]) => sum + primitivesInRun(topology, length), 0);

  const list = new Uint32Array(total * patterns[0].length);
  let written = 0;
  for (const [start, length] of runs) {
    const primitives = primitivesInRun(topology, length);
    for (let primitive = 0; primitive < primitives; primitive++) {
      for (const corner of patterns[primitive % patterns.length]) {
        // Only the last line of a loop passes the end of its run, and wraps round.
        const position = start + (corner === HUB ? 0 : (primitive * shape.step + corner) % length);
        list[written++] = indices ? indices[position] : position;
      }
    }
  }
  return list;
}
