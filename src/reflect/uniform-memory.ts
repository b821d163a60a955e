// Holds the values of a program's uniforms, and writes them by name or through a handle.
import { failField } from "../base/error.ts";
import { didYouMean } from "../base/nearest.ts";
import { partCount } from "../ir/types.ts";
import { scalarsOf } from "../ir/values.ts";
import type { UniformBuffer, UniformValue, UniformValues } from "./reflection.ts";
import { scalarSlots, writeScalars, type ScalarSlot } from "./scalars.ts";
import { elementOf, membersOf, type Place } from "./places.ts";
import type { UniformBlock } from "./uniform-blocks.ts";

interface Memory extends UniformBuffer {
  version: number;
}

/** Writes one uniform, or an array from some element on, with no lookup and no checks. */
export class UniformHandle {
  /** Its version grows with each write. */
  readonly buffer: Memory;
  /** In bytes, from the start of the buffer. */
  readonly offset: number;
  /** How many numbers make one value, and how many values there is room for. */
  readonly numbersPerValue: number;
  readonly length: number;
  readonly #stride: number;
  readonly #slots: readonly ScalarSlot[];
  readonly #view: DataView;

  constructor(buffer: Memory, { offset, layout }: Place, stride: number, length: number) {
    this.buffer = buffer;
    this.offset = offset;
    this.length = length;
    this.#stride = stride;
    this.#slots = scalarSlots(layout);
    this.numbersPerValue = this.#slots.length;
    this.#view = new DataView(buffer.data);
  }

  /** Writes `count` values from `numbers[first]` on, starting at an element. Matrices go by columns, with no padding. */
  write(numbers: ArrayLike<number>, first = 0, count = 1, element = 0): void {
    for (let i = 0; i < count; i++) {
      const start = this.offset + (element + i) * this.#stride;
      writeScalars(this.#view, start, this.#slots, numbers, first + i * this.numbersPerValue);
    }
    this.buffer.version++;
  }
}

export interface UniformHandles extends UniformValues {
  /** Takes the names that `set` takes, and throws as it does. A struct is one value, of all its members' numbers. */
  handle(name: string): UniformHandle;
  /** Whether the shaders declare a uniform of this name, without members or indices. */
  has(name: string): boolean;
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

export class UniformMemory implements UniformHandles {
  readonly buffers: Memory[] = [];
  readonly #roots = new Map<string, [Place, Memory]>();
  readonly #handles = new Map<string, UniformHandle>();

  constructor(blocks: readonly UniformBlock[]) {
    const shortNames: [string, [Place, Memory]][] = [];
    for (const { name, slot, size, roots, aliases, used } of blocks) {
      const memory = { name, ...slot, data: new ArrayBuffer(size), version: 0 };
      if (used) this.buffers.push(memory);
      for (const root of roots) {
        this.#roots.set(root.name, [root, memory]);
        if (root.initial === undefined) continue;
        writeScalars(new DataView(memory.data), root.offset, scalarSlots(root.layout), scalarsOf(root.initial), 0);
      }
      for (const alias of aliases) shortNames.push([alias.name, [alias, memory]]);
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

    const handle = this.handle(name);
    const { numbersPerValue: size, length: count } = handle;
    const numbers = numbersOf(value, name);
    const values = numbers.length / size;
    if (!Number.isInteger(values) || values < 1 || values > count) {
      const each = count > 1 ? ` for each of up to ${count} elements` : "";
      failField("uniforms", name, `Expected ${size} number${size > 1 ? "s" : ""}${each}, not ${numbers.length}.`);
    }
    handle.write(numbers, 0, values);
  }

  handle(name: string): UniformHandle {
    return this.#handles.get(name) ?? this.#resolve(name);
  }

  has(name: string): boolean {
    return this.#roots.has(name);
  }

  /** A root's own name may hold dots and brackets, so the longest one that fits comes first. */
  #resolve(name: string): UniformHandle {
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

    const handle = new UniformHandle(memory, place, stride, count);
    this.#handles.set(name, handle);
    return handle;
  }
}
