// Draws whose shader pulls its own vertices, as it does to turn a point, a line or a polygon's edge into a quad.

import { indexBytes } from "./indices.ts";
import type { Supplied } from "./pipeline.ts";
import { changed, copyBindings, type DrawRecord } from "./records.ts";

/** The draw that the device gets: it has more vertices, and its index buffer is one of its bindings. */
export function expand(draw: DrawRecord, pulledIndices: Supplied | undefined = draw.form.pulledIndices): DrawRecord {
  const { expansion, pieces, pullAlignment } = draw.form;
  let { first, bindings } = draw;
  if (pulledIndices) {
    const start = Math.floor(first / pieces) * indexBytes[draw.indexFormat];
    const offset = start - (start % pullAlignment);
    bindings = copyBindings(bindings);
    bindings.resources[pulledIndices.position] = draw.indexBuffer;
    bindings.offsets[pulledIndices.position] = offset;
    first -= (pieces * offset) / indexBytes[draw.indexFormat];
  }
  return changed(draw, {
    bindings,
    indexBuffer: undefined,
    first: first * expansion,
    count: draw.count * expansion,
    baseVertex: 0,
  });
}
