import { failField } from "../../internal.ts";
import { assemble, cornerCount, type IndexArray } from "../../draw/primitives.ts";
import type { Device } from "./device.ts";
import type { Draw, IndexSource } from "./draw.ts";
import { modes } from "./enums.ts";

/** Whether WebGL2 can take the draw as the caller gave it. */
export function isNative({ setup, indices, baseVertex }: Draw): boolean {
  const isReordered = setup.variant.draw.indexOrder !== undefined;
  return setup.topology in modes && !isReordered && baseVertex === 0 && !ArrayBuffer.isView(indices);
}

function readIndices({ gl, state }: Device, source: IndexSource, first: number, count: number): IndexArray {
  if (ArrayBuffer.isView(source)) return source;
  const indices = new source.format.Indices(count);
  const start = source.offset + first * indices.BYTES_PER_ELEMENT;
  const end = start + indices.byteLength;
  state.buffer(gl.COPY_READ_BUFFER)(source.buffer);
  const size = gl.getBufferParameter(gl.COPY_READ_BUFFER, gl.BUFFER_SIZE) as number;
  if (end > size && !gl.isContextLost()) {
    failField("drawIndexed", "", `It needs ${end} bytes of indices, but the buffer has ${size}.`);
  }
  gl.getBufferSubData(gl.COPY_READ_BUFFER, start, indices);
  return indices;
}

/** One instance of a draw, as single primitives that can be drawn in any grouping. */
export interface Geometry {
  /** The vertex number of each corner. */
  readonly list: Uint32Array;
  readonly corners: number;
  readonly primitives: number;
}

export function geometryOf(device: Device, { setup, indices: source, first, count, baseVertex }: Draw): Geometry {
  const { topology, variant } = setup;
  const indices = source && readIndices(device, source, first, count);
  // WebGL2 restarts in its own lists too.
  const restart = topology in modes || undefined;
  const list = assemble(
    { topology, indices, restart, first: indices ? 0 : first, count },
    "glsl",
    variant.draw.indexOrder,
  );
  const corners = cornerCount(topology);
  return {
    list: baseVertex ? list.map((vertex) => vertex + baseVertex) : list,
    corners,
    primitives: list.length / corners,
  };
}
