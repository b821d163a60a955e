import { failField } from "../base/error.ts";
import { member, reference } from "../ir/expressions.ts";
import { layoutOf } from "../ir/layout.ts";
import type { Slot } from "../ir/module.ts";
import type { Expression, Resource, Space, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { structType, type Member, type Type } from "../ir/types.ts";
import type { State } from "../state/state.ts";
import type { BindingPlacement, DrawInfo, Variant } from "./api.ts";
import type { BindingRole } from "./reflection.ts";
import { SlotSet, type Resources } from "./resources.ts";
import { scalarSlots, writeScalars } from "./scalars.ts";

export type UniformSource = (state: State, draw: DrawInfo) => number | ArrayLike<number>;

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
  readonly #slots: SlotSet;
  readonly #placement: BindingPlacement;
  readonly #usersNames: Resources["names"];
  readonly #group: number;
  /** The block's struct grows as passes ask for uniforms, and is complete before any writer sees it. */
  readonly #members: Member[] = [];
  readonly #sources: { readonly key: string; readonly field: string; readonly numbers: UniformSource }[] = [];
  #block: Expression | undefined;

  constructor({ slots: users, names }: Resources, placement: BindingPlacement = {}) {
    this.#slots = new SlotSet(users);
    this.#placement = placement;
    this.#usersNames = names;
    this.#group = placement.group ?? Math.min(users.lastGroup + 1, LAST_GROUP);
    for (const [name, slot] of Object.entries(placement.slots ?? {})) {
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
      const space: Space = role === "uniforms" ? "uniform" : role.endsWith("buffer") ? "storage" : "handle";
      const rules = space === "uniform" ? "std140" : "wgsl";
      const resource: Resource = { ...this.#slotFor(name), rules, attachment: index };
      // In GLSL a name means one thing across both stages.
      let unique = name;
      while (this.#usersNames.has(unique)) unique = `unfixed_${unique}`;
      this.resources.push((added = { name, variable: variable(unique, type, space, { resource }), role, index }));
    }
    return reference(added.variable);
  }

  /** `field` is where its numbers come from: a key of the state, or of the draw's information. */
  uniform(field: string, name: string, type: Type, numbers: UniformSource): Expression {
    this.#block ??= this.resource("unfixed", structType("Unfixed", this.#members), "uniforms");
    const key = `${field}.${name}`;
    let position = this.#sources.findIndex((source) => source.key === key);
    if (position < 0) {
      const clashes = this.#members.some((other) => other.name === name);
      position = this.#members.push({ name: clashes ? `${field}_${name}` : name, type }) - 1;
      this.#sources.push({ key, field, numbers });
    }
    return member(this.#block, position);
  }

  /** The block's size, and the function that fills it. */
  uniformWriter(isRead: boolean, checkNumbers: (state: State) => void): Pick<Variant, "uniformSize" | "writeUniforms"> {
    const layout = this.#block && layoutOf(this.#block.type, "std140");
    const uniformSize = isRead ? layout!.size : 0;
    const fields = this.#sources.map((source, i) => {
      const { offset, layout: own } = layout!.members![i];
      return { ...source, offset, slots: scalarSlots(own) };
    });

    const writeUniforms: Variant["writeUniforms"] = (buffer, state, draw = {}) => {
      if (uniformSize === 0) return;
      if (!(buffer?.byteLength >= uniformSize)) {
        failField("options", "buffer", `Expected an ArrayBuffer or a view of at least ${uniformSize} bytes.`);
      }
      checkNumbers(state);
      const values = fields.map(({ field, numbers, slots }) =>
        checkedNumbers(numbers(state, draw), slots.length, field),
      );
      const view = ArrayBuffer.isView(buffer) ? new DataView(buffer.buffer, buffer.byteOffset) : new DataView(buffer);
      fields.forEach(({ offset, slots }, i) => writeScalars(view, offset, slots, values[i], 0));
    };
    return { uniformSize, writeUniforms };
  }
}

export function checkedNumbers(value: number | ArrayLike<number>, count: number, field: string): ArrayLike<number> {
  const numbers = typeof value === "object" && value !== null ? value : [value];
  let valid = numbers.length === count;
  for (let i = 0; valid && i < count; i++) valid = Number.isFinite(numbers[i]);
  const expected = count === 1 ? "a finite number" : `${count} finite numbers`;
  return valid ? numbers : failField("state", field, `Expected ${expected}, not ${Array.from(numbers).join(", ")}.`);
}
