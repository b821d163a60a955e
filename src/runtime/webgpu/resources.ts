import { followIndices } from "./index-data.ts";
import type { Timeline } from "./timeline.ts";

export interface ViewInfo extends GPUTextureViewDescriptor {
  readonly texture: GPUTexture;
}

/** The resources whose destruction and mapping take their turn on the timeline. */
const ordered = new WeakSet<object>();
const views = new WeakMap<object, ViewInfo>();

/** A texture stands for its default view. WebGPU does not say what a view is of, so a foreign one is unknown. */
export function viewInfo(view: GPUTextureView | GPUTexture): ViewInfo | undefined {
  return "createView" in view ? { texture: view } : views.get(view);
}

/** Whether a resource will surely still be there, and unmapped, when work that was held back runs. */
export function outlastsWait(resource: GPUBindingResource | GPUQuerySet): boolean {
  if (resource instanceof GPUSampler) return true;
  return ordered.has("buffer" in resource ? resource.buffer : (views.get(resource)?.texture ?? resource));
}

export function keepInOrder<T extends GPUBuffer | GPUTexture | GPUQuerySet>(resource: T, timeline: Timeline): T {
  const destroy = resource.destroy.bind(resource);
  resource.destroy = () => void timeline.call(destroy);
  ordered.add(resource);
  return resource;
}

export function followViews(texture: GPUTexture): GPUTexture {
  // A canvas gives the same texture throughout a frame.
  if (Object.hasOwn(texture, "createView")) return texture;
  const createView = texture.createView.bind(texture);
  texture.createView = (descriptor = {}) => {
    const view = createView(descriptor);
    views.set(view, { ...descriptor, texture });
    return view;
  };
  return texture;
}

export const alignUp = (value: number, step: number): number => Math.ceil(value / step) * step;

function mapInOrder(buffer: GPUBuffer, timeline: Timeline): void {
  const mapAsync = buffer.mapAsync.bind(buffer);
  const unmap = buffer.unmap.bind(buffer);
  let mapsWaiting = 0;
  buffer.mapAsync = (...args) => {
    mapsWaiting++;
    return timeline.start(() => {
      mapsWaiting--;
      return mapAsync(...args);
    });
  };
  buffer.unmap = () => {
    // Unmapping cancels a mapping, which must have begun for that.
    if (mapsWaiting > 0) timeline.hurry();
    return unmap();
  };
}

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
  if (usage & INDEX && !(usage & (STORAGE | QUERY_RESOLVE))) followIndices(buffer);
  if (usage & (MAP_READ | MAP_WRITE)) mapInOrder(buffer, timeline);
  return keepInOrder(buffer, timeline);
}

/** A transient attachment may have no other usage. */
export const TRANSIENT_ATTACHMENT = 0x20;

/** A colour attachment may be copied, as the destination that a shader reads. */
export function createTexture(device: GPUDevice, timeline: Timeline, descriptor: GPUTextureDescriptor): GPUTexture {
  const { usage, format } = descriptor;
  const copied =
    usage & GPUTextureUsage.RENDER_ATTACHMENT && !(usage & TRANSIENT_ATTACHMENT) && !/^(depth|stencil)/.test(format);
  const texture = device.createTexture({ ...descriptor, usage: usage | (copied ? GPUTextureUsage.COPY_SRC : 0) });
  return keepInOrder(followViews(texture), timeline);
}
