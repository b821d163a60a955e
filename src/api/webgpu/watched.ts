// The only file that replaces methods on the caller's objects. The wrapper hands out WebGPU's own objects, and these
// promises about them cannot be kept in any other way:
// - A view from `texture.createView()` can be blended into, though WebGPU does not say what a view is of.
// - Indices that the CPU wrote, through a mapping or through the device's own queue, are rearranged with no read-back.
// - While a submission waits for a read-back, `destroy`, `mapAsync` and the device's own queue stay in order with it.

import { GpuBuffer } from "../../device/webgpu/resources.ts";
import { Timeline } from "../../draw/timeline.ts";

export interface ViewInfo extends GPUTextureViewDescriptor {
  readonly texture: GPUTexture;
}

const timelines = new WeakMap<GPUDevice, Timeline>();
const views = new WeakMap<object, ViewInfo>();
const buffers = new WeakMap<GPUBuffer, GpuBuffer>();
/** The resources whose destruction and mapping take their turn on the timeline. */
const ordered = new WeakSet<object>();
/** What the CPU has written to each index buffer that no shader can write. It is absent until the first write. */
const writtenIndices = new WeakMap<GPUBuffer, { bytes?: Uint8Array; isStale: boolean }>();

/** A texture stands for its default view. A view of a texture that is not watched is unknown. */
export const viewInfo = (view: object): ViewInfo | undefined =>
  "createView" in view ? { texture: view as GPUTexture } : views.get(view);

/** A buffer as the drawing layer sees it. */
export const bufferOf = (buffer: GPUBuffer): GpuBuffer =>
  buffers.get(buffer) ?? buffers.set(buffer, new GpuBuffer(buffer)).get(buffer)!;

/** Whether a resource will surely still be there, and unmapped, when work that was held back runs. */
export function outlastsWait(resource: GPUBindingResource | GPUQuerySet): boolean {
  if (ordered.has(resource) || resource instanceof GPUSampler) return true;
  return ordered.has("buffer" in resource ? resource.buffer : (views.get(resource)?.texture ?? resource));
}

/** The bytes of a buffer or a view, or of the part that `writeBuffer` would take: a typed array counts in elements. */
export function bytesIn(data: ArrayBufferView | ArrayBufferLike, first = 0, count?: number): Uint8Array {
  const unit = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const [buffer, start] = ArrayBuffer.isView(data) ? [data.buffer, data.byteOffset] : [data, 0];
  return new Uint8Array(
    buffer,
    start + first * unit,
    count === undefined ? data.byteLength - first * unit : count * unit,
  );
}

function noteWrite(...[buffer, offset, ...source]: Parameters<GPUQueue["writeBuffer"]>): void {
  const written = writtenIndices.get(buffer);
  if (!written) return;
  const bytes = bytesIn(...source);
  // WebGPU refuses such a write, and reports it.
  if (offset % 4 !== 0 || offset + bytes.length > buffer.size) return;
  (written.bytes ??= new Uint8Array(buffer.size)).set(bytes, offset);
  if (bytes.length === buffer.size) written.isStale = false;
  if (!written.isStale) bufferOf(buffer).contents = written.bytes;
}

export function noteGpuWrite(buffer: GPUBuffer): void {
  const written = writtenIndices.get(buffer);
  if (!written) return;
  written.isStale = true;
  bufferOf(buffer).contents = undefined;
}

/** Every wrapper of a device shares one. A call on the device's own queue first finishes all that waits on it. */
export function timelineOf(device: GPUDevice): Timeline {
  if (timelines.has(device)) return timelines.get(device)!;
  const { queue } = device;
  const timeline = new Timeline();
  for (const name of ["submit", "writeBuffer", "writeTexture", "copyExternalImageToTexture"] as const) {
    const original = queue[name].bind(queue) as (...args: unknown[]) => undefined;
    queue[name] = (...args: unknown[]) => {
      timeline.hurry();
      original(...args);
      if (name === "writeBuffer") noteWrite(...(args as Parameters<GPUQueue["writeBuffer"]>));
    };
  }
  const workDone = queue.onSubmittedWorkDone.bind(queue);
  queue.onSubmittedWorkDone = () => timeline.start(workDone);
  timelines.set(device, timeline);
  return timeline;
}

export function watchDestroy<T extends GPUBuffer | GPUTexture | GPUQuerySet>(resource: T, timeline: Timeline): T {
  const destroy = resource.destroy.bind(resource);
  resource.destroy = () => void timeline.call(destroy);
  ordered.add(resource);
  return resource;
}

export function watchViews(texture: GPUTexture): GPUTexture {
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

export function watchIndices(buffer: GPUBuffer): void {
  writtenIndices.set(buffer, { isStale: false });
  if (buffer.mapState !== "mapped") return;
  const getMappedRange = buffer.getMappedRange.bind(buffer);
  const unmap = buffer.unmap.bind(buffer);
  const ranges: [offset: number, data: ArrayBuffer][] = [];
  buffer.getMappedRange = (offset = 0, size = buffer.size - offset) => {
    const data = getMappedRange(offset, size);
    ranges.push([offset, data]);
    return data;
  };
  buffer.unmap = () => {
    for (const [offset, data] of ranges.splice(0)) noteWrite(buffer, offset, data);
    return unmap();
  };
}

export function watchMapping(buffer: GPUBuffer, timeline: Timeline): void {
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

/** Reports each bind group and indirect buffer that a compute pass is given. */
export function watchComputePass(
  pass: GPUComputePassEncoder,
  onGroup: (group: GPUBindGroup) => void,
  onBuffer: (buffer: GPUBuffer) => void,
): void {
  const setBindGroup = pass.setBindGroup.bind(pass) as (...args: unknown[]) => undefined;
  const dispatchIndirect = pass.dispatchWorkgroupsIndirect.bind(pass);
  pass.setBindGroup = (index: number, group: GPUBindGroup | null | undefined, ...offsets: unknown[]) => {
    if (group) onGroup(group);
    return setBindGroup(index, group, ...offsets);
  };
  pass.dispatchWorkgroupsIndirect = (buffer, offset) => {
    onBuffer(buffer);
    return dispatchIndirect(buffer, offset);
  };
}
