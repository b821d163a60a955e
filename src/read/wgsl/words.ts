import { wgslReserved, words } from "../../base/wgsl-words.ts";
import type { Expression } from "../../ir/nodes.ts";

/** A token, less its place. Within a module there is one for each spelling. */
export interface Word {
  readonly text: string;
  /** "name", "number" or "end". Any other word, such as a keyword, is its own tag, which is quick to compare. */
  readonly tag: string;
  /** One of `Level` for a binary operator, and otherwise 0. */
  readonly level: number;
  /** What a number stands for, once it has been read. */
  literal: Expression | undefined;
}

/** How tightly each operator binds. WGSL lets only some levels meet without brackets. */
export const Level = { bitwise: 1, logical: 2, comparison: 3, shift: 4, sum: 5, product: 6 } as const;

export const word = (text: string, tag: string, level = 0): Word => ({ text, tag, level, literal: undefined });

/** The tags of the `<` and `>` that enclose a template list. */
export const TEMPLATE_START = "template <";
export const TEMPLATE_END = "template >";

export const templateStart = word("<", TEMPLATE_START);
export const templateEnd = word(">", TEMPLATE_END);
export const end = word("", "end");

const byLevel = [
  "( ) [ ] { } , ; : . @ -> ~ ! = += -= *= /= %= &= |= ^= <<= >>=",
  "& | ^",
  "&& ||",
  "< <= > >= == !=",
  "<< >>",
  "+ -",
  "* / %",
];

const allSymbols = byLevel
  .flatMap((texts, level) => words(texts).map((text) => word(text, text, level)))
  .sort((a, b) => b.text.length - a.text.length);

/** By the code of their first character, and then longest first. `++` and `--` are two symbols each. */
export const symbols: readonly (readonly Word[] | undefined)[] = Array.from({ length: 128 }, (_, code) =>
  allSymbols.filter(({ text }) => text.charCodeAt(0) === code),
);

const reserved = new Map([...wgslReserved].map((text) => [text, word(text, text)]));

export const nameOrKeyword = (text: string): Word =>
  reserved.get(text) ?? word(text, text[0] === "_" && text[1] === "_" ? "__" : "name");

export const isReserved = ({ tag }: Word): boolean => tag === "__" || reserved.has(tag);
