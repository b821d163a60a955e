// Describes the attributes that a vertex stage reads.
import { typeName, type PlainType } from "../ir/types.ts";
import { isUsed, type LinkedStage } from "../link/link.ts";
import { locationsOf, type PortPart } from "../link/port-parts.ts";
import type { Attribute, ScalarName } from "./reflection.ts";

const initialValues = new Map([
  ["gl_Color", [1, 1, 1, 1]],
  ["gl_Normal", [0, 0, 1, 1]],
]);

export const describeAttribute = (name: string, type: PlainType, location: number, added: boolean): Attribute => ({
  name,
  type: typeName(type),
  scalar: type.scalar as ScalarName,
  components: type.size,
  location,
  added,
  initial: (added && name === "edgeFlag" ? [1, 0, 0, 1] : initialValues.get(name)) ?? [0, 0, 0, 1],
});

/** The attributes that the shader reads. Those without a location count up in the order of declaration. */
export function attributesOf(vertex: LinkedStage | undefined): [PortPart, Attribute][] {
  const parts = vertex?.inputs.filter((part) => isUsed(vertex, part)) ?? [];
  return locationsOf(parts).map((location, i) => [
    parts[i],
    describeAttribute(parts[i].name, parts[i].type, location, false),
  ]);
}
