// Describes a program's uniform buffers, and the place of each uniform in them.
import { layoutOf, type Layout } from "../ir/layout.ts";
import type { Slot } from "../ir/module.ts";
import type { Variable } from "../ir/nodes.ts";
import { partCount, typeName, type MatrixType, type PlainType } from "../ir/types.ts";
import { scalarsOf } from "../ir/values.ts";
import type { Linked } from "../link/link.ts";
import { slotKey, type Resources } from "../link/resources.ts";
import { bufferSize } from "./bindings.ts";
import { elementOf, membersOf, type Place } from "./places.ts";
import type { Binding, ScalarName, Uniform } from "./reflection.ts";

/** One uniform buffer. Each stage may declare its own part of it, under its own names. */
export interface UniformBlock {
  readonly name: string;
  readonly slot: Slot;
  readonly size: number;
  /** What the sources name directly: the block, or its members if it has no name of its own there. */
  readonly roots: readonly Place[];
  /** Other names for its parts: by the instance's name, by a member's alone, and by either with a member. */
  readonly aliases: readonly Place[];
  readonly used: boolean;
}

function placesOf(
  { name, type, resource }: Variable,
  loose: Resources["loose"],
): Pick<UniformBlock, "roots" | "aliases"> {
  const { rules = "wgsl", blockName, sourceName = name } = resource!;
  const whole = { name: blockName ?? name, offset: 0, layout: layoutOf(type, rules) };
  const members = membersOf(whole, "");
  const instance = { ...whole, name };
  if (resource!.loose) {
    return {
      roots: members.map((place) => ({ ...place, initial: loose.get(place.name)!.initial?.value })),
      aliases: [instance],
    };
  }
  const qualified = [whole.name, sourceName].flatMap((prefix) => membersOf(whole, `${prefix}.`));
  return { roots: blockName === sourceName ? members : [whole], aliases: [instance, ...members, ...qualified] };
}

/** One for each uniform buffer that a stage declares. */
export function uniformBlocks({ resources, vertex, fragment }: Linked, bound: readonly Slot[]): UniformBlock[] {
  const usedSlots = new Set(bound.map(slotKey));
  const isRead = (variable: Variable): boolean =>
    [vertex, fragment].some((stage) => stage?.usage.variables.has(variable));
  const declared = Object.values(resources.declared)
    .flat()
    .filter(({ space }) => space === "uniform");
  declared.sort((a, b) => Number(isRead(a)) - Number(isRead(b)));
  const bySlot = new Map<number, Variable[]>();
  for (const variable of declared) {
    const key = slotKey(variable.resource!);
    // Unused WGSL variables may share a slot with the one that is used, and then say nothing of its contents.
    const earlier = bySlot.get(key)?.filter((other) => other.resource!.blockName ?? isRead(other));
    bySlot.set(key, [...(earlier ?? []), variable]);
  }

  return [...bySlot].map(([key, variables]) => {
    const { name, resource } = variables.find(isRead) ?? variables[0];
    const { group = 0, binding = 0, loose } = resource!;
    // Where two have one name, the longer comes last to win.
    const views = loose ? variables.slice(-1) : variables.sort((a, b) => bufferSize(a) - bufferSize(b));
    const places = views.map((view) => placesOf(view, resources.loose));
    const aliases = new Map(
      places.flatMap(({ aliases }) => aliases).map((place) => [`${place.name} ${place.offset}`, place]),
    );
    return {
      name,
      slot: { group, binding },
      size: bufferSize(views.at(-1)!),
      roots: places.flatMap(({ roots }) => roots),
      aliases: [...aliases.values()],
      used: usedSlots.has(key),
    };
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
  return blocks.flatMap(({ roots, slot, used }) => {
    const uniforms: Uniform[] = [];
    if (used) for (const root of roots) describe(root, { ...slot, added: false }, uniforms);
    // Both stages may declare the same member.
    return [...new Map(uniforms.map((uniform) => [`${uniform.name} ${uniform.offset}`, uniform])).values()];
  });
}

/** The members of the block that lowering added. */
export function describeAddedUniforms({ name, group, binding }: Binding, layout: Layout): Uniform[] {
  const uniforms: Uniform[] = [];
  describe({ name, offset: 0, layout }, { group, binding, added: true }, uniforms);
  return uniforms;
}
