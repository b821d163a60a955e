// The named parts of a uniform buffer.
import type { Layout } from "../ir/layout.ts";
import type { Value } from "../ir/nodes.ts";
import type { StructType } from "../ir/types.ts";
import { partsOf } from "../ir/values.ts";

/** A named part of a uniform buffer. */
export interface Place {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
  readonly initial?: Value;
}

export const membersOf = ({ offset, layout, initial }: Place, prefix: string): Place[] =>
  (layout.members ?? []).map((member, i) => ({
    name: prefix + (layout.type as StructType).members[i].name,
    offset: offset + member.offset,
    layout: member.layout,
    initial: initial === undefined ? undefined : partsOf(initial)[i],
  }));

export const elementOf = ({ name, offset, layout, initial }: Place, i: number): Place => ({
  name: `${name}[${i}]`,
  offset: offset + i * layout.stride,
  layout: layout.element!,
  initial: initial === undefined ? undefined : partsOf(initial)[i],
});
