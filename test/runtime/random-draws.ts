import type { State } from "../../src/index.ts";
import { fill, type Stroke } from "./sketch.ts";

export const SIZE = 24;
const POINT_SIZE = 7;
const RESTART = 0xffff;

export const nand: State = { targets: [{ format: "rgba8unorm" }], logicOp: "nand" };
export const hardLight: State = { targets: [{ format: "rgba8unorm", blend: { mode: "hard-light" } }] };

/** Positions are in pixels from the lower left. Some fragments are discarded. */
const shaders = {
  vertex: `#version 130
    in vec3 position;
    in vec4 color;
    in vec2 shift;
    flat out vec4 paint;
    void main() {
      gl_Position = vec4((position.xy + shift) / ${SIZE / 2}.0 - 1.0, position.z, 1.0);
      gl_PointSize = ${POINT_SIZE}.0;
      paint = color;
    }`,
  fragment: `#version 130
    flat in vec4 paint;
    void main() {
      if (mod(gl_FragCoord.x, 5.0) < 2.0 * paint.g) discard;
      gl_FragColor = paint;
    }`,
};

export interface Recipe {
  topology: "triangle-list" | "triangle-strip" | "line-strip" | "point-list";
  /** About how many primitives an instance has. */
  count?: number;
  indexed?: boolean;
  instances?: number;
  cullMode?: GPUCullMode;
  /** With depth and stencil tests that both write. */
  tested?: boolean;
}

const countingFace: GPUStencilFaceState = {
  compare: "greater",
  passOp: "increment-clamp",
  depthFailOp: "decrement-clamp",
};

/** The vertex numbers of each primitive of one instance, as OpenGL assembles them. */
function primitivesOf({ topology, indices, attributes }: Stroke): number[][] {
  const runs: number[][] = [[]];
  for (const index of indices ?? attributes!.position.keys()) {
    if (index === RESTART) runs.push([]);
    else runs.at(-1)!.push(index);
  }
  return runs.flatMap((run) =>
    run.flatMap((vertex, i) => {
      if (topology === "point-list") return [[vertex]];
      if (topology === "line-strip") return i > 0 ? [[run[i - 1], vertex]] : [];
      if (topology === "triangle-list") return i % 3 === 2 ? [run.slice(i - 2, i + 1)] : [];
      return i < 2 ? [] : [i % 2 ? [run[i - 1], run[i - 2], vertex] : [run[i - 2], run[i - 1], vertex]];
    }),
  );
}

/** A draw for each primitive of each instance, in order. */
export function oneAtATime(stroke: Stroke): Stroke[] {
  const { position, color, shift } = stroke.attributes!;
  const topology = stroke.topology!.replace("strip", "list") as GPUPrimitiveTopology;
  return shift.flatMap((offset) =>
    primitivesOf(stroke).map((corners) => {
      const attributes = {
        position: corners.map((i) => position[i]),
        color: corners.map((i) => color[i]),
        shift: [offset],
      };
      return { ...stroke, topology, attributes, indices: undefined, instances: 1, hint: undefined };
    }),
  );
}

function boxOf({ attributes, topology }: Stroke): number[] {
  const { position, shift } = attributes!;
  const margin = topology === "point-list" ? POINT_SIZE / 2 : 1;
  const [xs, ys] = [position.map(([x]) => x + shift[0][0]), position.map(([, y]) => y + shift[0][1])];
  const [left, bottom] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, bottom, Math.max(...xs) + margin - left, Math.max(...ys) + margin - bottom];
}

/** From the lower left. */
export const boundsOf = (stroke: Stroke) => oneAtATime(stroke).flatMap(boxOf);

export function seededRandom(seed: number) {
  let value = 1 + (seed % 0x7ffffffe);
  return () => (value = (value * 48271) % 0x7fffffff) / 0x7fffffff;
}

export function randomStroke(seed: number, state: State, recipe: Recipe): Stroke {
  const { topology, count = 80, indexed, instances = 1, cullMode, tested } = recipe;
  const random = seededRandom(seed);
  const list = <T>(length: number, item: (i: number) => T) => Array.from({ length }, (_, i) => item(i));

  const vertices = topology === "triangle-list" ? 3 * count : count;
  // A few depths, so that some are equal.
  const position = list(vertices, () => [SIZE * random(), SIZE * random(), Math.floor(4 * random()) / 4 - 0.5]);
  const color = list(vertices, () => {
    const alpha = 0.3 + 0.7 * random();
    return [...list(3, () => alpha * random()), alpha];
  });
  const shift = list(instances, () => [4 * random() - 2, 4 * random() - 2]);
  const restarts = (i: number) => topology.endsWith("strip") && i % 23 === 22;
  return {
    ...shaders,
    state,
    topology,
    attributes: { position, color, shift },
    perInstance: ["shift"],
    instances,
    indices: indexed ? list(vertices, (i) => (restarts(i) ? RESTART : Math.floor(vertices * random()))) : undefined,
    cullMode,
    depthStencil: tested
      ? { depthCompare: "less-equal", depthWriteEnabled: true, stencilFront: countingFace, stencilBack: countingFace }
      : undefined,
    stencilReference: 4,
  };
}

/** Shows what the draw left in depth and stencil, too. */
export function probes({ state, depthStencil }: Stroke): Stroke[] {
  if (!depthStencil) return [];
  const inverting = { targets: state.targets, logicOp: "xor" } as const;
  const face = { compare: "less" } as const;
  return [
    { ...fill([1, 0, 0, 0], inverting), depthStencil: { depthCompare: "less" }, hint: { none: true } },
    {
      ...fill([0, 1, 0, 0], inverting),
      depthStencil: { stencilFront: face },
      stencilReference: 2,
      hint: { none: true },
    },
  ];
}

export const recipes: [string, Recipe][] = [
  ["triangles", { topology: "triangle-list" }],
  [
    "indexed, instanced triangles, with depth and stencil",
    { topology: "triangle-list", indexed: true, instances: 2, count: 40, tested: true },
  ],
  ["culled strips that restart", { topology: "triangle-strip", indexed: true, cullMode: "back" }],
  ["instanced lines", { topology: "line-strip", instances: 2, count: 40 }],
  ["indexed points, with depth and stencil", { topology: "point-list", indexed: true, tested: true }],
];
