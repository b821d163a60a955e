import { fail } from "../../base/error.ts";
import { limits } from "../../base/limits.ts";
import type { Source, Span } from "../../base/source.ts";
import { Character, classOf, codeAt, endOfMatch, tokenList, trimmedLength } from "../characters.ts";
import { checkSourceLength, checkTokenCount } from "../guards.ts";
import { extendHash, Interner } from "../interner.ts";
import { end, symbols, templateEnd, templateStart, wordFor, type Word } from "./words.ts";

/** Parallel lists. The end of the text comes twice, so that looking one token ahead is always safe. */
export interface Tokens {
  readonly words: Word[];
  readonly offsets: number[];
}

/** Line breaks, the left-to-right and right-to-left marks, and the byte order mark. */
const otherBlanks = [0x85, 0x2028, 0x2029, 0x200e, 0x200f, 0xfeff];

const restOfLine = /[^\n-\r\x85\u2028\u2029]*/y;

/** The length of the character at `offset` if it has the Unicode property, and otherwise 0. */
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
      classOf(code) >= Character.digit ? 1 : code < 128 ? 0 : unicodeLength(text, offset, /\p{XID_Continue}/u);
    if (length === 0) break;
    hash = extendHash(hash, code);
    offset += length;
  }
  return names.at(text, start, offset, hash);
}

/** Takes all that could belong to a number, so that a bad one is refused whole. */
function readNumber(text: string, start: number, numbers: Interner<Word>): Word {
  const exponentLetter = (codeAt(text, start + 1) | 32) === 120 ? 112 : 101;
  let offset = start;
  let hash = 0;
  for (; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    const isSign = (code === 43 || code === 45) && (text.charCodeAt(offset - 1) | 32) === exponentLetter;
    if (classOf(code) < Character.digit && code !== 46 && !isSign) break;
    hash = extendHash(hash, code);
  }
  return numbers.at(text, start, offset, hash);
}

function commentEnd(source: Source, start: number): number {
  const { text } = source;
  let offset = start + 2;
  if (text[start + 1] === "/") return endOfMatch(restOfLine, text, offset);
  for (let depth = 1; depth > 0; offset++) {
    if (offset >= text.length) fail({ source, offset: start }, "This comment is never closed.");
    const code = text.charCodeAt(offset);
    if ((code === 42 || code === 47) && codeAt(text, offset + 1) === 42 + 47 - code) {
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

  /** Gives the word to put at `position` for a symbol. */
  see(symbol: Word, position: number): Word {
    const before = symbol.tag === "<" && position > 0 && this.#words[position - 1].tag;
    if (before === "name" || before === "var") this.#candidates.push({ position, depth: this.#depth });
    return this.#candidates.length === 0 ? symbol : this.#seeInList(symbol);
  }

  #seeInList(symbol: Word): Word {
    const { tag } = symbol;
    const candidates = this.#candidates;
    if (tag[0] === ">" && candidates[candidates.length - 1].depth === this.#depth) {
      this.#words[candidates.pop()!.position] = templateStart;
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

function readSymbol(source: Source, offset: number, code: number): Word {
  const { text } = source;
  const options = code < 128 ? symbols[code] : undefined;
  for (let i = 0; options && i < options.length; i++) {
    const spelling = options[i].text;
    let matched = 1;
    while (matched < spelling.length && codeAt(text, offset + matched) === spelling.charCodeAt(matched)) matched++;
    if (matched === spelling.length) return options[i];
  }
  const character = JSON.stringify(String.fromCodePoint(text.codePointAt(offset)!));
  const hint = text[offset] === "#" ? " WGSL has no preprocessor." : "";
  return fail({ source, offset }, `The character ${character} is not allowed here.${hint}`);
}

export function tokenize(source: Source): Tokens {
  const { text } = source;
  checkSourceLength(text.length, () => ({ source, offset: 0 }));
  const words = tokenList<Word>(text);
  const offsets = tokenList<number>(text);
  const vocabulary = new Interner(wordFor, text.length);
  const templates = new TemplateFinder(words);
  const atLastToken = (): Span => ({ source, offset: offsets[limits.tokens] });
  const length = trimmedLength(text);
  let count = 0;

  for (let offset = 0; offset < length;) {
    const code = text.charCodeAt(offset);
    const kind = classOf(code);
    let token: Word;
    if (kind === Character.blank || (code > 127 && otherBlanks.includes(code))) {
      offset++;
      continue;
    } else if (kind === Character.letter || (code > 127 && unicodeLength(text, offset, /\p{XID_Start}/u))) {
      token = readName(text, offset, vocabulary);
    } else if (kind === Character.digit || (code === 46 && classOf(codeAt(text, offset + 1)) === Character.digit)) {
      token = readNumber(text, offset, vocabulary);
    } else if (code === 47 && (codeAt(text, offset + 1) === 47 || codeAt(text, offset + 1) === 42)) {
      offset = commentEnd(source, offset);
      continue;
    } else token = templates.see(readSymbol(source, offset, code), count);
    words[count] = token;
    offsets[count] = offset;
    offset += token.text.length;
    checkTokenCount(++count, atLastToken);
  }
  words[count] = words[count + 1] = end;
  offsets[count] = offsets[count + 1] = length;
  return { words, offsets };
}
