import { lowerPositions } from "../../../internal.ts";
import type { Corners } from "../../../draw/overlap/screen-boxes.ts";
import type { Draw, LoweredDraw } from "../commands.ts";
import { firstDrawnVertex, Primitives } from "../geometry.ts";
import { isDynamic } from "../layouts.ts";
import type { PassWriter } from "../pass-writer.ts";
import { Shading } from "../shading.ts";
import { bytesOf } from "../snapshot.ts";
import type { Waiting } from "../timeline.ts";
import { keptWithShading, ownBindings, withinLimits, type Slot } from "./derived-shading.ts";

// WebGPU has no transform feedback. So each vertex is drawn as a point on one pixel, and its fragment stores its position.

const [NUMBERS, POSITIONS] = ["position numbers", "clip positions"];
const TARGET = { format: "r8unorm", writeMask: 0 } as const;
const ONE_PIXEL = { width: 1, height: 1, sampleCount: 1 };
const CORNER_BYTES = 16;

const storingShader = ({ group, binding }: Slot): string => `
struct Numbers { start: u32, firstVertex: u32, firstInstance: u32, verticesPerInstance: u32 }

@group(${group}) @binding(${binding}) var<uniform> numbers: Numbers;
@group(${group}) @binding(${binding + 1}) var<storage, read_write> positions: array<vec4u>;

@fragment
fn store(@location(0) @interpolate(flat) bits: vec4u, @location(1) @interpolate(flat) order: vec2u) -> @location(0) vec4f {
  let earlier = (order.x - numbers.firstInstance) * numbers.verticesPerInstance;
  positions[numbers.start + earlier + (order.y - numbers.firstVertex)] = bits;
  return vec4f();
}`;

/** Nothing if the device has too few buffers. */
export const positionShading = keptWithShading((runtime, { setup, shading: { fixed } }, indexFormat) => {
  const { pipeline, state } = setup.selection!;
  const { addedSlot } = pipeline;
  const { limits } = runtime.device;
  // One dynamic offset is left for the block that lowering adds.
  const dynamicCount = fixed.layouts.flatMap(({ entries }) => entries.filter(isDynamic)).length + 1;
  const hasDynamicOffset = dynamicCount < limits.maxDynamicUniformBuffersPerPipelineLayout;
  const own = ownBindings(
    [
      { name: NUMBERS, type: "uniform", hasDynamicOffset },
      { name: POSITIONS, type: "storage" },
    ],
    addedSlot,
  );
  const lowered = lowerPositions(pipeline.program, state, {
    ...pipeline.pullingOptions(fixed.inputs, indexFormat),
    bindings: { ...addedSlot, binding: addedSlot.binding + own.length },
  });
  const fragment = { code: storingShader(addedSlot), entryPoint: "store" };
  const shading = new Shading(
    runtime,
    { ...lowered, fragment, bindings: [...own, ...lowered.bindings] },
    {
      ...fixed,
      primitive: { topology: "point-list" },
      targets: [TARGET],
      depthStencil: undefined,
      multisample: undefined,
      ignoresViewport: true,
    },
  );
  return withinLimits(shading, limits) ? shading : undefined;
});

const cornersPerPrimitive = ({ corners, draw }: Primitives): number =>
  corners * draw.shading.variant.draw.verticesPerVertex;

export const positionBytes = (primitives: Primitives): number =>
  CORNER_BYTES * cornersPerPrimitive(primitives) * primitives.count;

/** The draw that stores another's positions in a buffer, from a byte offset. */
function storingDraw(primitives: Primitives, buffer: GPUBuffer, offset: number, writer: PassWriter): Draw {
  const { runtime, arena } = writer.submission;
  const [draw] = primitives.slice(0, primitives.count);
  const shading = positionShading(runtime, draw)!;
  const numbers = Uint32Array.of(
    offset / CORNER_BYTES,
    firstDrawnVertex({ ...draw, shading }),
    draw.firstInstance,
    primitives.perInstance * cornersPerPrimitive(primitives),
  );
  const named = new Map(draw.setup.named).set(NUMBERS, arena.add(bytesOf(numbers))).set(POSITIONS, { buffer });
  return { ...draw, shading, setup: { ...draw.setup, named } };
}

/** Runs the draws' vertex stages in one pass, and waits for what they give. Gives nothing if the wait was cut short. */
export function* readPositions(draws: readonly LoweredDraw[], writer: PassWriter): Waiting<Corners[] | undefined> {
  const { submission } = writer;
  const { scratch } = submission.runtime;
  const all = draws.map((draw) => new Primitives(draw));
  const offsets = [0];
  all.forEach((primitives, i) => offsets.push(offsets[i] + positionBytes(primitives)));
  const size = offsets[all.length];

  const data = yield* submission.readBack(size, (results) => {
    const buffer = scratch.storage(POSITIONS, size);
    const { view } = scratch.texture("pixel", TARGET.format, ONE_PIXEL);
    writer.encodeAside(
      { label: "unfixed positions", colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] },
      all.map((primitives, i) => storingDraw(primitives, buffer, offsets[i], writer)),
    );
    submission.encoder.copyBufferToBuffer(buffer, 0, results, 0, size);
  });
  if (!data) return undefined;
  return all.map((primitives, i) => ({
    floats: new Float32Array(data, offsets[i], positionBytes(primitives) / 4),
    perPrimitive: cornersPerPrimitive(primitives),
  }));
}
