import { layoutOf, type Layout } from "../ir/layout.ts";
import type { Slot } from "../ir/module.ts";
import type { Value, Variable } from "../ir/nodes.ts";
import { partCount, typeName, type MatrixType, type PlainType, type StructType } from "../ir/types.ts";
import { partsOf, scalarsOf } from "../ir/values.ts";
import type { Linked } from "../link/link.ts";
import type { Binding, ScalarName, Uniform } from "./reflection.ts";
import { slotKey } from "../link/resources.ts";

/** A named part of a uniform buffer. */
export interface Place {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
  readonly initial?: Value;
}

export interface UniformBlock {
  readonly variable: Variable;
  readonly slot: Slot;
  readonly whole: Place;
  /** What the source names directly: the block, or its members if it has no name of its own there. */
  readonly roots: readonly Place[];
  readonly used: boolean;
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

/** One for each uniform buffer that a stage declares. */
export function uniformBlocks({ resources, vertex, fragment }: Linked, bound: readonly Slot[]): UniformBlock[] {
  const usedSlots = new Set(bound.map(slotKey));
  const isRead = (variable: Variable): boolean =>
    [vertex, fragment].some((stage) => stage?.usage.variables.has(variable));
  const declared = Object.values(resources.declared)
    .flat()
    .filter(({ space }) => space === "uniform");
  // Unused WGSL variables may share a slot with the one that is used, which must come last to win.
  declared.sort((a, b) => Number(isRead(a)) - Number(isRead(b)));

  const bySlot = new Map(declared.map((variable) => [slotKey(variable.resource!), variable]));
  return [...bySlot].map(([key, variable]) => {
    const { group = 0, binding = 0, rules = "wgsl", blockName, loose } = variable.resource!;
    const whole = { name: blockName ?? variable.name, offset: 0, layout: layoutOf(variable.type, rules) };
    let roots: Place[] = loose || blockName === variable.name ? membersOf(whole, "") : [whole];
    if (loose) roots = roots.map((place) => ({ ...place, initial: resources.loose.get(place.name)!.initial?.value }));
    return { variable, slot: { group, binding }, whole, roots, used: usedSlots.has(key) };
  });
}

function describe(place: Place, slot: Slot & Pick<Uniform, "added">, uniforms: Uniform[]): void {
  const { name, offset, layout, initial } = place;
  const value = layout.type.kind === "array" ? layout.element! : layout;
  if (layout.members) {
    for (const member of membersOf(place, `${name}.`)) describe(member, slot, uniforms);
  } else if (value.members || value.type.kind === "array") {
    for (let i = 0; i < partCount(layout.type); i++) describe(elementOf(place, i), slot, uniforms);
  } else {
    const type = value.type as PlainType | MatrixType;
    uniforms.push({
      name,
      type: typeName(layout.type),
      scalar: type.scalar as ScalarName,
      rows: type.kind === "matrix" ? type.rows : type.size,
      columns: type.kind === "matrix" ? type.columns : 1,
      length: value === layout ? 1 : partCount(layout.type),
      ...slot,
      offset,
      arrayStride: value === layout ? 0 : layout.stride,
      matrixStride: value.stride,
      rowMajor: value.rowMajor,
      ...(initial !== undefined && { initial: scalarsOf(initial) }),
    });
  }
}

export function describeUniforms(blocks: readonly UniformBlock[]): Uniform[] {
  const uniforms: Uniform[] = [];
  for (const { roots, slot, used } of blocks)
    if (used) for (const root of roots) describe(root, { ...slot, added: false }, uniforms);
  return uniforms;
}

/** The members of the block that lowering added. */
export function describeAddedUniforms({ name, group, binding }: Binding, layout: Layout): Uniform[] {
  const uniforms: Uniform[] = [];
  describe({ name, offset: 0, layout }, { group, binding, added: true }, uniforms);
  return uniforms;
}
