import { fail } from "../../base/error.ts";
import type { Source, Span } from "../../base/source.ts";
import { Character, classOf, codeAt, endOfMatch, trimmedLength } from "../characters.ts";
import { extendHash } from "../interner.ts";
import { end, newline, punctuators, word, type Vocabulary, type Word } from "./words.ts";

const LINE_FEED = 10;
const RETURN = 13;
const HASH = 35;
const STAR = 42;
const PLUS = 43;
const MINUS = 45;
const DOT = 46;
const SLASH = 47;
const LOWER_CASE_BIT = 32;
const LOWER_E = 101;
const NO_BREAK_SPACE = 0xa0;
const BYTE_ORDER_MARK = 0xfeff;

const isDigit = (code: number): boolean => classOf(code) === Character.digit;
const isLineEnd = (code: number): boolean => code === LINE_FEED || code === RETURN;
const isBlank = (code: number): boolean =>
  classOf(code) === Character.blank ? !isLineEnd(code) : code === NO_BREAK_SPACE || code === BYTE_ORDER_MARK;

const restOfLine = /[^\n\r]*/y;
const untilComment = /[^\n\r/]*/y;

/** Where a backslash and a line end were taken out of the text, and how many characters are gone by then. */
interface Splice {
  readonly at: number;
  readonly removed: number;
}

function joinContinuedLines(text: string, splices: Splice[]): string {
  let joined = "";
  let from = 0;
  for (let i = text.indexOf("\\"); i >= 0; i = text.indexOf("\\", i + 1)) {
    if (!isLineEnd(text.charCodeAt(i + 1))) continue;
    joined += text.slice(from, i);
    from = i + (text.startsWith("\r\n", i + 1) ? 3 : 2);
    splices.push({ at: joined.length, removed: from - joined.length });
  }
  return joined + text.slice(from);
}

/** Splits one file into words. */
export class Lexer {
  readonly source: Source;
  readonly #vocabulary: Vocabulary;
  readonly #text: string;
  readonly #length: number;
  readonly #splices: Splice[] = [];
  #splicesPassed = 0;
  #start = 0;
  #next = 0;

  constructor(source: Source, vocabulary: Vocabulary) {
    this.source = source;
    this.#vocabulary = vocabulary;
    this.#text = joinContinuedLines(source.text, this.#splices);
    this.#length = trimmedLength(this.#text);
  }

  /** Where the last word starts in the source. */
  get offset(): number {
    const splices = this.#splices;
    if (splices.length === 0) return this.#start;
    while (this.#splicesPassed < splices.length && splices[this.#splicesPassed].at <= this.#start) {
      this.#splicesPassed++;
    }
    return this.#splicesPassed ? this.#start + splices[this.#splicesPassed - 1].removed : this.#start;
  }

  get span(): Span {
    return { source: this.source, offset: this.offset };
  }

  /** Whether this character comes straight after the last word. */
  touches(character: string): boolean {
    return this.#text[this.#next] === character;
  }

  read(): Word {
    const text = this.#text;
    const length = this.#length;
    const start = (this.#start = this.#skipBlanks(this.#next));
    if (start >= length) return end;
    const code = text.charCodeAt(start);
    let next = start + 1;
    if (classOf(code) < Character.digit && !(code === DOT && isDigit(codeAt(text, next)))) {
      let found = isLineEnd(code) ? newline : code < 128 ? punctuators.longer![code] : undefined;
      for (let following; found?.longer && (following = codeAt(text, next)) < 128 && found.longer[following]; next++) {
        found = found.longer[following];
      }
      this.#next = next;
      return found ?? word(String.fromCodePoint(text.codePointAt(start)!), "invalid");
    }
    let hash = code;
    // A number takes any letters that follow it as well, for the parser to judge.
    const digitsEnd = classOf(code) === Character.letter ? next : this.#skipDigits(start);
    for (; next < length; next++) {
      const part = text.charCodeAt(next);
      if (classOf(part) < Character.digit && next >= digitsEnd) break;
      hash = extendHash(hash, part);
    }
    this.#next = next;
    return this.#vocabulary.at(text, start, next, hash);
  }

  /** The text up to the end of the line, as it is. */
  restOfLine(): string {
    const start = this.#skipBlanks(this.#next);
    this.#next = this.#lineEnd(start);
    return this.#text.slice(start, this.#next).trim();
  }

  /** The text between the quotes or angle brackets that come next on the line, if they do. */
  path(): string | undefined {
    const start = this.#skipBlanks(this.#next);
    const open = this.#text[start];
    const close = this.#text.indexOf(open === "<" ? ">" : '"', start + 1);
    if ((open !== "<" && open !== '"') || close < 0 || close > this.#lineEnd(start)) return undefined;
    this.#next = close + 1;
    return this.#text.slice(start + 1, close);
  }

  /** From the start of a line, passes over every line that does not start with "#". */
  skipToDirective(): void {
    let i = this.#skipBlanks(this.#next);
    while (i < this.#length && this.#text.charCodeAt(i) !== HASH) i = this.#skipBlanks(this.#skipLine(i) + 1);
    this.#next = i;
  }

  /** Passes over the rest of the line, and over the whole of a comment that starts on it. */
  skipLine(): void {
    this.#next = this.#skipLine(this.#next) + 1;
  }

  #skipLine(i: number): number {
    for (;;) {
      i = i < this.#length ? endOfMatch(untilComment, this.#text, i) : i;
      if (codeAt(this.#text, i) !== SLASH) return i;
      i = Math.max(this.#skipBlanks(i), i + 1);
    }
  }

  #lineEnd(i: number): number {
    return i < this.#length ? Math.min(endOfMatch(restOfLine, this.#text, i), this.#length) : i;
  }

  /** Comments are blanks too. */
  #skipBlanks(i: number): number {
    const text = this.#text;
    const length = this.#length;
    while (i < length) {
      const code = text.charCodeAt(i);
      if (isBlank(code)) i++;
      else if (code !== SLASH) break;
      else if (codeAt(text, i + 1) === SLASH) i = this.#lineEnd(i);
      else if (codeAt(text, i + 1) === STAR) i = this.#commentEnd(i);
      else break;
    }
    return i;
  }

  #commentEnd(start: number): number {
    const close = this.#text.indexOf("*/", start + 2);
    if (close >= 0) return close + 2;
    this.#start = start;
    return fail(this.span, "This comment is never closed.");
  }

  /** Passes over digits, a point, more digits, and the start of an exponent that has a sign. */
  #skipDigits(i: number): number {
    const text = this.#text;
    while (isDigit(codeAt(text, i))) i++;
    if (codeAt(text, i) === DOT) while (isDigit(codeAt(text, ++i)));
    const sign = codeAt(text, i + 1);
    return (codeAt(text, i) | LOWER_CASE_BIT) === LOWER_E && (sign === PLUS || sign === MINUS) ? i + 2 : i;
  }
}
