import { bytesOf } from "./snapshot.ts";

/** What an index buffer holds, so that its primitives can be assembled without a read-back. */
interface Shadow {
  /** Absent until the CPU writes something. */
  bytes?: Uint8Array<ArrayBuffer>;
  /** Whether the GPU has written since. */
  stale: boolean;
}

const shadows = new WeakMap<GPUBuffer, Shadow>();

/** Follows the writes to a buffer that no shader can write. */
export function followIndices(buffer: GPUBuffer): void {
  shadows.set(buffer, { stale: false });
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

export function noteWrite(...[buffer, offset, ...source]: Parameters<GPUQueue["writeBuffer"]>): void {
  const shadow = shadows.get(buffer);
  if (!shadow) return;
  const bytes = bytesOf(...source);
  // WebGPU refuses such a write, and reports it.
  if (offset % 4 !== 0 || offset + bytes.length > buffer.size) return;
  shadow.bytes ??= new Uint8Array(buffer.size);
  shadow.bytes.set(bytes, offset);
  if (bytes.length === buffer.size) shadow.stale = false;
}

export function noteGpuWrite(buffer: GPUBuffer): void {
  const shadow = shadows.get(buffer);
  if (shadow) shadow.stale = true;
}

export function knownIndexData(buffer: GPUBuffer): ArrayBuffer | undefined {
  const shadow = shadows.get(buffer);
  return shadow?.stale ? undefined : shadow?.bytes?.buffer;
}
