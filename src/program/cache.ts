// Finds the variant that was made for a state and its options, without building a key.
import { failField } from "../base/error.ts";

/**
 * For each key of the state, the parts whose numbers select no variant: all of it, or some of its fields. A number
 * says that the key is a number too, and that only this one value has a variant of its own.
 */
export type DynamicParts = ReadonlyMap<string, Dynamic>;
export type Dynamic = true | readonly string[] | number;

/** A node of a trie. Most have one child, which is kept inline. */
export interface Entry<Item> {
  item: Item | undefined;
  key: unknown;
  first: Entry<Item> | undefined;
  others: Map<unknown, Entry<Item>> | undefined;
}

const newEntry = <Item>(): Entry<Item> => ({ item: undefined, key: undefined, first: undefined, others: undefined });

function step<Item>(entry: Entry<Item>, key: unknown): Entry<Item> {
  if (!entry.first) {
    entry.key = key;
    return (entry.first = newEntry());
  }
  if (entry.key === key) return entry.first;
  entry.others ??= new Map();
  let next = entry.others.get(key);
  if (!next) entry.others.set(key, (next = newEntry()));
  return next;
}

const [LIST, OBJECT, END, NUMBER] = [Symbol(), Symbol(), Symbol(), Symbol()];
const DEEPEST = 16;

/** Lookups that miss before the cache starts again. It bounds memory when `bake` makes a variant for every number. */
const CAPACITY = 4096;

/** Steps through every key and value, so that a misspelt field or a wrong type never reaches a checked entry. */
function follow<Item>(
  entry: Entry<Item>,
  value: unknown,
  dynamic: DynamicParts | Dynamic | undefined,
  depth: number,
): Entry<Item> {
  if (typeof value !== "object" || value === null) {
    const isDynamic = dynamic === true || (typeof dynamic === "number" && value !== dynamic);
    return step(entry, isDynamic && Number.isFinite(value) ? NUMBER : value);
  }
  if (depth > DEEPEST) failField("state", "", `Objects nest more than ${DEEPEST} deep, or refer to themselves.`);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = value as unknown[];
    entry = step(entry, LIST);
    for (let i = 0; i < items.length; i++) entry = follow(entry, items[i], dynamic, depth + 1);
  } else {
    entry = step(entry, OBJECT);
    for (const key in value) {
      const field = (value as Record<string, unknown>)[key];
      if (field !== undefined) entry = follow(step(entry, key), field, dynamic && dynamicIn(dynamic, key), depth + 1);
    }
  }
  return step(entry, END);
}

function dynamicIn(dynamic: DynamicParts | Dynamic, key: string): Dynamic | undefined {
  if (typeof dynamic !== "object") return dynamic;
  return "get" in dynamic ? dynamic.get(key) : dynamic.includes(key) || undefined;
}

/** Finds variants by the contents of a state and its options, which callers may change in place between calls. */
export class VariantCache<Item> {
  #root = newEntry<Item>();
  #misses = 0;

  entryFor(state: unknown, options: unknown, dynamic: DynamicParts | undefined): Entry<Item> {
    const entry = follow(follow(this.#root, options, undefined, 0), state, dynamic, 0);
    if (!entry.item && ++this.#misses > CAPACITY) {
      this.#root = newEntry();
      this.#misses = 0;
    }
    return entry;
  }
}
