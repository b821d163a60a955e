/** What a name means in one scope. */
export interface Binding<Meaning> {
  readonly name: Name<Meaning>;
  readonly meaning: Meaning;
  readonly depth: number;
  /** What the name meant before, and the name that was declared before. */
  readonly hidden: Binding<Meaning> | undefined;
  readonly previous: Binding<Meaning> | undefined;
}

/** An interned word. It holds its own binding, so a look-up is one read. */
export interface Name<Meaning> {
  readonly text: string;
  binding: Binding<Meaning> | undefined;
}

/** Nested scopes of names. */
export class Scopes<Meaning> {
  /** 0 in the outermost scope. */
  depth = 0;
  #last: Binding<Meaning> | undefined = undefined;

  open(): void {
    this.depth++;
  }

  close(): void {
    for (; this.#last?.depth === this.depth; this.#last = this.#last.previous) {
      this.#last.name.binding = this.#last.hidden;
    }
    this.depth--;
  }

  declare(name: Name<Meaning>, meaning: Meaning): void {
    this.#last = name.binding = { name, meaning, depth: this.depth, hidden: name.binding, previous: this.#last };
  }

  find({ binding }: Name<Meaning>): Meaning | undefined {
    return binding?.meaning;
  }

  /** Looks in the innermost scope only. */
  findHere({ binding }: Name<Meaning>): Meaning | undefined {
    return binding?.depth === this.depth ? binding.meaning : undefined;
  }

  /** The latest visible names, in the order of declaration, for suggestions. There are few enough to compare quickly. */
  names(): string[] {
    const names: string[] = [];
    for (let one = this.#last; one && names.length < 2000; one = one.previous) names.push(one.name.text);
    return names.reverse();
  }
}
