import { fail } from "../../base/error.ts";
import type { Source, Span } from "../../base/source.ts";
import { extendHash } from "../interner.ts";
import { end, newline, punctuators, word, type Vocabulary, type Word } from "./words.ts";

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const HASH = 35;
const STAR = 42;
const PLUS = 43;
const MINUS = 45;
const DOT = 46;
const SLASH = 47;
const UNDERSCORE = 95;
const LOWER_CASE_BIT = 32;
const LOWER_E = 101;
const NO_BREAK_SPACE = 0xa0;
const BYTE_ORDER_MARK = 0xfeff;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 65 && code <= 90);
const isNamePart = (code: number): boolean => isLetter(code) || isDigit(code) || code === UNDERSCORE;
const isLineEnd = (code: number): boolean => code === LINE_FEED || code === RETURN;
const isOtherBlank = (code: number): boolean =>
  code < RETURN ? code >= TAB && code !== LINE_FEED : code === NO_BREAK_SPACE || code === BYTE_ORDER_MARK;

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
    let length = this.#text.length;
    while (length > 0 && this.#text.charCodeAt(length - 1) === 0) length--;
    this.#length = length;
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
    if (isLetter(code) || code === UNDERSCORE) {
      let hash = code;
      for (let part; next < length && isNamePart((part = text.charCodeAt(next))); next++) {
        hash = extendHash(hash, part);
      }
      this.#next = next;
      return this.#vocabulary.at(text, start, next, hash);
    }
    if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(next)))) {
      this.#next = this.#skipNumber(start);
      return this.#vocabulary.intern(text.slice(start, this.#next));
    }
    let found = isLineEnd(code) ? newline : punctuators.longer![code];
    while (next < length && found?.longer?.[text.charCodeAt(next)]) found = found.longer[text.charCodeAt(next++)];
    this.#next = next;
    return found ?? word(String.fromCodePoint(text.codePointAt(start)!), "invalid");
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
    for (let code; i < this.#length && !isLineEnd((code = this.#text.charCodeAt(i)));) {
      i = code === SLASH ? Math.max(this.#skipBlanks(i), i + 1) : i + 1;
    }
    return i;
  }

  #skip(i: number, test: (code: number) => boolean): number {
    while (i < this.#length && test(this.#text.charCodeAt(i))) i++;
    return i;
  }

  #lineEnd(i: number): number {
    while (i < this.#length && !isLineEnd(this.#text.charCodeAt(i))) i++;
    return i;
  }

  /** Comments are blanks too. */
  #skipBlanks(i: number): number {
    const text = this.#text;
    const length = this.#length;
    while (i < length) {
      const code = text.charCodeAt(i);
      if (code === SPACE || isOtherBlank(code)) i++;
      else if (code !== SLASH) break;
      else if (text.charCodeAt(i + 1) === SLASH) i = this.#lineEnd(i);
      else if (text.charCodeAt(i + 1) === STAR) i = this.#commentEnd(i);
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

  /** Takes any letters that follow as well, for the parser to judge. */
  #skipNumber(start: number): number {
    const text = this.#text;
    let i = this.#skip(start, isDigit);
    if (text.charCodeAt(i) === DOT) i = this.#skip(i + 1, isDigit);
    const sign = text.charCodeAt(i + 1);
    if ((text.charCodeAt(i) | LOWER_CASE_BIT) === LOWER_E && (sign === PLUS || sign === MINUS)) i += 2;
    return this.#skip(i, isNamePart);
  }
}
