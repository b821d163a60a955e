const ids = new WeakMap<object, number>();
let lastId = 0;

/** Lets an object be part of a key. */
export function idOf(object: object): number {
  let id = ids.get(object);
  if (id === undefined) ids.set(object, (id = ++lastId));
  return id;
}
