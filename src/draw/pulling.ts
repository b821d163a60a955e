// Draws whose shader pulls its vertices from storage, as it does to turn a point into a quad.

import { indexBytes } from "./indices.ts";
import type { Supplied } from "./pipeline.ts";
import { changed, copyBindings, type DrawRecord } from "./records.ts";
import { PULL_ALIGNMENT } from "./uniforms.ts";

/** The draw that the device gets: it has more vertices, and its index buffer is one of its bindings. */
export function expand(draw: DrawRecord, pulledIndices: Supplied | undefined = draw.form.pulledIndices): DrawRecord {
  const { expansion } = draw.form;
  let { first, bindings } = draw;
  if (pulledIndices) {
    const start = first * indexBytes[draw.indexFormat];
    const offset = start - (start % PULL_ALIGNMENT);
    bindings = copyBindings(bindings);
    bindings.resources[pulledIndices.position] = draw.indexBuffer;
    bindings.offsets[pulledIndices.position] = offset;
    first -= offset / indexBytes[draw.indexFormat];
  }
  return changed(draw, {
    bindings,
    indexBuffer: undefined,
    first: first * expansion,
    count: draw.count * expansion,
    baseVertex: 0,
  });
}
