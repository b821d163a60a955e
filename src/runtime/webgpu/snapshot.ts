/** Nothing valid nests so deep. What does is kept as it is, for the check of the state to refuse. */
const DEEPEST = 8;

/** Copies arguments that are used later, since callers may change them meanwhile. GPU objects are kept as they are. */
export function snapshot<T>(value: T, depth = 0): T {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => snapshot(item, depth + 1)) as T;
  if (ArrayBuffer.isView(value)) return (value as unknown as Uint8Array).slice() as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = snapshot(copy[key], depth + 1);
  return copy;
}

/** The bytes of a buffer or a view, or of the part that `writeBuffer` would take: a typed array counts in elements. */
export function bytesOf(data: ArrayBufferView | ArrayBufferLike, first = 0, count?: number): Uint8Array {
  const unit = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const [buffer, start] = ArrayBuffer.isView(data) ? [data.buffer, data.byteOffset] : [data, 0];
  return new Uint8Array(
    buffer,
    start + first * unit,
    count === undefined ? data.byteLength - first * unit : count * unit,
  );
}
