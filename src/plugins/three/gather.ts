// The primitives of a level lie all over their geometry. An index that lists them level by level makes each one draw.
import { BufferAttribute, type BufferGeometry, type GeometryGroup } from "three";
import { has } from "./bounds.ts";
import type { Piece } from "./pieces.ts";
import type { Draw } from "./surface.ts";

const indices = new WeakMap<BufferGeometry, BufferAttribute>();

/** Gives a geometry that stands in for the draw's own, and the same pieces as ranges of it. */
export function gather(draw: Draw, pieces: readonly Piece[]): { geometry: BufferGeometry; pieces: readonly Piece[] } {
  const { object, geometry, material } = draw;
  const isStrip = has(object, "isLine") && !has(object, "isLineSegments");
  if (isStrip || has(material, "wireframe") || pieces.every(({ groups }) => groups.length === 1)) {
    return { geometry, pieces };
  }
  const { count } = geometry.index ?? geometry.attributes.position;
  if (indices.get(geometry)?.count !== count) indices.set(geometry, new BufferAttribute(new Uint32Array(count), 1));
  const index = indices.get(geometry)!;
  let written = 0;
  const gathered = pieces.map((piece) => {
    const start = written;
    for (const group of piece.groups as GeometryGroup[]) {
      for (let at = group.start; at < group.start + group.count; at++) {
        index.array[written++] = geometry.index ? geometry.index.getX(at) : at;
      }
    }
    return { ...piece, groups: [{ ...draw.group, start, count: written - start }] };
  });
  index.needsUpdate = true;
  const standIn = Object.create(geometry) as BufferGeometry;
  return { geometry: Object.assign(standIn, { index, drawRange: { start: 0, count } }), pieces: gathered };
}
