// Finds a value by a sequence of small keys, without making a string or an array of them.

export class Trie<T> {
  value: T | undefined;
  /** State mostly comes again, so the last step taken from here is tried first. */
  #lastKey: unknown;
  #last: Trie<T> | undefined;
  #children: Map<unknown, Trie<T>> | undefined;

  at(key: unknown): Trie<T> {
    if (this.#last && key === this.#lastKey) return this.#last;
    if (this.#last) (this.#children ??= new Map()).set(this.#lastKey, this.#last);
    this.#lastKey = key;
    return (this.#last = this.#children?.get(key) ?? new Trie<T>());
  }
}
