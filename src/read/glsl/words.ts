import type { Expression } from "../../ir/nodes.ts";
import type { Type } from "../../ir/types.ts";
import type { Interner } from "../interner.ts";
import type { Name } from "../scopes.ts";
import type { Meaning } from "./symbols.ts";

export interface Macro {
  /** Each with its position. Absent for an object-like macro. */
  readonly parameters: ReadonlyMap<Word, number> | undefined;
  readonly body: readonly Word[];
  /** Set while its expansion is being read, when it does not expand again. */
  isActive: boolean;
}

/** A token, less its place. Within a shader object there is one for each spelling, so `===` compares them. */
export interface Word extends Name<Meaning> {
  /**
   * "name", "number", "newline", "end", "invalid", or a punctuator's own text. After preprocessing, keywords.ts
   * turns some names into "type", "qualifier", "reserved", or a keyword's own text.
   */
  kind: string;
  /** How tightly a binary operator binds, from 1 up. 0 for any other word. */
  precedence: number;
  /** The punctuators that are one character longer than this one, by that character's code. */
  longer: Word[] | undefined;
  macro: Macro | undefined;
  /** On the copy of a macro's name that must never expand: the name itself. */
  original: Word | undefined;
  /** What a built-in type's name stands for. */
  type: Type | undefined;
  /** What a number stands for, once it has been read. */
  literal: Expression | undefined;
}

export const word = (text: string, kind: string): Word => ({
  text,
  kind,
  precedence: 0,
  longer: undefined,
  macro: undefined,
  original: undefined,
  type: undefined,
  literal: undefined,
  binding: undefined,
});

export const newline = word("", "newline");
export const end = word("", "end");

const ASCII_CODES = 128;
const byPrecedence = ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];
const otherPunctuators = "( ) [ ] { } . , ; : ? ~ ! = # ## ++ -- += -= *= /= %= &= |= ^= <<= >>=";

/** The root of a trie, in which each punctuator leads to those that start with it. */
export const punctuators = word("", "invalid");

[otherPunctuators, ...byPrecedence].forEach((texts, precedence) => {
  for (const text of texts.split(" ")) {
    let node = punctuators;
    for (let i = 0; i < text.length; i++) {
      node = (node.longer ??= new Array<Word>(ASCII_CODES))[text.charCodeAt(i)] ??= word(text.slice(0, i + 1), "");
    }
    node.kind = text;
    node.precedence = precedence;
  }
});

/** How a message refers to a word. */
export const quoted = ({ text, kind }: Word): string =>
  text ? `"${text.slice(0, 80)}"` : `the end of the ${kind === "end" ? "text" : "line"}`;

/** The names and numbers of one shader object. */
export type Vocabulary = Interner<Word>;

export const nameOrNumber = (text: string): Word => word(text, text.charCodeAt(0) <= 57 ? "number" : "name");
