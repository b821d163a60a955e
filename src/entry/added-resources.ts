// The buffers and textures that a variant needs besides the user's own, and their slots.
import { failField } from "../base/error.ts";
import { member, reference } from "../ir/expressions.ts";
import { resourceAt, type Slot } from "../ir/module.ts";
import type { Expression, Space, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import type { Type } from "../ir/types.ts";
import { SlotSet, type Resources } from "../link/resources.ts";
import type { BindingRole } from "../reflect/reflection.ts";
import { AddedUniforms, type UniformSource } from "./added-uniforms.ts";
import type { BindingPlacement } from "./api.ts";

export interface AddedResource {
  readonly name: string;
  readonly variable: Variable;
  readonly role: BindingRole;
  readonly index: number | undefined;
}

/** WebGPU promises four bind groups. */
const LAST_GROUP = 3;

/** The resources that one variant adds to the user's. Both stages share them. */
export class AddedResources {
  readonly resources: AddedResource[] = [];
  readonly uniforms = new AddedUniforms();
  readonly #slots: SlotSet;
  readonly #placement: BindingPlacement;
  readonly #usersNames: Resources["names"];
  readonly #group: number;

  constructor({ slots: users, names }: Resources, placement: BindingPlacement = {}) {
    this.#slots = new SlotSet(users);
    this.#placement = placement;
    this.#usersNames = names;
    this.#group = placement.group ?? Math.min(users.lastGroup + 1, LAST_GROUP);
    for (const [name, slot] of placement.slots ? Object.entries(placement.slots) : []) {
      if (this.#slots.has(slot)) {
        failField(
          "options",
          `bindings.slots.${name}`,
          `Group ${slot.group}, binding ${slot.binding} is already taken.`,
        );
      }
      this.#slots.take(slot);
    }
  }

  #slotFor(name: string): Slot {
    const { slots, binding = 0 } = this.#placement;
    return slots && Object.hasOwn(slots, name) ? slots[name] : this.#slots.takeFree(this.#group, binding);
  }

  /** The resource of this name, made on first use. */
  resource(name: string, type: Type, role: BindingRole, index?: number): Expression {
    let added = this.resources.find((other) => other.name === name);
    if (!added) {
      const space: Space = role === "uniforms" ? "uniform" : type.kind === "texture" ? "handle" : "storage";
      const rules = space === "uniform" ? "std140" : "wgsl";
      const resource = resourceAt(this.#slotFor(name), { rules, attachment: index });
      // In GLSL a name means one thing across both stages.
      let unique = name;
      while (this.#usersNames.has(unique)) unique = `unfixed_${unique}`;
      this.resources.push((added = { name, variable: variable(unique, type, space, { resource }), role, index }));
    }
    return reference(added.variable);
  }

  uniform(field: string, name: string, type: Type, numbers: UniformSource): Expression {
    const position = this.uniforms.member(field, name, type, numbers);
    return member(this.resource("unfixed", this.uniforms.type, "uniforms"), position);
  }
}
