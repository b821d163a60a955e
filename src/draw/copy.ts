/** Nothing valid nests so deep. What does is kept as it is, for the check of the state to refuse. */
const DEEPEST = 8;

/** Copies plain data that is used later, since callers may change it meanwhile. Other objects are kept as they are. */
export function deepCopy<T>(value: T, depth = 0): T {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => deepCopy(item, depth + 1)) as T;
  if (ArrayBuffer.isView(value)) return (value as unknown as Uint8Array).slice() as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = deepCopy(copy[key], depth + 1);
  return copy;
}
