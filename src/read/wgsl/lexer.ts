import { fail } from "../../base/error.ts";
import { limits } from "../../base/limits.ts";
import type { Source } from "../../base/source.ts";
import { BLANK, Characters, classes, DIGIT, extendHash, FOREIGN, Interner, LETTER } from "../characters.ts";
import { checkSourceLength, checkTokenCount } from "../guards.ts";
import { longestAt } from "../punctuators.ts";
import { Tokens } from "../tokens.ts";
import { end, symbols, templateEnd, templateStart, wordFor, type Word } from "./words.ts";

/** Line breaks, the left-to-right and right-to-left marks, and the byte order mark. */
const foreignBlanks = "\x85\u2028\u2029\u200e\u200f\ufeff";

const restOfLine = /[^\n-\r\x85\u2028\u2029]*/y;

/** Most shaders have no name that needs Unicode's tables, which take a while to load. */
let unicodeName: RegExp | undefined;

/** Nothing if no name starts here. */
function readUnicodeName(characters: Characters<Word>, start: number, vocabulary: Interner<Word>): Word | undefined {
  unicodeName ??= new RegExp("(?:[_\\p{XID_Start}]\\p{XID_Continue}*)?", "uy");
  const end = characters.endOfMatch(unicodeName, start);
  return end > start ? vocabulary.intern(characters.text.slice(start, end)) : undefined;
}

function readName(characters: Characters<Word>, start: number, vocabulary: Interner<Word>): Word | undefined {
  const { codes } = characters;
  let offset = start;
  let hash = 0;
  while (classes[codes[offset]] >= DIGIT) hash = extendHash(hash, codes[offset++]);
  return codes[offset] === FOREIGN
    ? readUnicodeName(characters, start, vocabulary)
    : characters.word(start, offset, hash);
}

/** Takes all that could belong to a number, so that a bad one is refused whole. */
function readNumber(characters: Characters<Word>, start: number): Word {
  const { codes } = characters;
  const exponentLetter = (codes[start + 1] | 32) === 120 ? 112 : 101;
  let offset = start;
  let hash = 0;
  for (; ; offset++) {
    const code = codes[offset];
    const isSign = (code === 43 || code === 45) && (codes[offset - 1] | 32) === exponentLetter;
    if (classes[code] < DIGIT && code !== 46 && !isSign) return characters.word(start, offset, hash);
    hash = extendHash(hash, code);
  }
}

function commentEnd(source: Source, characters: Characters<Word>, start: number): number {
  const { codes, length } = characters;
  let offset = start + 2;
  if (codes[start + 1] === 47) return characters.endOfMatch(restOfLine, offset);
  for (let depth = 1; depth > 0; offset++) {
    if (offset >= length) fail({ source, offset: start }, "This comment is never closed.");
    const code = codes[offset];
    if ((code === 42 || code === 47) && codes[offset + 1] === 42 + 47 - code) {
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

function refuseCharacter(source: Source, offset: number): never {
  const { text } = source;
  const character = JSON.stringify(String.fromCodePoint(text.codePointAt(offset)!));
  const hint = text[offset] === "#" ? " WGSL has no preprocessor." : "";
  return fail({ source, offset }, `The character ${character} is not allowed here.${hint}`);
}

/** The end of the text comes twice, so that looking one token ahead is always safe. */
export function tokenize(source: Source): Tokens<Word> {
  const { text } = source;
  checkSourceLength(text.length, () => ({ source, offset: 0 }));
  const tokens = new Tokens<Word>(text.length);
  const vocabulary = new Interner(wordFor);
  const characters = new Characters(text, vocabulary);
  const templates = new TemplateFinder(tokens.words);
  const { codes, length } = characters;

  for (let offset = 0; offset < length;) {
    const code = codes[offset];
    const kind = classes[code];
    let token: Word | undefined;
    if (kind === BLANK || (code === FOREIGN && foreignBlanks.includes(text[offset]))) {
      while (codes[++offset] === 32);
      continue;
    } else if (kind === LETTER || code === FOREIGN) {
      token = readName(characters, offset, vocabulary);
    } else if (kind === DIGIT || (code === 46 && classes[codes[offset + 1]] === DIGIT)) {
      token = readNumber(characters, offset);
    } else if (code === 47 && (codes[offset + 1] === 47 || codes[offset + 1] === 42)) {
      offset = commentEnd(source, characters, offset);
      continue;
    } else if ((token = longestAt(symbols, codes, offset))) token = templates.see(token, tokens.count);
    if (!token) refuseCharacter(source, offset);
    tokens.add(token, offset);
    offset += token.text.length;
  }
  checkTokenCount(tokens.count, () => ({ source, offset: tokens.offsets[limits.tokens] }));
  tokens.add(end, length);
  tokens.add(end, length);
  return tokens;
}
