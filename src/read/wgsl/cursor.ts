import { fail } from "../../base/error.ts";
import type { Source, Span } from "../../base/source.ts";
import { refuseUnendedLine } from "../semicolons.ts";
import { tokenize } from "./lexer.ts";
import { isReserved, type Word } from "./words.ts";

const spelling = (tag: string): string => tag.replace("template ", "");

/** A place in a module's tokens. Where a function takes `at`, that is a token's position. */
export class Cursor {
  readonly source: Source;
  readonly words: readonly Word[];
  readonly offsets: Int32Array;
  position = 0;

  constructor(source: Source) {
    this.source = source;
    ({ words: this.words, offsets: this.offsets } = tokenize(source));
  }

  get tag(): string {
    return this.words[this.position].tag;
  }

  get nextTag(): string {
    return this.words[this.position + 1].tag;
  }

  textAt(at: number): string {
    return this.words[at].text;
  }

  span(at: number): Span {
    return { source: this.source, offset: this.offsets[at] };
  }

  readonly here = (): Span => this.span(this.position);

  fail(at: number, message: string): never {
    return fail(this.span(at), message);
  }

  expected(what: string): never {
    const found = this.tag === "end" ? "the end of the text" : `"${this.textAt(this.position)}"`;
    return this.fail(this.position, `Expected ${what}, but found ${found}.`);
  }

  accept(tag: string): boolean {
    if (this.tag !== tag) return false;
    this.position++;
    return true;
  }

  expect(tag: string): void {
    if (!this.accept(tag)) this.#expectedEnd(tag, `"${spelling(tag)}"`);
  }

  name(): string {
    if (this.tag === "name") return this.textAt(this.position++);
    if (!isReserved(this.words[this.position])) this.expected("a name");
    return this.fail(this.position, `"${this.textAt(this.position)}" is reserved, and cannot be a name.`);
  }

  /** Goes past the comma after an item of a list that `close` ends. The last item need not have one. */
  separator(close: string): void {
    if (!this.accept(",") && this.tag !== close) this.#expectedEnd(close, `"," or "${spelling(close)}"`);
  }

  #expectedEnd(tag: string, what: string): never {
    if (tag === ";") refuseUnendedLine(this.span(this.position - 1), this.here());
    return this.expected(what);
  }

  /** Reads items up to and including `close`. */
  list<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(close)) {
      items.push(read());
      this.separator(close);
    }
    return items;
  }
}
