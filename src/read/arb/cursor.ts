// The tokens of an assembly program. They are read on demand, since anything at all may follow END.
import type { Stage } from "../../ir/module.ts";

/** Why a program does not load, and where. */
export class AssemblyError extends Error {
  /** In characters from the start of the text. */
  readonly position: number;

  constructor(position: number, message: string) {
    super(message);
    this.position = position;
  }
}

const blank = /\s+|#[^\n\r]*/y;
const token = /\.\.|[123]D\b|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][+-]?\d+)?|[A-Za-z_$][\w$]*|[^]|$/y;

export class Cursor {
  readonly stage: Stage;
  /** The next token, which is empty at the end of the text, and where it starts. */
  text = "";
  position: number;
  readonly #source: string;

  constructor(stage: Stage, source: string, start: number) {
    this.stage = stage;
    this.#source = source;
    this.position = start;
    this.take();
  }

  fail(message: string, position = this.position): never {
    throw new AssemblyError(position, message);
  }

  expected(what: string): never {
    return this.fail(`Expected ${what}, but found ${this.text ? `"${this.text}"` : "the end of the text"}.`);
  }

  take(): string {
    const taken = this.text;
    this.position += taken.length;
    for (blank.lastIndex = this.position; blank.test(this.#source);) this.position = blank.lastIndex;
    token.lastIndex = this.position;
    this.text = token.exec(this.#source)![0];
    return taken;
  }

  accept(text: string): boolean {
    return this.text === text && !!this.take();
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`"${text}"`);
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    return words.includes(this.text as Word) ? (this.take() as Word) : this.expected(`one of ${words.join(", ")}`);
  }

  /** A dot and one of the words. */
  member<Word extends string>(words: readonly Word[]): Word {
    this.expect(".");
    return this.oneOf(words);
  }

  /** The same if it comes next. A dot before any other word is left, since it may start a swizzle. */
  optionalMember<Word extends string>(words: readonly Word[]): Word | undefined {
    const { text, position } = this;
    if (this.accept(".") && words.includes(this.text as Word)) return this.take() as Word;
    Object.assign(this, { text, position });
    return undefined;
  }

  get seesNumber(): boolean {
    return /^\.?\d(?!D)/.test(this.text);
  }

  /** Takes a sign if there is one, and says whether that negates. */
  sign(): boolean {
    return !this.accept("+") && this.accept("-");
  }

  signedNumber(): number {
    const sign = this.sign() ? -1 : 1;
    return this.seesNumber ? sign * Number(this.take()) : this.expected("a number");
  }

  /** A whole number below `limit`. */
  integer(limit: number): number {
    if (!/^\d+$/.test(this.text)) this.expected("a whole number");
    if (Number(this.text) >= limit) this.fail(`${this.text} is too large: the most is ${limit - 1}.`);
    return Number(this.take());
  }

  index(limit: number): number {
    return this.range(limit, false)[0];
  }

  /** An index that is 0 unless it is given. */
  optionalIndex(limit: number): number {
    return this.text === "[" ? this.index(limit) : 0;
  }

  /** Every index of `[a]`, or of `[a..b]` if there may be many. */
  range(limit: number, mayBeMany: boolean): number[] {
    this.expect("[");
    const first = this.integer(limit);
    const last = mayBeMany && this.accept("..") ? this.integer(limit) : first;
    if (last < first) this.fail("A range cannot end before it starts.");
    this.expect("]");
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  }
}
