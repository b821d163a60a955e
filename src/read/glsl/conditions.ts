import { fail } from "../../base/error.ts";
import type { Span } from "../../base/source.ts";
import { foldBinary, foldUnary } from "../../ir/fold.ts";
import type { BinaryOperator } from "../../ir/nodes.ts";
import { Nesting } from "../guards.ts";
import { integerValue, isUnsigned } from "./numbers.ts";
import { newline, quoted, type Word } from "./words.ts";

/** Works out the integer expressions of `#if` and `#line`, once their macros are expanded. */
export class DirectiveExpression {
  readonly #words: readonly Word[];
  readonly #at: Span;
  readonly #refusesNames: boolean;
  readonly #nesting = new Nesting(() => this.#at);
  #next = 0;

  /** A name that is no macro counts as 0, unless `refusesNames`. */
  constructor(words: readonly Word[], at: Span, refusesNames: boolean) {
    this.#words = words;
    this.#at = at;
    this.#refusesNames = refusesNames;
  }

  get #word(): Word {
    return this.#words[this.#next] ?? newline;
  }

  get isFinished(): boolean {
    return this.#word === newline;
  }

  finish(): void {
    if (!this.isFinished) this.#unexpected();
  }

  /** An operand that is not `isLive` is skipped by `&&` or `||`, so only its syntax counts. */
  value(lowest = 1, isLive = true): number {
    let left = this.#operand(isLive);
    while (this.#word.precedence >= lowest && this.#word.kind !== "^^") {
      const { kind, precedence } = this.#words[this.#next++];
      const isDecided = kind === "&&" ? !left : kind === "||" && !!left;
      const right = this.value(precedence + 1, isLive && !isDecided);
      if (isLive && !right && (kind === "/" || kind === "%")) fail(this.#at, "The directive divides by zero.");
      left = foldBinary(kind as BinaryOperator, kind === "&&" || kind === "||" ? "bool" : "i32", left, right) as number;
    }
    return left;
  }

  #operand(isLive: boolean): number {
    this.#nesting.enter();
    const value = this.#operandValue(isLive);
    this.#nesting.leave();
    return value;
  }

  #operandValue(isLive: boolean): number {
    const { kind, text } = this.#word;
    if (!["name", "number", "(", "+", "-", "~", "!"].includes(kind)) this.#unexpected();
    this.#next++;
    if (kind === "name") {
      if (isLive && this.#refusesNames) fail(this.#at, `"${text}" is no macro, so GLSL ES gives it no value.`);
      return 0;
    }
    if (kind === "number") {
      const value = integerValue(isUnsigned(text) ? text.slice(0, -1) : text);
      return Number.isNaN(value) ? fail(this.#at, `A directive takes integers, and "${text}" is none.`) : value;
    }
    if (kind === "(") {
      const value = this.value(1, isLive);
      if (this.#word.kind !== ")") this.#unexpected();
      this.#next++;
      return value;
    }
    const value = this.#operand(isLive);
    if (kind === "-" || kind === "~") return foldUnary(kind, "i32", value) as number;
    return kind === "!" ? Number(!value) : value;
  }

  #unexpected(): never {
    return fail(this.#at, `The directive's expression cannot have ${quoted(this.#word)} here.`);
  }
}
