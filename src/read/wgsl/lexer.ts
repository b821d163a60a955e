import { fail } from "../../base/error.ts";
import type { Source, Span } from "../../base/source.ts";
import { checkSourceLength, checkTokenCount } from "../guards.ts";
import { extendHash, Interner } from "../interner.ts";
import { end, nameOrKeyword, symbols, templateEnd, templateStart, word, type Word } from "./words.ts";

/** Parallel lists. The end of the text comes twice, so that looking one token ahead is always safe. */
export interface Tokens {
  readonly words: Word[];
  readonly offsets: number[];
}

/** The left-to-right and right-to-left marks, and the byte order mark. */
const otherBlanks = [0x200e, 0x200f, 0xfeff];

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => ((code | 32) >= 97 && (code | 32) <= 122) || code === 95;
const isLineBreak = (code: number): boolean =>
  (code >= 10 && code <= 13) || code === 0x85 || code === 0x2028 || code === 0x2029;
const isBlank = (code: number): boolean =>
  code === 32 || (code >= 9 && code <= 13) || (code > 127 && (isLineBreak(code) || otherBlanks.includes(code)));

/** The length of the character at `offset` if it is not ASCII and has the Unicode property, and otherwise 0. */
function unicodeLength(text: string, offset: number, property: RegExp): number {
  const character = String.fromCodePoint(text.codePointAt(offset)!);
  return property.test(character) ? character.length : 0;
}

function readName(text: string, start: number, names: Interner<Word>): Word {
  let offset = start;
  let hash = 0;
  while (offset < text.length) {
    const code = text.charCodeAt(offset);
    const length =
      code < 128 ? Number(isLetter(code) || isDigit(code)) : unicodeLength(text, offset, /\p{XID_Continue}/u);
    if (length === 0) break;
    hash = extendHash(hash, code);
    offset += length;
  }
  return names.at(text, start, offset, hash);
}

/** Takes all that could belong to a number, so that a bad one is refused whole. */
function readNumber(text: string, start: number, numbers: Interner<Word>): Word {
  const exponentLetter = (text.charCodeAt(start + 1) | 32) === 120 ? 112 : 101;
  let offset = start;
  let hash = 0;
  for (; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    const isSign = (code === 43 || code === 45) && (text.charCodeAt(offset - 1) | 32) === exponentLetter;
    if (!(isDigit(code) || isLetter(code) || code === 46 || isSign)) break;
    hash = extendHash(hash, code);
  }
  return numbers.at(text, start, offset, hash);
}

function commentEnd(source: Source, start: number): number {
  const { text } = source;
  let offset = start + 2;
  if (text[start + 1] === "/") {
    while (offset < text.length && !isLineBreak(text.charCodeAt(offset))) offset++;
    return offset;
  }
  for (let depth = 1; depth > 0; offset++) {
    if (offset >= text.length) fail({ source, offset: start }, "This comment is never closed.");
    const code = text.charCodeAt(offset);
    if ((code === 42 || code === 47) && text.charCodeAt(offset + 1) === 42 + 47 - code) {
      depth += code === 47 ? 1 : -1;
      offset++;
    }
  }
  return offset;
}

/** WGSL's template list discovery: a `<` after a word opens a list if a `>` follows within the same expression. */
class TemplateFinder {
  readonly #words: Word[];
  readonly #candidates: { position: number; depth: number }[] = [];
  #depth = 0;

  constructor(words: Word[]) {
    this.#words = words;
  }

  /** Gives the word to add for a symbol. */
  see(symbol: Word): Word {
    const { tag } = symbol;
    const words = this.#words;
    const candidates = this.#candidates;
    if (tag === "<" && ["name", "var"].includes(words.at(-1)?.tag ?? "")) {
      candidates.push({ position: words.length, depth: this.#depth });
    }
    if (candidates.length === 0) return symbol;
    if (tag[0] === ">" && candidates.at(-1)!.depth === this.#depth) {
      words[candidates.pop()!.position] = templateStart;
      return templateEnd;
    }
    const closes = tag === ")" || tag === "]";
    if (closes || tag === "&&" || tag === "||") {
      while (candidates.length > 0 && candidates.at(-1)!.depth >= this.#depth) candidates.pop();
      if (closes) this.#depth--;
    } else if (tag === "(" || tag === "[") this.#depth++;
    else if (tag === ";" || tag === "{" || tag === ":" || tag === "=") candidates.length = 0;
    return symbol;
  }
}

function readSymbol(source: Source, offset: number): Word {
  const { text } = source;
  const options = symbols[text.charCodeAt(offset)] ?? [];
  for (let i = 0; i < options.length; i++) {
    const spelling = options[i].text;
    let matched = 1;
    while (matched < spelling.length && text.charCodeAt(offset + matched) === spelling.charCodeAt(matched)) matched++;
    if (matched === spelling.length) return options[i];
  }
  const character = JSON.stringify(String.fromCodePoint(text.codePointAt(offset)!));
  const hint = text[offset] === "#" ? " WGSL has no preprocessor." : "";
  return fail({ source, offset }, `The character ${character} is not allowed here.${hint}`);
}

export function tokenize(source: Source): Tokens {
  const { text } = source;
  const words: Word[] = [];
  const offsets: number[] = [];
  const names = new Interner(nameOrKeyword);
  const numbers = new Interner((digits) => word(digits, "number"));
  const templates = new TemplateFinder(words);
  const atLastToken = (): Span => ({ source, offset: offsets.at(-1) ?? 0 });
  checkSourceLength(text.length, atLastToken);
  let length = text.length;
  while (text[length - 1] === "\0") length--;

  for (let offset = 0; offset < length;) {
    const code = text.charCodeAt(offset);
    let token: Word;
    if (isBlank(code)) {
      offset++;
      continue;
    } else if (isLetter(code) || (code > 127 && unicodeLength(text, offset, /\p{XID_Start}/u))) {
      token = readName(text, offset, names);
    } else if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(offset + 1)))) {
      token = readNumber(text, offset, numbers);
    } else if (code === 47 && (text[offset + 1] === "/" || text[offset + 1] === "*")) {
      offset = commentEnd(source, offset);
      continue;
    } else token = templates.see(readSymbol(source, offset));
    words.push(token);
    offsets.push(offset);
    offset += token.text.length;
    checkTokenCount(words.length, atLastToken);
  }
  words.push(end, end);
  offsets.push(length, length);
  return { words, offsets };
}
