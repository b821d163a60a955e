import type { Expression } from "../../ir/nodes.ts";
import type { Type } from "../../ir/types.ts";
import type { Interner } from "../characters.ts";
import { punctuatorTrie, type Punctuator } from "../punctuators.ts";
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
export interface Word extends Name<Meaning>, Punctuator<Word> {
  /**
   * "name", "number", "newline", "end", "invalid", or a punctuator's own text. After preprocessing, keywords.ts
   * turns some names into "type", "qualifier", "reserved", or a keyword's own text.
   */
  kind: string;
  /** How tightly a binary operator binds, from 1 up. 0 for any other word. */
  readonly precedence: number;
  macro: Macro | undefined;
  /** On the copy of a macro's name that must never expand: the name itself. */
  original: Word | undefined;
  /** What a built-in type's name stands for. */
  type: Type | undefined;
  /** What a number stands for, once it has been read. */
  literal: Expression | undefined;
}

export const word = (text: string, kind: string, precedence = 0): Word => ({
  text,
  kind,
  precedence,
  longer: undefined,
  macro: undefined,
  original: undefined,
  type: undefined,
  literal: undefined,
  binding: undefined,
});

export const newline = word("", "newline");
export const end = word("", "end");

const byPrecedence = ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];
const otherPunctuators = "( ) [ ] { } . , ; : ? ~ ! = # ## ++ -- += -= *= /= %= &= |= ^= <<= >>=";

export const punctuators = punctuatorTrie([otherPunctuators, ...byPrecedence], (text, level) =>
  word(text, text, level),
);

/** How a message refers to a word. */
export const quoted = ({ text, kind }: Word): string =>
  text ? `"${text.slice(0, 80)}"` : `the end of the ${kind === "end" ? "text" : "line"}`;

/** The names and numbers of one shader object. */
export type Vocabulary = Interner<Word>;

export const nameOrNumber = (text: string): Word => word(text, text.charCodeAt(0) <= 57 ? "number" : "name");
