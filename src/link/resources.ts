// Gives each buffer, texture and sampler of a program one slot and one name, and gathers loose uniforms in blocks.
import { member, reference } from "../ir/expressions.ts";
import { resourceAt, type Module, type Slot, type Stage } from "../ir/module.ts";
import type { Expression, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { addMember, structType, type Type } from "../ir/types.ts";
import { checkAgreement } from "./agreement.ts";

/** The buffers and handles of a program, each with a slot. */
export interface Resources {
  /** What to put in place of each of the modules' resources that linking changed. */
  readonly replacements: ReadonlyMap<Variable, Expression>;
  /** Each stage's resources as they are after linking, used or not. */
  readonly declared: Partial<Record<Stage, readonly Variable[]>>;
  /** The loose uniforms of all stages, by name. */
  readonly loose: ReadonlyMap<string, Variable>;
  readonly slots: SlotSet;
  /** The name of every resource, in either stage. */
  readonly names: { has(name: string): boolean };
}

const LOOSE_BLOCK = "uniforms";

export type BlockOf = (uniform: string) => string | undefined;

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

function mergeLoose(modules: readonly Module[]): Map<string, Variable> {
  const byName = new Map<string, Variable>();
  for (const { resources } of modules) {
    for (const uniform of resources) {
      if (uniform.space !== "loose") continue;
      const earlier = byName.get(uniform.name);
      if (earlier) checkAgreement(earlier, uniform);
      if (!earlier?.initial) byName.set(uniform.name, uniform);
    }
  }
  return byName;
}

function blocksOf(loose: Resources["loose"], blockOf: BlockOf | undefined): Map<string, Variable[]> {
  const blocks = new Map<string, Variable[]>();
  for (const uniform of loose.values()) {
    const name = blockOf?.(uniform.name) ?? LOOSE_BLOCK;
    if (!blocks.get(name)?.push(uniform)) blocks.set(name, [uniform]);
  }
  return blocks;
}

/** One stage's view of a block of loose uniforms, if it declares any of them. Each has its own struct types. */
function looseBlock(
  name: string,
  members: readonly Variable[],
  { resources }: Module,
  replacements: Map<Variable, Expression>,
  declare: (type: Type) => Variable,
): Variable[] {
  const own = new Map<string, Variable>();
  for (const resource of resources) if (resource.space === "loose") own.set(resource.name, resource);
  if (!members.some((shared) => own.has(shared.name))) return [];

  const type = structType(name[0].toUpperCase() + name.slice(1), []);
  const block = declare(type);
  const whole = reference(block);
  for (const shared of members) {
    const uniform = own.get(shared.name);
    const position = addMember(type, { name: shared.name, type: (uniform ?? shared).type });
    if (uniform) replacements.set(uniform, member(whole, position));
  }
  return [block];
}

/** GLSL's stages share a resource by its name, and a block by its block name, unless they give it different bindings. */
const linkName = ({ name, space, resource }: Variable): string => `${space} ${resource?.blockName ?? name}`;

const haveOtherBindings = ({ resource: a }: Variable, { resource: b }: Variable): boolean =>
  a?.binding !== undefined && b?.binding !== undefined && slotKey(a) !== slotKey(b);

/** Takes the slots that the source asks for. OpenGL counts blocks and textures apart, so theirs may clash. */
function explicitSlots(modules: readonly Module[], slots: SlotSet): Map<Variable, Slot> {
  const placed = new Map<Variable, Slot>();
  const holders = new Map<number, Variable>();
  for (const { conventions, resources } of modules) {
    for (const resource of resources) {
      if (resource.resource?.binding === undefined) continue;
      const slot = { group: resource.resource.group ?? 0, binding: resource.resource.binding };
      const holder = holders.get(slotKey(slot)) ?? resource;
      if (conventions.linksByName && (holder.space !== resource.space || holder.type.kind !== resource.type.kind))
        continue;
      holders.set(slotKey(slot), holder);
      placed.set(resource, slots.take(slot));
    }
  }
  return placed;
}

/** Gathers the loose uniforms in std140 blocks, and gives every resource a slot and a name of its own. */
export function linkResources(modules: readonly Module[], blockOf?: BlockOf): Resources {
  const slots = new SlotSet();
  const placed = explicitSlots(modules, slots);
  const loose = mergeLoose(modules);
  const replacements = new Map<Variable, Expression>();
  const firstByName = new Map<string, Variable>();
  /** A binding that one stage gives a name holds for the other too. */
  const explicitByName = new Map<string, Slot>();
  for (const { conventions, resources } of modules) {
    for (const resource of conventions.linksByName && placed.size > 0 ? resources : []) {
      if (placed.has(resource)) explicitByName.set(linkName(resource), placed.get(resource)!);
    }
  }
  const slotsByName = new Map<string, number>();
  const textures = new Map<string | undefined, Variable>();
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
    // The sampler half of a combined sampler is shared exactly where its texture is.
    const texture = textures.get(resource.resource?.samplerOf);
    const key = texture ? `sampler ${slotKey(texture.resource!)} ${resource.type.id}` : linkName(resource);
    const links = linksByName && modules.length > 1;
    const namesake = links ? firstByName.get(key) : undefined;
    const first = namesake && !haveOtherBindings(namesake, resource) ? namesake : undefined;
    if (first) checkAgreement(first, resource);
    const shared = first
      ? placed.get(first)
      : links && resource.resource?.binding === undefined && explicitByName.get(key);
    const slot = placed.get(resource) ?? (shared || freeSlot(resource.resource?.group ?? 0));
    placed.set(resource, slot);
    if (links) firstByName.set(key, resource);

    const name = uniqueName(texture ? `${texture.name}_sampler` : resource.name, slot);
    if (!linksByName && name === resource.name) return resource;
    const placement = resourceAt(slot, resource.resource);
    placement.samplerOf = texture?.name ?? placement.samplerOf;
    placement.sourceName = resource.name;
    const bound = variable(name, resource.type, resource.space, { resource: placement, at: resource.at });
    if (resource.type.kind === "texture") textures.set(resource.name, bound);
    replacements.set(resource, reference(bound));
    return bound;
  };

  const declared: Partial<Record<Stage, Variable[]>> = {};
  const blocks = blocksOf(loose, blockOf);
  const blockFor = (name: string, slot: Slot, module: Module): Variable[] =>
    looseBlock(name, blocks.get(name) ?? [], module, replacements, (type) =>
      variable(uniqueName(name, slot), type, "uniform", {
        resource: resourceAt(slot, { rules: "std140", loose: true }),
      }),
    );

  const looseSlot = loose.size > 0 ? freeSlot(0) : undefined;
  for (const module of modules) {
    const slotted = module.resources.filter(({ space }) => space !== "loose");
    const bound = slotted.map((resource) => bind(resource, module.conventions.linksByName));
    declared[module.stage] = looseSlot ? [...blockFor(LOOSE_BLOCK, looseSlot, module), ...bound] : bound;
  }
  // The other blocks come after every resource, so that splitting them off moves nothing.
  for (const name of blocks.keys()) {
    if (name === LOOSE_BLOCK) continue;
    const slot = freeSlot(0);
    for (const module of modules) declared[module.stage]!.push(...blockFor(name, slot, module));
  }
  return { replacements, declared, loose, slots, names: slotsByName };
}
