import { mapped } from "../base/lists.ts";
import type { Resource } from "./nodes.ts";
import { partCount, partType, plainType, type StructType, type Type } from "./types.ts";

export type LayoutRules = NonNullable<Resource["rules"]>;

/** Where a type's bytes lie in a buffer. A bool takes four. A runtime-sized array counts as one element. */
export interface Layout {
  readonly type: Type;
  readonly size: number;
  readonly align: number;
  /** From one element of an array, or one column of a matrix (row, if `rowMajor`), to the next. Otherwise 0. */
  readonly stride: number;
  readonly rowMajor: boolean;
  /** An array's element, or a matrix's column (row, if `rowMajor`). */
  readonly element?: Layout;
  readonly members?: readonly { readonly offset: number; readonly layout: Layout }[];
}

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** The rules differ in one way: std140 aligns arrays, matrices and structs to 16 bytes. */
const leastAlign = (rules: LayoutRules): number => (rules === "std140" ? 16 : 1);

/** By the type's id. A scalar or a vector lies alike under all rules. */
const plainLayouts: Layout[] = [];

export function layoutOf(type: Type, rules: LayoutRules, rowMajor = false): Layout {
  if (type.kind === "struct") return structLayout(type, rules, rowMajor);
  if (type.kind !== "array" && type.kind !== "matrix") return (plainLayouts[type.id] ??= plainLayout(type));
  const byRows = type.kind === "matrix" && rowMajor;
  const element = layoutOf(byRows ? plainType(type.scalar, type.columns) : partType(type), rules, rowMajor);
  const align = Math.max(element.align, leastAlign(rules));
  const stride = roundUp(element.size, align);
  const size = stride * (byRows ? type.rows : partCount(type) || 1);
  return { type, size, align, stride, rowMajor: byRows, element, members: undefined };
}

function plainLayout(type: Type): Layout {
  const bytes = type.scalar === "f16" ? 2 : 4;
  const lanes = partCount(type) || 1;
  const align = bytes * (lanes === 3 ? 4 : lanes);
  return { type, size: bytes * lanes, align, stride: 0, rowMajor: false, element: undefined, members: undefined };
}

function structLayout(type: StructType, rules: LayoutRules, rowMajor: boolean): Layout {
  let end = 0;
  let align = leastAlign(rules);
  const members = mapped(type.members, (member) => {
    const layout = layoutOf(member.type, rules, member.rowMajor ?? rowMajor);
    const memberAlign = member.align ?? layout.align;
    const offset = member.offset ?? roundUp(end, memberAlign);
    end = offset + (member.size ?? layout.size);
    align = Math.max(align, memberAlign);
    return { offset, layout };
  });
  return { type, size: roundUp(end, align), align, stride: 0, rowMajor: false, element: undefined, members };
}
