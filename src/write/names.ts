import type { StructType } from "../ir/types.ts";

/** What a language allows as a name. */
export interface NameRules {
  /** Turns any text into an identifier, and leaves an identifier as it is. */
  readonly spell: (text: string) => string;
  /** Never a name. */
  readonly keywords: ReadonlySet<string>;
  /** Only a struct's member can have one of these without hiding a built-in. */
  readonly predeclared: ReadonlySet<string>;
}

export const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const SMALL_SUFFIXES = 9;

/** Gives out names, so that none hides another. A layer sees the names of the one below, and leaves it as it was. */
export class Names {
  readonly #rules: NameRules;
  readonly #below: Names | undefined;
  readonly #globals = new Set<string>();
  readonly #locals = new Set<string>();
  readonly #localsInOrder: string[] = [];
  #largestSuffix: number;

  constructor(rules: NameRules, below?: Names) {
    this.#rules = rules;
    this.#below = below;
    this.#largestSuffix = below ? below.#largestSuffix : SMALL_SUFFIXES;
  }

  isGlobal(name: string): boolean {
    return this.#globals.has(name) || (this.#below?.isGlobal(name) ?? false);
  }

  /** Takes a name exactly as it is. */
  claim(name: string): string {
    this.#globals.add(name);
    return name;
  }

  /** A global is named when it is first used, so it too avoids the locals that are in scope. */
  global(wanted: string): string {
    return this.claim(this.#unique(wanted, this.#isTaken));
  }

  local(wanted: string): string {
    const name = this.#unique(wanted, this.#isTaken);
    this.#locals.add(name);
    this.#localsInOrder.push(name);
    return name;
  }

  /** Names that need differ only from one another. */
  members(wanted: readonly { readonly name: string }[]): string[] {
    const taken = new Set<string>();
    return wanted.map((member) => {
      const name = this.#unique(member.name, (name) => taken.has(name));
      taken.add(name);
      return name;
    });
  }

  /** The locals that `print` names are free again afterwards. */
  inScope(print: () => string): string {
    const outer = this.#localsInOrder.length;
    const text = print();
    while (this.#localsInOrder.length > outer) this.#locals.delete(this.#localsInOrder.pop()!);
    return text;
  }

  readonly #isTaken = (name: string): boolean =>
    this.#locals.has(name) || this.#rules.predeclared.has(name) || this.isGlobal(name);

  /** After a few small suffixes, no number is tried twice: that keeps the time linear. */
  #unique(wanted: string, isTaken: (name: string) => boolean): string {
    const base = this.#rules.spell(wanted);
    let name = base;
    for (let i = 1; this.#rules.keywords.has(name) || isTaken(name); i++) {
      name = `${base}${base.endsWith("_") ? "" : "_"}${i <= SMALL_SUFFIXES ? i : ++this.#largestSuffix}`;
    }
    return name;
  }
}

/** A function that gives the printed names of a struct's members, which depend on nothing but the struct. */
export function memberNamer(rules: NameRules): (type: StructType) => readonly string[] {
  const known = new WeakMap<StructType, string[]>();
  return (type) => {
    let names = known.get(type);
    if (!names) known.set(type, (names = new Names(rules).members(type.members)));
    return names;
  };
}
