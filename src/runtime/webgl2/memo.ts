/** Makes one of something for each key, on first use. */
export function perKey<Key, Made>(make: (key: Key) => Made): (key: Key) => Made {
  const made = new Map<Key, Made>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

/** The same, but what is made goes when its key does. */
export function perObject<Key extends object, Made>(make: (key: Key) => Made): (key: Key) => Made {
  const made = new WeakMap<Key, Made>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}
