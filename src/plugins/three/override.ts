// Replaces members of three.js's objects for a time.

/** Gives an object these own properties, and returns a function that puts back what was there. */
export function override(owner: object, properties: object): () => void {
  const descriptors = Object.getOwnPropertyDescriptors(properties);
  const before = Object.keys(descriptors).map((name) => [name, Object.getOwnPropertyDescriptor(owner, name)] as const);
  Object.defineProperties(owner, descriptors);
  return () => {
    for (const [name, descriptor] of before) {
      if (descriptor) Object.defineProperty(owner, name, descriptor);
      else Reflect.deleteProperty(owner, name);
    }
  };
}

export function whileOverridden(owner: object, properties: object, run: () => void): void {
  const restore = override(owner, properties);
  try {
    run();
  } finally {
    restore();
  }
}
