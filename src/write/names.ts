import { mapped } from "../base/lists.ts";
import type { StructType } from "../ir/types.ts";

/** What a language allows as a name. */
export interface NameRules {
  /** Turns any text into an identifier, and leaves an identifier as it is. */
  readonly spell: (text: string) => string;
  /** Never a name. */
  readonly keywords: ReadonlySet<string>;
  /** Those, and the names that only a struct's member can have without hiding a built-in. */
  readonly reserved: ReadonlySet<string>;
}

export const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const SMALL_SUFFIXES = 9;

/** Gives out names, so that none hides another. A layer sees the names of the one below, and leaves it as it was. */
export class Names {
  readonly #rules: NameRules;
  readonly #below: Names | undefined;
  /** False for the name of a local whose scope has ended, which is known to be legal. */
  readonly #taken = new Map<string, boolean>();
  readonly #locals: string[] = [];
  #largestSuffix: number;

  constructor(rules: NameRules, below?: Names) {
    this.#rules = rules;
    this.#below = below;
    this.#largestSuffix = below ? below.#largestSuffix : SMALL_SUFFIXES;
  }

  /** Nothing for a name that was never given out. */
  isTaken(name: string): boolean | undefined {
    return this.#taken.get(name) ?? this.#below?.isTaken(name);
  }

  /** Takes a name exactly as it is. */
  claim(name: string): string {
    this.#taken.set(name, true);
    return name;
  }

  /** A global is named when it is first used, so it too avoids the locals that are in scope. */
  global(wanted: string): string {
    const isTaken = this.isTaken(wanted);
    if (isTaken === false) return this.claim(wanted);
    const { spell, reserved } = this.#rules;
    const base = spell(wanted);
    let name = base;
    // After a few small suffixes, no number is tried twice: that keeps the time linear.
    for (let i = 1; (name === wanted ? isTaken : this.isTaken(name)) ?? reserved.has(name); i++) {
      name = `${base}${base.endsWith("_") ? "" : "_"}${i <= SMALL_SUFFIXES ? i : ++this.#largestSuffix}`;
    }
    return this.claim(name);
  }

  local(wanted: string): string {
    const name = this.global(wanted);
    this.#locals.push(name);
    return name;
  }

  /** Starts a scope. Give the result to `close`, which frees the names of its locals. */
  open(): number {
    return this.#locals.length;
  }

  close(scope: number): void {
    while (this.#locals.length > scope) this.#taken.set(this.#locals.pop()!, false);
  }
}

/** Names that need differ only from one another. */
export function nameMembers({ spell, keywords }: NameRules, members: readonly { readonly name: string }[]): string[] {
  const names = new Names({ spell, keywords, reserved: keywords });
  return mapped(members, ({ name }) => names.global(name));
}

/** A function that gives the printed names of a struct's members, which depend on nothing but the struct. */
export function memberNamer(rules: NameRules): (type: StructType) => readonly string[] {
  const known = new WeakMap<StructType, string[]>();
  return (type) => {
    let names = known.get(type);
    if (!names) known.set(type, (names = nameMembers(rules, type.members)));
    return names;
  };
}
