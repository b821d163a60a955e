import { failField } from "../base/error.ts";
import { didYouMean } from "../base/nearest.ts";
import { roundUp } from "../ir/layout.ts";
import { partCount } from "../ir/types.ts";
import { scalarsOf } from "../ir/values.ts";
import type { UniformBuffer, UniformValue, UniformValues } from "./reflection.ts";
import { scalarSlots, writeScalars, type ScalarSlot } from "./scalars.ts";
import { elementOf, membersOf, type Place, type UniformBlock } from "./uniform-blocks.ts";

interface Memory extends UniformBuffer {
  version: number;
}

/** Where `set` writes: up to `count` values of the same type, `stride` apart. */
interface Destination {
  readonly memory: Memory;
  readonly view: DataView;
  readonly offset: number;
  readonly slots: readonly ScalarSlot[];
  readonly stride: number;
  readonly count: number;
}

const isList = (value: unknown): value is ArrayLike<UniformValue> => Array.isArray(value) || ArrayBuffer.isView(value);
const isStruct = (value: unknown): value is Record<string, UniformValue> =>
  typeof value === "object" && value !== null && !isList(value);

function numbersOf(value: UniformValue, name: string): ArrayLike<number> {
  if (typeof value === "number" || typeof value === "boolean") return [Number(value)];
  if (!isList(value)) failField("uniforms", name, `Expected numbers, not a value of type ${typeof value}.`);
  if (ArrayBuffer.isView(value) || (value as unknown[]).every((item) => typeof item === "number")) {
    return value as ArrayLike<number>;
  }
  return Array.from(value).flatMap((item) => Array.from(numbersOf(item, name)));
}

export class UniformMemory implements UniformValues {
  readonly buffers: Memory[] = [];
  readonly #roots = new Map<string, [Place, Memory]>();
  readonly #destinations = new Map<string, Destination>();

  constructor(blocks: readonly UniformBlock[]) {
    const shortNames: [string, [Place, Memory]][] = [];
    for (const { variable, slot, whole, roots, used } of blocks) {
      const memory = {
        name: variable.name,
        ...slot,
        data: new ArrayBuffer(roundUp(whole.layout.size, 16)),
        version: 0,
      };
      if (used) this.buffers.push(memory);
      for (const root of roots) {
        this.#roots.set(root.name, [root, memory]);
        if (root.initial === undefined) continue;
        writeScalars(new DataView(memory.data), root.offset, scalarSlots(root.layout), scalarsOf(root.initial), 0);
      }
      shortNames.push([variable.name, [whole, memory]]);
      for (const member of membersOf(whole, "")) shortNames.push([member.name, [member, memory]]);
    }
    // An instance's name, or a member's alone, serves too wherever nothing else has it.
    const owners = new Map<string, number>();
    for (const [name] of shortNames) owners.set(name, (owners.get(name) ?? 0) + 1);
    for (const [name, root] of shortNames)
      if (owners.get(name) === 1 && !this.#roots.has(name)) this.#roots.set(name, root);
  }

  set(name: string, value: UniformValue): void {
    if (isStruct(value)) return Object.entries(value).forEach(([key, member]) => this.set(`${name}.${key}`, member));
    if (isList(value) && isStruct(value[0]))
      return Array.from(value).forEach((item, i) => this.set(`${name}[${i}]`, item));

    const { memory, view, offset, slots, stride, count } = this.#destinations.get(name) ?? this.#resolve(name);
    const numbers = numbersOf(value, name);
    const values = numbers.length / slots.length;
    if (!Number.isInteger(values) || values < 1 || values > count) {
      const each = count > 1 ? ` for each of up to ${count} elements` : "";
      failField(
        "uniforms",
        name,
        `Expected ${slots.length} number${slots.length > 1 ? "s" : ""}${each}, not ${numbers.length}.`,
      );
    }
    for (let i = 0; i < values; i++) writeScalars(view, offset + i * stride, slots, numbers, i * slots.length);
    memory.version++;
  }

  /** A root's own name may hold dots and brackets, so the longest one that fits comes first. */
  #resolve(name: string): Destination {
    let end = name.length;
    while (end > 0 && !this.#roots.has(name.slice(0, end))) {
      end = Math.max(name.lastIndexOf(".", end - 1), name.lastIndexOf("[", end - 1));
    }
    const unknown = (valid: Iterable<string>, word = name): never =>
      failField("uniforms", name, `The shaders declare no such uniform.${didYouMean(word, valid)}`);
    const [root, memory] = (end > 0 && this.#roots.get(name.slice(0, end))) || unknown(this.#roots.keys());

    let [place, stride, count] = [root, 0, 1];
    const enter = (i: number): void => {
      [stride, count] = [place.layout.stride, partCount(place.layout.type) - i];
      place = elementOf(place, i);
    };
    for (const step of name.slice(end).replaceAll("[", ".").replaceAll("]", "").split(".").slice(1)) {
      if (place.layout.type.kind === "array" && String(Number(step) >>> 0) === step) {
        enter(Number(step));
        if (count < 1) failField("uniforms", name, `The array has only ${count + Number(step)} elements.`);
      } else {
        const members = membersOf(place, "");
        place =
          members.find((member) => member.name === step) ??
          unknown(
            members.map((member) => member.name),
            step,
          );
        count = 1;
      }
    }
    if (place.layout.type.kind === "array") enter(0);

    const destination = {
      memory,
      view: new DataView(memory.data),
      offset: place.offset,
      slots: scalarSlots(place.layout),
      stride,
      count,
    };
    this.#destinations.set(name, destination);
    return destination;
  }
}
