import { fail } from "../base/error.ts";
import { member, reference } from "../ir/expressions.ts";
import type { Module, Slot, Stage } from "../ir/module.ts";
import type { Expression, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { partCount, structType, typeName, type Type } from "../ir/types.ts";
import { scalarsOf } from "../ir/values.ts";

/** The buffers and handles of a program, each with a slot. */
export interface Resources {
  /** What to put in place of each of the modules' resources that linking changed. */
  readonly replacements: ReadonlyMap<Variable, Expression>;
  /** Each stage's resources as they are after linking, used or not. */
  readonly declared: Partial<Record<Stage, readonly Variable[]>>;
  /** The loose uniforms of all stages, in the order of their block's members. */
  readonly loose: readonly Variable[];
  readonly slots: SlotSet;
  /** The name of every resource, in either stage. */
  readonly names: { has(name: string): boolean };
}

export const LOOSE_BLOCK = "uniforms";

export const slotKey = ({ group = 0, binding = 0 }: Partial<Slot>): number => binding * 256 + group;

/** The slots that are taken. It may sit on top of another set, which it leaves as it is. */
export class SlotSet {
  readonly #taken = new Set<number>();
  readonly #below: SlotSet | undefined;
  lastGroup = -1;

  constructor(below?: SlotSet) {
    this.#below = below;
  }

  has(slot: Slot): boolean {
    return this.#taken.has(slotKey(slot)) || !!this.#below?.has(slot);
  }

  take(slot: Slot): Slot {
    this.#taken.add(slotKey(slot));
    this.lastGroup = Math.max(this.lastGroup, slot.group);
    return slot;
  }

  takeFree(group: number, binding: number): Slot {
    while (this.has({ group, binding })) binding++;
    return this.take({ group, binding });
  }
}

/** Each stage has its own struct types, so across stages they are equal by their members. */
export function sameShape(a: Type, b: Type): boolean {
  if (a.kind === "array" && b.kind === "array") return a.length === b.length && sameShape(a.element, b.element);
  if (a.kind !== "struct" || b.kind !== "struct") return a === b;
  const matches = (i: number): boolean =>
    a.members[i].name === b.members[i].name && sameShape(a.members[i].type, b.members[i].type);
  return partCount(a) === partCount(b) && a.members.every((_, i) => matches(i));
}

function checkAgreement(first: Variable, second: Variable): void {
  const name = second.resource?.blockName ?? second.name;
  if (!sameShape(first.type, second.type)) {
    const types = `${typeName(first.type)} and ${typeName(second.type)}`;
    fail(second.at, `The stages declare the uniform "${name}" with different types: ${types}.`);
  }
  const [a, b] = [first.initial?.value, second.initial?.value];
  if (a !== undefined && b !== undefined && scalarsOf(a).join() !== scalarsOf(b).join()) {
    fail(second.at, `The stages give the uniform "${name}" different initial values.`);
  }
}

function mergeLoose(modules: readonly Module[]): Variable[] {
  const byName = new Map<string, Variable>();
  for (const { resources } of modules) {
    for (const uniform of resources) {
      if (uniform.space !== "loose") continue;
      const earlier = byName.get(uniform.name);
      if (earlier) checkAgreement(earlier, uniform);
      if (!earlier?.initial) byName.set(uniform.name, uniform);
    }
  }
  return [...byName.values()];
}

/** GLSL's stages share a resource by its name, and a block by its block name. */
const linkName = ({ name, space, resource }: Variable): string =>
  resource?.samplerOf ? `sampler ${resource.samplerOf}` : `${space} ${resource?.blockName ?? name}`;

/** Takes the slots that the source asks for. OpenGL counts blocks and textures apart, so theirs may clash. */
function explicitSlots(modules: readonly Module[], slots: SlotSet): Map<Variable, Slot> {
  const placed = new Map<Variable, Slot>();
  const holders = new Map<number, Variable>();
  for (const { language, resources } of modules) {
    for (const resource of resources) {
      const { group = 0, binding } = resource.resource ?? {};
      if (binding === undefined) continue;
      const holder = holders.get(slotKey({ group, binding })) ?? resource;
      if (language === "glsl" && (holder.space !== resource.space || holder.type.kind !== resource.type.kind)) continue;
      holders.set(slotKey({ group, binding }), holder);
      placed.set(resource, slots.take({ group, binding }));
    }
  }
  return placed;
}

/** Gathers the loose uniforms in one std140 block, and gives every resource a slot and a name of its own. */
export function linkResources(modules: readonly Module[]): Resources {
  const slots = new SlotSet();
  const placed = explicitSlots(modules, slots);
  const loose = mergeLoose(modules);
  const replacements = new Map<Variable, Expression>();
  const firstByName = new Map<string, Variable>();
  const slotsByName = new Map<string, number>();
  const textureNames = new Map<string, string>();
  const nextBindings: number[] = [];

  const freeSlot = (group: number): Slot => {
    const slot = slots.takeFree(group, nextBindings[group] ?? 0);
    nextBindings[group] = slot.binding + 1;
    return slot;
  };

  const uniqueName = (name: string, slot: Slot): string => {
    while ((slotsByName.get(name) ?? slotKey(slot)) !== slotKey(slot)) name += `_${slot.group}_${slot.binding}`;
    slotsByName.set(name, slotKey(slot));
    return name;
  };

  const bind = (resource: Variable, linksByName: boolean): Variable => {
    const first = linksByName ? firstByName.get(linkName(resource)) : undefined;
    if (first) checkAgreement(first, resource);
    const slot = placed.get(resource) ?? (first && placed.get(first)) ?? freeSlot(resource.resource?.group ?? 0);
    placed.set(resource, slot);
    if (linksByName) firstByName.set(linkName(resource), resource);

    const name = uniqueName(resource.name, slot);
    if (resource.type.kind === "texture") textureNames.set(resource.name, name);
    const samplerOf = textureNames.get(resource.resource?.samplerOf ?? "") ?? resource.resource?.samplerOf;
    if (!linksByName && name === resource.name) return resource;
    const placement = Object.assign({}, resource.resource, slot, { samplerOf });
    const bound = variable(name, resource.type, resource.space, { resource: placement, at: resource.at });
    replacements.set(resource, reference(bound));
    return bound;
  };

  const looseSlot = loose.length > 0 ? freeSlot(0) : undefined;
  const bindAll = ({ language, resources }: Module): Variable[] => {
    const bound = resources.filter(({ space }) => space !== "loose").map((one) => bind(one, language === "glsl"));
    const own = new Map(resources.filter(({ space }) => space === "loose").map((one) => [one.name, one]));
    if (!looseSlot || own.size === 0) return bound;

    const members = loose.map(({ name, type }) => ({ name, type: own.get(name)?.type ?? type }));
    const block = variable(uniqueName(LOOSE_BLOCK, looseSlot), structType("Uniforms", members), "uniform", {
      resource: { rules: "std140", loose: true, ...looseSlot },
    });
    members.forEach(({ name }, i) => own.has(name) && replacements.set(own.get(name)!, member(reference(block), i)));
    return [block, ...bound];
  };
  const declared = Object.fromEntries(modules.map((module) => [module.stage, bindAll(module)]));
  return { replacements, declared, loose, slots, names: slotsByName };
}
