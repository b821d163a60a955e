/** The hash of a word, from the hash of all but its last character. */
export const extendHash = (hash: number, code: number): number => (Math.imul(hash, 31) + code) | 0;

/** Makes one object for each spelling. */
export class Interner<Word extends { readonly text: string }> {
  readonly #words = new Map<string, Word>();
  readonly #recent: (Word | undefined)[];
  readonly #create: (text: string) => Word;

  /** `length` is about how many characters will be read. */
  constructor(create: (text: string) => Word, length: number) {
    this.#create = create;
    this.#recent = new Array<Word | undefined>(length < 2000 ? 128 : length < 20_000 ? 512 : 4096);
  }

  /** Interns a part of `text`. A word that was met lately is found by its `hash`, without making a string. */
  at(text: string, start: number, end: number, hash: number): Word {
    const slot = hash & (this.#recent.length - 1);
    const recent = this.#recent[slot];
    if (recent !== undefined && recent.text.length === end - start) {
      const spelling = recent.text;
      let i = start;
      while (i < end && text.charCodeAt(i) === spelling.charCodeAt(i - start)) i++;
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
