import { wgslReserved } from "../../base/wgsl-words.ts";
import type { Expression } from "../../ir/nodes.ts";
import type { Type } from "../../ir/types.ts";
import { punctuatorTrie, type Punctuator } from "../punctuators.ts";
import type { Name } from "../scopes.ts";
import type { BuiltinFunction } from "./builtins.ts";
import type { Meaning } from "./parser.ts";
import type { Template } from "./types.ts";

/** A token, less its place. Within a module there is one for each spelling. */
export interface Word extends Name<Meaning>, Punctuator<Word> {
  /** "name", "number" or "end". Any other word, such as a keyword, is its own tag, which is quick to compare. */
  readonly tag: string;
  /** One of `Level` for a binary operator, and otherwise 0. */
  readonly level: number;
  /** What a number stands for, once it has been read. */
  literal: Expression | undefined;
  /** What a predeclared name stands for, once it has been read. */
  type: Type | Template | undefined;
  builtin: BuiltinFunction | undefined;
}

/** How tightly each operator binds. WGSL lets only some levels meet without brackets. */
export const Level = { bitwise: 1, logical: 2, comparison: 3, shift: 4, sum: 5, product: 6 } as const;

export const word = (text: string, tag: string, level = 0): Word => ({
  text,
  tag,
  level,
  literal: undefined,
  type: undefined,
  builtin: undefined,
  binding: undefined,
  longer: undefined,
});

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

/** `++` and `--` are two symbols each. */
export const symbols = punctuatorTrie(byLevel, (text, level) => word(text, text, level));

const reserved = new Map([...wgslReserved].map((text) => [text, word(text, text)]));

/** For a name, a keyword or a number. */
export const wordFor = (text: string): Word =>
  text.charCodeAt(0) <= 57
    ? word(text, "number")
    : (reserved.get(text) ?? word(text, text.startsWith("__") ? "__" : "name"));

export const isReserved = ({ tag }: Word): boolean => tag === "__" || reserved.has(tag);
