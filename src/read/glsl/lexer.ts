import { fail } from "../../base/error.ts";
import type { Source, Span } from "../../base/source.ts";
import { BLANK, Characters, classes, DIGIT, extendHash, FOREIGN, LETTER } from "../characters.ts";
import { longestAt } from "../punctuators.ts";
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

/** The no-break space and the byte order mark. */
const foreignBlanks = "\xa0\ufeff";

const isDigit = (code: number): boolean => classes[code] === DIGIT;
const isLineEnd = (code: number): boolean => code === LINE_FEED || code === RETURN;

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
  readonly #characters: Characters<Word>;
  readonly #text: string;
  readonly #codes: Uint8Array;
  readonly #length: number;
  readonly #splices: Splice[] = [];
  #splicesPassed = 0;
  #start = 0;
  #next = 0;

  constructor(source: Source, vocabulary: Vocabulary) {
    this.source = source;
    this.#text = joinContinuedLines(source.text, this.#splices);
    this.#characters = new Characters(this.#text, vocabulary);
    this.#codes = this.#characters.codes;
    this.#length = this.#characters.length;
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
    const codes = this.#codes;
    const start = (this.#start = this.#skipBlanks(this.#next));
    if (start >= this.#length) return end;
    const code = codes[start];
    let next = start + 1;
    if (classes[code] < DIGIT && !(code === DOT && isDigit(codes[next]))) {
      const found = isLineEnd(code) ? newline : longestAt(punctuators, codes, start);
      this.#next = start + (found?.text.length || 1);
      return found ?? word(String.fromCodePoint(this.#text.codePointAt(start)!), "invalid");
    }
    let hash = code;
    // A number takes any letters that follow it as well, for the parser to judge.
    const digitsEnd = classes[code] === LETTER ? next : this.#skipDigits(start);
    while (classes[codes[next]] >= DIGIT || next < digitsEnd) hash = extendHash(hash, codes[next++]);
    this.#next = next;
    return this.#characters.word(start, next, hash);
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
    while (i < this.#length && this.#codes[i] !== HASH) i = this.#skipBlanks(this.#skipLine(i) + 1);
    this.#next = i;
  }

  /** Passes over the rest of the line, and over the whole of a comment that starts on it. */
  skipLine(): void {
    this.#next = this.#skipLine(this.#next) + 1;
  }

  #skipLine(i: number): number {
    for (;;) {
      i = this.#characters.endOfMatch(untilComment, i);
      if (this.#codes[i] !== SLASH) return i;
      i = Math.max(this.#skipBlanks(i), i + 1);
    }
  }

  #lineEnd(i: number): number {
    return this.#characters.endOfMatch(restOfLine, i);
  }

  /** Comments are blanks too. */
  #skipBlanks(i: number): number {
    const codes = this.#codes;
    while (i < this.#length) {
      const code = codes[i];
      if (classes[code] === BLANK ? !isLineEnd(code) : code === FOREIGN && foreignBlanks.includes(this.#text[i])) i++;
      else if (code !== SLASH) break;
      else if (codes[i + 1] === SLASH) i = this.#lineEnd(i);
      else if (codes[i + 1] === STAR) i = this.#commentEnd(i);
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
    const codes = this.#codes;
    while (isDigit(codes[i])) i++;
    if (codes[i] === DOT) while (isDigit(codes[++i]));
    const sign = codes[i + 1];
    return (codes[i] | LOWER_CASE_BIT) === LOWER_E && (sign === PLUS || sign === MINUS) ? i + 2 : i;
  }
}
