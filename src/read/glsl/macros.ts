import { fail } from "../../base/error.ts";
import type { Span } from "../../base/source.ts";
import { checkTokenCount, Nesting } from "../guards.ts";
import { Lexer } from "./lexer.ts";
import { end, quoted, word, type Macro, type Vocabulary, type Word } from "./words.ts";

/** Words that are read before any more of the file. */
interface Frame {
  readonly words: readonly Word[];
  readonly macro: Macro | undefined;
  next: number;
}

export interface MacroHost {
  readonly vocabulary: Vocabulary;
  /** The next word of the file, past any directives. */
  readFile(): Word;
  /** The value of `__LINE__` or `__FILE__`. */
  currentValue(name: Word): number;
  readonly here: () => Span;
}

/** Marks `__LINE__` and `__FILE__`, whose values the host knows. */
export const changingMacro: Macro = { parameters: undefined, body: [], isActive: false };

export function wordsOf(text: string, name: string, vocabulary: Vocabulary): Word[] {
  const lexer = new Lexer({ name, text }, vocabulary);
  const words: Word[] = [];
  for (let next = lexer.read(); next !== end; next = lexer.read()) if (next.kind !== "newline") words.push(next);
  return words;
}

/** Expands macros as C does. */
export class Expander {
  /** Where the macro stands in the file, if the last word came from one. */
  origin: Span | undefined;
  readonly #host: MacroHost;
  readonly #frames: Frame[] = [];
  readonly #nesting: Nesting;
  #produced = 0;
  #isInCondition = false;

  constructor(host: MacroHost) {
    this.#host = host;
    this.#nesting = new Nesting(host.here);
  }

  /** The next word that is no macro. */
  read(): Word {
    for (;;) {
      const next = this.#readUnexpanded();
      const { macro } = next;
      if (this.#frames.length === 0) this.origin = macro && this.#host.here();
      if (!macro) return this.#isInCondition && next.text === "defined" ? this.#defined() : next;
      if (macro === changingMacro) return this.#number(this.#host.currentValue(next));
      if (macro.parameters && !this.#opensCall()) return next;
      const args = macro.parameters ? this.#arguments(next, macro.parameters.size) : [];
      const words = this.#substitute(macro, args);
      this.#count(macro.body.length + 1);
      this.#frames.push({ words, macro, next: 0 });
      macro.isActive = true;
    }
  }

  /** Expands a list by itself, with nothing after it. */
  expand(words: readonly Word[]): Word[] {
    this.#nesting.enter();
    this.#count(words.length);
    this.#frames.push({ words: [...words, end], macro: undefined, next: 0 });
    const expanded: Word[] = [];
    for (let next = this.read(); next !== end; next = this.read()) expanded.push(next);
    this.#frames.pop();
    this.#nesting.leave();
    return expanded;
  }

  /** Also turns each `defined` into 0 or 1. */
  expandCondition(words: readonly Word[]): Word[] {
    this.#isInCondition = true;
    const expanded = this.expand(words);
    this.#isInCondition = false;
    return expanded;
  }

  #count(words: number): void {
    checkTokenCount((this.#produced += words), this.#host.here);
  }

  #number(value: number): Word {
    return this.#host.vocabulary.intern(String(value));
  }

  #readUnexpanded(): Word {
    const frames = this.#frames;
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      if (frame.next < frame.words.length) {
        const next = frame.words[frame.next++];
        return next.macro?.isActive ? { ...word(next.text, "name"), original: next } : next;
      }
      if (frame.macro) frame.macro.isActive = false;
      frames.pop();
    }
    return this.#host.readFile();
  }

  #opensCall(): boolean {
    const next = this.#readUnexpanded();
    if (next.kind === "(") return true;
    if (this.#frames.length > 0) this.#frames[this.#frames.length - 1].next--;
    else this.#frames.push({ words: [next], macro: undefined, next: 0 });
    return false;
  }

  #defined(): Word {
    const isBracketed = this.#opensCall();
    const name = this.#readUnexpanded();
    if (name.kind !== "name" || (isBracketed && this.#readUnexpanded().kind !== ")")) {
      fail(this.#host.here(), '"defined" takes the name of one macro.');
    }
    return this.#number((name.original ?? name).macro ? 1 : 0);
  }

  #arguments(name: Word, count: number): Word[][] {
    const at = this.#host.here();
    const args: Word[][] = [[]];
    for (let depth = 0; ;) {
      const next = this.#readUnexpanded();
      if (next === end) fail(at, `The call of the macro ${quoted(name)} is never closed.`);
      if (next.kind === "(") depth++;
      if (next.kind === ")" && depth-- === 0) break;
      if (next.kind === "," && depth === 0) args.push([]);
      else args[args.length - 1].push(next);
    }
    const given = count === 0 && args[0].length === 0 ? args.length - 1 : args.length;
    if (given !== count) fail(at, `The macro ${quoted(name)} takes ${count} arguments, not ${given}.`);
    return args;
  }

  /** An argument is expanded first, unless it stands beside `##`. */
  #substitute({ parameters, body }: Macro, args: readonly Word[][]): readonly Word[] {
    if (!parameters && body.length < 3) return body;
    const expandedArgs: Word[][] = [];
    const result: Word[] = [];
    /** Where the left operand of a `##` starts in `result`. */
    let operandStart = 0;
    body.forEach((next, i) => {
      if (next.kind === "##") return;
      const pastes = body[i - 1]?.kind === "##";
      const position = parameters?.get(next) ?? -1;
      let words = position < 0 ? [next] : args[position];
      if (position >= 0 && !pastes && body[i + 1]?.kind !== "##") words = expandedArgs[position] ??= this.expand(words);
      if (!pastes) operandStart = result.length;
      this.#count(position < 0 ? 0 : words.length);
      const joins = pastes && result.length > operandStart;
      words.forEach((one, j) => result.push(joins && j === 0 ? this.#paste(result.pop()!, one) : one));
    });
    return result;
  }

  #paste(left: Word, right: Word): Word {
    const text = left.text + right.text;
    this.#count(text.length);
    const words = text === "/*" ? [] : wordsOf(text, "", this.#host.vocabulary);
    if (words.length !== 1) fail(this.#host.here(), `Pasting ${quoted(left)} and ${quoted(right)} gives no token.`);
    return words[0];
  }
}
