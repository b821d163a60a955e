const RECENT_WORDS = 1024;

/** The hash of a word, from the hash of all but its last character. */
export const extendHash = (hash: number, code: number): number => (hash * 31 + code) | 0;

/** Makes one object for each spelling. */
export class Interner<Word extends { readonly text: string }> {
  readonly #words = new Map<string, Word>();
  readonly #recent = new Array<Word | undefined>(RECENT_WORDS);
  readonly #create: (text: string) => Word;

  constructor(create: (text: string) => Word) {
    this.#create = create;
  }

  /** Interns a part of `text`. A word that was met lately is found by its `hash`, without making a string. */
  at(text: string, start: number, end: number, hash: number): Word {
    const slot = hash & (RECENT_WORDS - 1);
    const recent = this.#recent[slot];
    if (recent !== undefined && recent.text.length === end - start) {
      let i = start;
      while (i < end && text.charCodeAt(i) === recent.text.charCodeAt(i - start)) i++;
      if (i === end) return recent;
    }
    return (this.#recent[slot] = this.intern(text.slice(start, end)));
  }

  intern(text: string): Word {
    let word = this.#words.get(text);
    if (!word) this.#words.set(text, (word = this.#create(text)));
    return word;
  }
}
