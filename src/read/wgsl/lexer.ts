import { fail } from "../../base/error.ts";
import type { Source } from "../../base/source.ts";
import { checkSourceLength, checkTokenCount } from "../guards.ts";

export const Kind = { end: 0, word: 1, number: 2, symbol: 3 } as const;

/** The texts of the `<` and `>` that enclose a template list, which no other token has. */
export const TEMPLATE_START = "‹";
export const TEMPLATE_END = "›";

/** Parallel lists, whose last entry is the end of the text. `++` and `--` come as two tokens each. */
export interface Tokens {
  readonly kinds: number[];
  readonly texts: string[];
  readonly offsets: number[];
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => ((code | 32) >= 97 && (code | 32) <= 122) || code === 95;
const isLineBreak = (code: number): boolean =>
  (code >= 10 && code <= 13) || code === 0x85 || code === 0x2028 || code === 0x2029;
const isBlank = (code: number): boolean =>
  code === 32 || code === 9 || isLineBreak(code) || code === 0x200e || code === 0x200f || code === 0xfeff;

/** By first character, and then longest first. */
const symbols: (string[] | undefined)[] = Array.from({ length: 128 });
for (const symbol of "<<= >>= && || << >> -> == != <= >= += -= *= /= %= &= |= ^="
  .split(" ")
  .concat(..."()[]{},;:.@=<>+-*/%&|^~!")) {
  (symbols[symbol.charCodeAt(0)] ??= []).push(symbol);
}

/** The length of the character at `offset` if it is not ASCII and has the Unicode property, and otherwise 0. */
function unicodeLength(text: string, offset: number, property: RegExp): number {
  const character = String.fromCodePoint(text.codePointAt(offset)!);
  return property.test(character) ? character.length : 0;
}

function wordEnd(text: string, offset: number): number {
  while (offset < text.length) {
    const code = text.charCodeAt(offset);
    if (isLetter(code) || isDigit(code)) offset++;
    else if (code < 128) break;
    else {
      const length = unicodeLength(text, offset, /\p{XID_Continue}/u);
      if (length === 0) break;
      offset += length;
    }
  }
  return offset;
}

/** Takes all that could belong to a number, so that a bad one is refused whole. */
function numberEnd(text: string, start: number): number {
  const exponentLetter = (text.charCodeAt(start + 1) | 32) === 120 ? 112 : 101;
  let offset = start + 1;
  for (; ; offset++) {
    const code = text.charCodeAt(offset);
    const isSign = (code === 43 || code === 45) && (text.charCodeAt(offset - 1) | 32) === exponentLetter;
    if (!(isDigit(code) || isLetter(code) || code === 46 || isSign)) return offset;
  }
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
  readonly #tokens: Tokens;
  readonly #candidates: { token: number; depth: number }[] = [];
  #depth = 0;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
  }

  /** Gives the text of the token that is about to be added. */
  see(symbol: string): string {
    const { kinds, texts } = this.#tokens;
    const candidates = this.#candidates;
    if (symbol === "<" && kinds.at(-1) === Kind.word) candidates.push({ token: texts.length, depth: this.#depth });
    if (candidates.length === 0) return symbol;
    if (symbol[0] === ">" && candidates.at(-1)!.depth === this.#depth) {
      texts[candidates.pop()!.token] = TEMPLATE_START;
      return TEMPLATE_END;
    }
    const closes = symbol === ")" || symbol === "]";
    if (closes || symbol === "&&" || symbol === "||") {
      while (candidates.length > 0 && candidates.at(-1)!.depth >= this.#depth) candidates.pop();
      if (closes) this.#depth--;
    } else if (symbol === "(" || symbol === "[") this.#depth++;
    else if (";{:=".includes(symbol)) candidates.length = 0;
    return symbol;
  }
}

function symbolAt(source: Source, offset: number): string {
  const { text } = source;
  const options = symbols[text.charCodeAt(offset)];
  if (options) {
    for (const symbol of options) if (symbol.length === 1 || text.startsWith(symbol, offset)) return symbol;
  }
  const character = JSON.stringify(String.fromCodePoint(text.codePointAt(offset)!));
  const hint = text[offset] === "#" ? " WGSL has no preprocessor." : "";
  return fail({ source, offset }, `The character ${character} is not allowed here.${hint}`);
}

export function tokenize(source: Source): Tokens {
  const { text } = source;
  const tokens: Tokens = { kinds: [], texts: [], offsets: [] };
  const { kinds, texts, offsets } = tokens;
  const templates = new TemplateFinder(tokens);
  const atLastToken = () => ({ source, offset: offsets.at(-1) ?? 0 });
  checkSourceLength(text.length, atLastToken);
  let length = text.length;
  while (text.charCodeAt(length - 1) === 0) length--;

  for (let offset = 0; offset < length;) {
    const code = text.charCodeAt(offset);
    if (code === 32 || isBlank(code)) {
      offset++;
      continue;
    }
    let kind: number = Kind.symbol;
    let token: string;
    if (isLetter(code) || (code > 127 && unicodeLength(text, offset, /\p{XID_Start}/u))) {
      kind = Kind.word;
      token = text.slice(offset, wordEnd(text, offset));
    } else if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(offset + 1)))) {
      kind = Kind.number;
      token = text.slice(offset, numberEnd(text, offset));
    } else if (code === 47 && (text[offset + 1] === "/" || text[offset + 1] === "*")) {
      offset = commentEnd(source, offset);
      continue;
    } else token = templates.see(symbolAt(source, offset));
    kinds.push(kind);
    texts.push(token);
    offsets.push(offset);
    offset += token.length;
    checkTokenCount(kinds.length, atLastToken);
  }
  kinds.push(Kind.end);
  texts.push("");
  offsets.push(length);
  return tokens;
}
