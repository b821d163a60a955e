import type { Binding } from "../../../index.ts";
import type { LoweredDraw } from "../commands.ts";
import type { Pipeline } from "../pipeline.ts";
import type { Runtime } from "../runtime.ts";
import type { Shading } from "../shading.ts";

// For the methods that run the caller's draw with a fragment shader of their own.

export type Slot = Pipeline["addedSlot"];

/** A buffer of such a shader. It is supplied by its name, which has a space as no name in a shader can. */
export interface OwnBuffer extends GPUBufferBindingLayout {
  readonly name: string;
}

export function ownBindings(buffers: readonly OwnBuffer[], { group, binding: first }: Slot): Binding[] {
  return buffers.map(({ name, ...buffer }, i) => {
    const layout = { binding: first + i, visibility: GPUShaderStage.FRAGMENT, buffer };
    const kind = buffer.type === "uniform" ? "uniform-buffer" : "storage-buffer";
    return { name, kind, group, binding: first + i, added: true, stages: ["fragment"], layout };
  });
}

export function withinLimits({ groups }: Shading, limits: GPUSupportedLimits): boolean {
  const entries = groups.flatMap(({ layout }) => layout.entries);
  const count = (stage: number, isUniform: boolean): number =>
    entries.filter(
      ({ visibility, buffer }) =>
        visibility & stage && buffer && ((buffer.type ?? "uniform") === "uniform") === isUniform,
    ).length;
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  return (
    count(VERTEX, false) <= (limits.maxStorageBuffersInVertexStage ?? limits.maxStorageBuffersPerShaderStage) &&
    count(FRAGMENT, false) <= (limits.maxStorageBuffersInFragmentStage ?? limits.maxStorageBuffersPerShaderStage) &&
    Math.max(count(VERTEX, true), count(FRAGMENT, true)) <= limits.maxUniformBuffersPerShaderStage
  );
}

/** Keeps what `derive` makes for as long as the draw's own pipeline is kept. Pulled indices need one for each format. */
export function keptWithShading<T>(
  derive: (runtime: Runtime, draw: LoweredDraw, indexFormat?: GPUIndexFormat) => T,
): (runtime: Runtime, draw: LoweredDraw) => T {
  const cache = new WeakMap<Shading, Map<GPUIndexFormat | undefined, T>>();
  return (runtime, draw) => {
    const indexFormat = draw.indices?.format as GPUIndexFormat | undefined;
    if (!cache.has(draw.shading)) cache.set(draw.shading, new Map());
    const byFormat = cache.get(draw.shading)!;
    if (!byFormat.has(indexFormat)) byFormat.set(indexFormat, derive(runtime, draw, indexFormat));
    return byFormat.get(indexFormat)!;
  };
}
