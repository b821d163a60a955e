// The members of the added uniform block that come from the draw and not from the state, by their names. A page with no
// compiler needs these too, so this file imports none of it.
import { failField } from "../base/error.ts";
import type { UniformSource } from "./added-uniforms.ts";
import type { DrawInfo } from "./api.ts";

/** What a depth buffer of 24 bits can tell apart. */
const USUAL_DEPTH_UNIT = 2 ** -23;

function sizeOf(size: DrawInfo["viewport"], field: string): number[] {
  const numbers = size && "width" in size ? [size.width, size.height] : Array.from(size ?? []).slice(-2);
  if (numbers[0] > 0 && numbers[1] > 0) return numbers;
  return failField("options", field, "This variant needs a positive size: [width, height], or an object with those.");
}

export const drawNumbers = {
  viewportSize: (_, draw) => sizeOf(draw.viewport ?? draw.targetSize, "viewport"),
  targetSize: (_, draw) => sizeOf(draw.targetSize ?? draw.viewport, "targetSize"),
  first: (_, draw) => draw.first ?? 0,
  firstInstance: (_, draw) => draw.firstInstance ?? 0,
  baseVertex: (_, draw) => draw.baseVertex ?? 0,
  depthUnit: (_, draw) => draw.depthUnit ?? USUAL_DEPTH_UNIT,
  depthBias: (_, draw) => draw.depthBias ?? [0, 0],
  positionCounts: (_, { positions: at }) => (at ? [at.start, at.firstVertex, at.firstInstance, at.perInstance] : []),
  positionsSize: (_, { positions: at }) => (at ? [at.width, at.height] : []),
} satisfies Record<string, UniformSource>;

/** The member for one vertex buffer is this, and then its slot. */
export const FIRST_WORD = "firstWord";

export const firstWordOf =
  (slot: number): UniformSource =>
  (_, draw) =>
    (draw.bufferOffsets?.[slot] ?? 0) / 4;
