// Everything that a vertex can have. Each attribute has a slot of four floats in `Context.current`.
import { MAX_TEXTURE_UNITS, MAX_VERTEX_ATTRIBS } from "../limits.ts";

export const Slot = {
  position: 0,
  normal: 1,
  color: 2,
  secondaryColor: 3,
  fogCoord: 4,
  edgeFlag: 5,
  index: 6,
  /** One for each texture unit. */
  texCoord: 7,
  /** One for each generic attribute. The first is never drawn with, since attribute 0 is the position. */
  generic: 7 + MAX_TEXTURE_UNITS,
  /** `MaterialPart` of the front, and then of the back. */
  material: 7 + MAX_TEXTURE_UNITS + MAX_VERTEX_ATTRIBS,
} as const;

export const MaterialPart = { emission: 0, ambient: 1, diffuse: 2, specular: 3, shininess: 4 } as const;
export const PARTS_PER_FACE = 5;
export const SLOT_COUNT = Slot.material + 2 * PARTS_PER_FACE;

export const genericSlot = (index: number): number => (index === 0 ? Slot.position : Slot.generic + index);

/** Materials have a mask of their own, since one has too few bits for every slot. */
export const attributeBit = (slot: number): number => (slot < Slot.material ? 1 << slot : 0);
export const materialBit = (slot: number): number => (slot < Slot.material ? 0 : 1 << (slot - Slot.material));

/** Face 0 is the front. */
export const materialSlot = (face: number, part: number): number => Slot.material + PARTS_PER_FACE * face + part;

/** The current values of a new context. */
export function initialValues(): Float32Array {
  const values = new Float32Array(4 * SLOT_COUNT).map((_, i) => Number(i % 4 === 3));
  values.set([0, 0, 1], 4 * Slot.normal);
  values.set([1, 1, 1], 4 * Slot.color);
  values[4 * Slot.edgeFlag] = values[4 * Slot.index] = 1;
  for (const face of [0, 1]) {
    values.set([0.2, 0.2, 0.2], 4 * materialSlot(face, MaterialPart.ambient));
    values.set([0.8, 0.8, 0.8], 4 * materialSlot(face, MaterialPart.diffuse));
  }
  return values;
}
