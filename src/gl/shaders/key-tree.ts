// Finds what a list of small integers leads to, without making a string or anything else.

interface Branch<T> {
  next: Map<number, Branch<T>> | undefined;
  item: T | undefined;
}

/** Far more than a program needs. Past it the tree starts afresh, so that state that never repeats cannot fill memory. */
const MOST_BRANCHES = 16_384;

export class KeyTree<T> {
  readonly #root: Branch<T> = { next: undefined, item: undefined };
  #count = 0;

  /** The place of the item for the first `length` words. */
  find(words: ArrayLike<number>, length = words.length): { item: T | undefined } {
    if (this.#count > MOST_BRANCHES) [this.#root.next, this.#count] = [undefined, 0];
    let branch = this.#root;
    for (let i = 0; i < length; i++) {
      let next = (branch.next ??= new Map<number, Branch<T>>()).get(words[i]);
      if (!next) {
        branch.next.set(words[i], (next = { next: undefined, item: undefined }));
        this.#count++;
      }
      branch = next;
    }
    return branch;
  }
}
