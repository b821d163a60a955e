// Makes the caller's resources with the usages that lowering needs, and presents them to the drawing layer.

import type { Capabilities, Texture } from "../../device/device.ts";
import { GpuBuffer, hasDepth, isLinear, type GpuSampler, type GpuView } from "../../device/webgpu/resources.ts";
import { alignUp } from "../../draw/stream.ts";
import type { Timeline } from "../../draw/timeline.ts";
import { bufferOf, viewInfo, watchDestroy, watchIndices, watchMapping, watchViews } from "./watched.ts";

/** Vertices and indices may be pulled from storage, and indices and indirect arguments may be read back. */
export function createBuffer(device: GPUDevice, timeline: Timeline, descriptor: GPUBufferDescriptor): GPUBuffer {
  const { VERTEX, INDEX, INDIRECT, STORAGE, COPY_SRC, QUERY_RESOLVE, MAP_READ, MAP_WRITE } = GPUBufferUsage;
  const { usage, size } = descriptor;
  const pulled = (usage & (VERTEX | INDEX)) !== 0;
  const buffer = device.createBuffer({
    ...descriptor,
    // Storage is bound in whole words.
    size: pulled ? alignUp(size, 4) : size,
    usage: usage | (pulled ? STORAGE : 0) | (usage & (INDEX | INDIRECT) ? COPY_SRC : 0),
  });
  if (usage & INDEX && !(usage & (STORAGE | QUERY_RESOLVE))) watchIndices(buffer);
  if (usage & (MAP_READ | MAP_WRITE)) watchMapping(buffer, timeline);
  return watchDestroy(buffer, timeline);
}

/** A transient attachment may have no other usage. */
export const TRANSIENT_ATTACHMENT = 0x20;

/** A colour attachment may be copied, as the destination that a shader reads. */
export function createTexture(device: GPUDevice, timeline: Timeline, descriptor: GPUTextureDescriptor): GPUTexture {
  const { usage, format } = descriptor;
  const copied =
    usage & GPUTextureUsage.RENDER_ATTACHMENT && !(usage & TRANSIENT_ATTACHMENT) && !/^(depth|stencil)/.test(format);
  const texture = device.createTexture({ ...descriptor, usage: usage | (copied ? GPUTextureUsage.COPY_SRC : 0) });
  return watchDestroy(watchViews(texture), timeline);
}

const samplers = new WeakMap<GPUSampler, GpuSampler>();
const textureViews = new WeakMap<object, GpuView>();

export function createSampler(device: GPUDevice, descriptor: GPUSamplerDescriptor = {}): GPUSampler {
  const handle = device.createSampler(descriptor);
  samplers.set(handle, { kind: "sampler", handle, filters: isLinear(descriptor) });
  return handle;
}

/** A foreign sampler does not tell whether it filters, which is then left for WebGPU to judge. */
export const samplerOf = (handle: GPUSampler): GpuSampler =>
  samplers.get(handle) ?? samplers.set(handle, { kind: "sampler", handle, filters: false }).get(handle)!;

/** The layer only marks the texture behind a view as used, and needs no mark on the caller's. */
const CALLERS_TEXTURE = { usedIn: 0 } as Texture;

/** Of a texture with depth and stencil, a shader reads depth. A foreign view is taken to be filterable. */
export function viewOf(given: GPUTextureView | GPUTexture | GPUExternalTexture, capabilities: Capabilities): GpuView {
  if (!textureViews.has(given)) {
    const info = viewInfo(given);
    const format = info?.texture.format;
    const needsAspect = format && hasDepth(format) && (info.aspect ?? "all") === "all";
    const handle = needsAspect ? info.texture.createView({ ...info, format: undefined, aspect: "depth-only" }) : given;
    textureViews.set(given, {
      kind: "view",
      texture: CALLERS_TEXTURE,
      handle,
      isFilterable: !format || capabilities.canFilter(format),
    });
  }
  return textureViews.get(given)!;
}

/** A buffer that ends early, for a shader that reads it as storage. */
export function bufferUpTo(buffer: GPUBuffer, end: number): GpuBuffer {
  const whole = bufferOf(buffer);
  if (end >= whole.size) return whole;
  const part = new GpuBuffer(buffer, { size: alignUp(end, 4) });
  return Object.defineProperty(part, "contents", { get: () => whole.contents });
}
