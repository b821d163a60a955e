// What a character can be in either language; any other is 0. An underscore is a letter, and a line end is a blank.
export const BLANK = 1;
export const DIGIT = 2;
export const LETTER = 3;

/** By the character's code. */
export const classes = new Uint8Array(256)
  .fill(BLANK, 9, 14)
  .fill(BLANK, 32, 33)
  .fill(DIGIT, 48, 58)
  .fill(LETTER, 65, 91)
  .fill(LETTER, 95, 96)
  .fill(LETTER, 97, 123);

/** The code that stands for every character that is not ASCII. */
export const FOREIGN = 127;

/** A lexer may look this far past the end, and finds zeros there. */
const LOOKAHEAD = 4;

const encoder = new TextEncoder();

/** The hash of a word, from the hash of all but its last character. */
export const extendHash = (hash: number, code: number): number => (Math.imul(hash, 31) + code) | 0;

/** Makes one object for each spelling. */
export class Interner<Word> {
  readonly #words = new Map<string, Word>();
  readonly #create: (text: string) => Word;

  constructor(create: (text: string) => Word) {
    this.#create = create;
  }

  intern(text: string): Word {
    let word = this.#words.get(text);
    if (!word) this.#words.set(text, (word = this.#create(text)));
    return word;
  }
}

/** A text as bytes, which are several times quicker to read than a string's characters. */
export class Characters<Word extends { readonly text: string }> {
  readonly text: string;
  readonly codes: Uint8Array;
  /** Without the NULs that a C string may bring at its end. */
  readonly length: number;
  readonly #vocabulary: Interner<Word>;
  /** By their hashes: words that were met lately, and where. */
  readonly #recent: (Word | undefined)[];
  readonly #starts: number[];

  constructor(text: string, vocabulary: Interner<Word>) {
    this.text = text;
    this.codes = new Uint8Array(text.length + LOOKAHEAD);
    encoder.encodeInto(text.replace(/[^\0-\x7f]/g, "\x7f"), this.codes);
    let { length } = text;
    while (length > 0 && this.codes[length - 1] === 0) length--;
    this.length = length;
    this.#vocabulary = vocabulary;
    const slots = length < 2000 ? 64 : length < 20_000 ? 512 : 4096;
    this.#recent = new Array<Word | undefined>(slots);
    this.#starts = new Array<number>(slots);
  }

  /** Interns an ASCII part of the text. One that was met lately is found without making a string. */
  word(start: number, end: number, hash: number): Word {
    const { codes } = this;
    const slot = hash & (this.#recent.length - 1);
    const recent = this.#recent[slot];
    if (recent !== undefined && recent.text.length === end - start) {
      const back = start - this.#starts[slot];
      let i = start;
      while (i < end && codes[i] === codes[i - back]) i++;
      if (i === end) return recent;
    }
    this.#starts[slot] = start;
    return (this.#recent[slot] = this.#vocabulary.intern(this.text.slice(start, end)));
  }

  /** Where the match of a sticky pattern that starts at `offset` ends. It must always match. */
  endOfMatch(pattern: RegExp, offset: number): number {
    if (offset >= this.length) return offset;
    pattern.lastIndex = offset;
    pattern.test(this.text);
    return Math.min(pattern.lastIndex, this.length);
  }
}
