// One piece of a context's state, which is written only when it changes, and can be put back for the context's owner.

const UNKNOWN = Symbol();

/** The settings that have been touched since a borrowed context was last given back. */
export class Loan {
  readonly touched: { putBack(): void; forget(): void }[] = [];

  giveBack(): void {
    const { touched } = this;
    if (touched.length === 0) return;
    // Putting back a texture, say, selects its unit again. The second round puts such selectors back.
    for (const setting of touched.toReversed()) setting.putBack();
    for (const setting of touched) setting.putBack();
    for (const setting of touched.splice(0)) setting.forget();
  }
}

/**
 * Up to four values that one call sets. Many of WebGL's queries wait for another process, so `read` is called only on a
 * borrowed context, and there only the first time in a loan that the setting is touched.
 */
export class Setting<A, B = void, C = void, D = void> {
  #a: unknown = UNKNOWN;
  #b: unknown;
  #c: unknown;
  #d: unknown;
  #found: unknown[] = [];
  readonly #loan: Loan | undefined;
  readonly #read: () => unknown[];
  readonly #write: (a: A, b: B, c: C, d: D) => void;

  constructor(loan: Loan | undefined, read: () => unknown[], write: (a: A, b: B, c: C, d: D) => void) {
    this.#loan = loan;
    this.#read = read;
    this.#write = write;
  }

  set(a: A, b: B, c: C, d: D): void {
    if (a !== this.#a || b !== this.#b || c !== this.#c || d !== this.#d) this.#change(a, b, c, d);
  }

  #change(a: A, b: B, c: C, d: D): void {
    if (this.#loan && this.#a === UNKNOWN) {
      [this.#a, this.#b, this.#c, this.#d] = this.#found = this.#read();
      this.#loan.touched.push(this);
      return this.set(a, b, c, d);
    }
    this.#write(a, b, c, d);
    this.#a = a;
    this.#b = b;
    this.#c = c;
    this.#d = d;
  }

  putBack(): void {
    this.set(...(this.#found as [A, B, C, D]));
  }

  forget(): void {
    this.#a = UNKNOWN;
    this.#found = [];
  }
}
