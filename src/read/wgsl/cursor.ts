import { fail } from "../../base/error.ts";
import type { Source, Span } from "../../base/source.ts";
import { Kind, TEMPLATE_END, TEMPLATE_START, tokenize } from "./lexer.ts";

const spelling = (text: string): string => (text === TEMPLATE_START ? "<" : text === TEMPLATE_END ? ">" : text);

/** A place in a module's tokens. Where a function takes `at`, that is a token's position. */
export class Cursor {
  readonly source: Source;
  readonly kinds: readonly number[];
  readonly texts: readonly string[];
  readonly offsets: readonly number[];
  position = 0;

  constructor(source: Source) {
    this.source = source;
    ({ kinds: this.kinds, texts: this.texts, offsets: this.offsets } = tokenize(source));
  }

  get text(): string {
    return this.texts[this.position];
  }

  get kind(): number {
    return this.kinds[this.position];
  }

  span(at: number): Span {
    return { source: this.source, offset: this.offsets[at] };
  }

  readonly here = (): Span => this.span(this.position);

  fail(at: number, message: string): never {
    return fail(this.span(at), message);
  }

  expected(what: string): never {
    const found = this.kind === Kind.end ? "the end of the text" : `"${spelling(this.text)}"`;
    return this.fail(this.position, `Expected ${what}, but found ${found}.`);
  }

  accept(text: string): boolean {
    if (this.texts[this.position] !== text) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`"${spelling(text)}"`);
  }

  word(): string {
    return this.kind === Kind.word ? this.texts[this.position++] : this.expected("a name");
  }

  /** Goes past the comma after an item of a list that `close` ends. The last item need not have one. */
  separator(close: string): void {
    if (!this.accept(",") && this.text !== close) this.expected(`"," or "${spelling(close)}"`);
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
