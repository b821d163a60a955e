/**
 * Empties a list of words that has been read. Collectors take a long list to be old, and until their next full
 * collection would keep copying the syntax tree that its words lead to.
 */
export const release = (words: readonly unknown[]): void => void (words as unknown[]).fill(undefined);

/** Words, and where each starts in its text. */
export class Tokens<Word> {
  readonly words: Word[];
  offsets: Int32Array;
  count = 0;

  /** Starts with room for the tokens that so many characters usually make, since growing copies them all. */
  constructor(characters: number) {
    const room = Math.ceil(characters / 3) + 16;
    this.words = new Array<Word>(room);
    this.offsets = new Int32Array(room);
  }

  add(word: Word, offset: number): void {
    if (this.count === this.offsets.length) this.#grow();
    this.words[this.count] = word;
    this.offsets[this.count++] = offset;
  }

  #grow(): void {
    const offsets = new Int32Array((this.words.length = 2 * this.count));
    offsets.set(this.offsets);
    this.offsets = offsets;
  }
}
