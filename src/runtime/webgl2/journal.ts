export type Setter<Value extends unknown[]> = (...value: Value) => void;

/**
 * Changes pieces of state, and puts them back. Many WebGL queries wait for another process, so a piece is read only
 * when it is first set, and written only when it differs.
 */
export class Journal {
  readonly #touched: { putBack(): void; forget(): void }[] = [];

  track<Value extends unknown[]>(read: () => Value, write: Setter<Value>): Setter<Value> {
    let current: Value | undefined;
    const set = (...value: Value): void => {
      if (!current) {
        const found = (current = read());
        this.#touched.push({ putBack: () => set(...found), forget: () => (current = undefined) });
      }
      const before = current;
      if (value.every((part, i) => part === before[i])) return;
      write(...value);
      current = value;
    };
    return set;
  }

  /** Does some work, and then puts back all that it set, even if it throws. */
  borrow<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      // Putting back a texture, say, selects its unit again. The second round puts such selectors back.
      for (const piece of this.#touched.toReversed()) piece.putBack();
      for (const piece of this.#touched) piece.putBack();
      for (const piece of this.#touched.splice(0)) piece.forget();
    }
  }
}
