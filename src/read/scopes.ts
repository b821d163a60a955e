interface Entry<Meaning> {
  readonly meaning: Meaning;
  readonly depth: number;
  readonly hidden: Entry<Meaning> | undefined;
}

/** Nested scopes of names. A look-up costs the same at any depth. */
export class Scopes<Name, Meaning> {
  readonly #visible = new Map<Name, Entry<Meaning> | undefined>();
  /** The names of every open scope, and where each inner scope starts among them. */
  readonly #declared: Name[] = [];
  readonly #starts: number[] = [];

  /** 0 in the outermost scope. */
  get depth(): number {
    return this.#starts.length;
  }

  open(): void {
    this.#starts.push(this.#declared.length);
  }

  close(): void {
    const start = this.#starts.pop()!;
    while (this.#declared.length > start) {
      const name = this.#declared.pop()!;
      this.#visible.set(name, this.#visible.get(name)!.hidden);
    }
  }

  declare(name: Name, meaning: Meaning): void {
    this.#visible.set(name, { meaning, depth: this.depth, hidden: this.#visible.get(name) });
    this.#declared.push(name);
  }

  find(name: Name): Meaning | undefined {
    return this.#visible.get(name)?.meaning;
  }

  /** Looks in the innermost scope only. */
  findHere(name: Name): Meaning | undefined {
    const entry = this.#visible.get(name);
    return entry?.depth === this.depth ? entry.meaning : undefined;
  }

  /** Every visible name, for suggestions. */
  names(): Name[] {
    return this.#declared.slice();
  }
}
