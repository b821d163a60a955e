// Entry points that write each vertex's clip position to a pixel of its own, for a runtime to read back.
import type { Arithmetic, Value } from "../builder/pass.ts";
import { toNode, toValue } from "../builder/values.ts";
import { webGpuConventions } from "../ir/conventions.ts";
import { reference } from "../ir/expressions.ts";
import type { EntryPoint, Module } from "../ir/module.ts";
import type { Expression, Io } from "../ir/nodes.ts";
import { assign, variable } from "../ir/statements.ts";
import { plainType, vec2f } from "../ir/types.ts";
import type { AddedResources } from "./added-resources.ts";
import { drawNumbers } from "./draw-numbers.ts";

const vec4u = plainType("u32", 4);

export const POSITION_BITS: Io = { location: 0, interpolation: "flat", anyVertex: true };

/** The clip position of the pixel that belongs to a vertex of an instance. */
export function pixelOfVertex(
  b: Arithmetic,
  addedResources: AddedResources,
  vertex: Value,
  instance: Value,
): Expression {
  const counts = toValue(addedResources.uniform("positions", "positionCounts", vec4u, drawNumbers.positionCounts));
  const size = toValue(addedResources.uniform("positions", "positionsSize", vec2f, drawNumbers.positionsSize));
  const [start, firstVertex, firstInstance, perInstance] = [..."xyzw"].map((lane) => b.swizzle(counts, lane));

  const earlier = b.multiply(b.subtract(instance, firstInstance), perInstance);
  const number = b.add(b.add(start, earlier), b.subtract(vertex, firstVertex));
  const width = b.convert(b.swizzle(size, "x"), "u32");
  const row = b.divide(number, width);
  const centre = b.add(b.convert(b.vector(b.subtract(number, b.multiply(row, width)), row), "f32"), 0.5);
  return toNode(b.vector(b.multiply(b.subtract(b.divide(centre, size), 0.5), b.vector(2, -2)), 0, 1));
}

/** A fragment stage that stores what it is sent. It has no shader of the user's in it. */
export function storingStage(): [Module, EntryPoint] {
  const input = variable("position_bits", vec4u, "input", { io: POSITION_BITS });
  const output = variable("color0", vec4u, "output", { io: { location: 0 } });
  const nothing = { inputs: [], outputs: [], resources: [], functions: [], run: [] };
  return [
    { conventions: webGpuConventions, stage: "fragment", name: "main", ...nothing },
    { inputs: [input], outputs: [output], body: [assign(reference(output), reference(input))], isPlain: true },
  ];
}
