/** Keeps things for reuse, and removes the least recently used when they cost more than the cap. */
export class Pool<Key, Value> {
  /** The oldest first. */
  readonly #entries = new Map<Key, { value: Value; cost: number }>();
  readonly #cap: number;
  readonly #remove?: (value: Value) => void;
  #cost = 0;

  constructor(cap: number, remove?: (value: Value) => void) {
    this.#cap = cap;
    this.#remove = remove;
  }

  get cost(): number {
    return this.#cost;
  }

  get(key: Key, make: () => Value, cost = 1): Value {
    const known = this.#entries.get(key);
    const entry = known ?? { value: make(), cost };
    if (!known) this.#cost += cost;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** Nothing is removed until this is called, so a submission can count on all that it has asked for. */
  trim(cap = this.#cap): void {
    if (this.#cost <= cap) return;
    for (const [key, { value, cost }] of this.#entries) {
      this.#remove?.(value);
      this.#entries.delete(key);
      this.#cost -= cost;
      if (this.#cost <= cap) return;
    }
  }
}
