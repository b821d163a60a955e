import { fail } from "../../base/error.ts";
import type { Span } from "../../base/source.ts";
import { refuseUnendedLine } from "../semicolons.ts";
import { whatItNeeds, type Dialect, type Feature } from "./dialect.ts";
import { missingFeature } from "./keywords.ts";
import type { Preprocessed } from "./preprocess.ts";
import { end, quoted, type Word } from "./words.ts";

/** Steps through a shader object's tokens, and reports faults at them. A token's place is its number. */
export class Cursor {
  readonly dialect: Dialect;
  readonly #tokens: Preprocessed;
  /** The token that is read next, and its number. */
  word: Word;
  position = 0;
  /** The token that a fault is reported at: the last one read, unless a parser points elsewhere. */
  blamed = 0;
  #run = 0;
  #reaches: Map<Word, number> | undefined;

  constructor(tokens: Preprocessed) {
    this.#tokens = tokens;
    this.dialect = tokens.dialect;
    this.word = tokens.words[0];
  }

  readonly here = (): Span => this.span(this.blamed);

  span(at: number): Span {
    const { runs, offsets } = this.#tokens;
    // The run that was found last is nearly always this one, or the next.
    while (runs[this.#run].first > at) this.#run--;
    while (this.#run + 1 < runs.length && runs[this.#run + 1].first <= at) this.#run++;
    return { source: runs[this.#run].source, offset: offsets[at] };
  }

  peek(ahead: number): Word {
    return this.#tokens.words[this.position + ahead] ?? end;
  }

  /** One more than the highest number that stands alone in brackets after this name, anywhere in the text. */
  reachOf(name: Word): number {
    if (!this.#reaches) {
      const reaches = (this.#reaches = new Map<Word, number>());
      this.#tokens.words.forEach((word, i, words) => {
        if (word.kind !== "number" || words[i - 1]?.kind !== "[" || words[i + 1].kind !== "]") return;
        reaches.set(words[i - 2], Math.max(reaches.get(words[i - 2]) ?? 0, Number.parseInt(word.text) + 1));
      });
    }
    return this.#reaches.get(name) || 1;
  }

  sees(kind: string): boolean {
    return this.word.kind === kind;
  }

  advance(): Word {
    const { word } = this;
    this.blamed = this.position;
    if (word !== end) this.word = this.#tokens.words[++this.position];
    return word;
  }

  accept(kind: string): boolean {
    if (this.word.kind !== kind) return false;
    this.advance();
    return true;
  }

  expect(kind: string): Word {
    if (this.word.kind === kind) return this.advance();
    if (kind === ";") this.refuseUnendedLine();
    return this.unexpected(kind === "name" ? "a name" : `"${kind}"`);
  }

  /** For a place where a semicolon could stand. If the line ends here, its lack is the likely fault. */
  refuseUnendedLine(): void {
    if (this.word.kind !== "invalid") refuseUnendedLine(this.span(this.position - 1), this.span(this.position));
  }

  unexpected(expected: string): never {
    const { kind, text } = this.word;
    this.blamed = this.position;
    if (text === "\uFFFD" || text === "\0") this.fail("The text is not UTF-8, or is no shader.");
    if (kind === "invalid") this.fail(`The character ${quoted(this.word)} is not allowed outside comments.`);
    if (kind === "reserved") this.refuseLaterKeyword(text);
    if (kind === "reserved") this.fail(`"${text}" is a reserved word.`);
    return this.fail(`Expected ${expected}, not ${quoted(this.word)}.`);
  }

  fail(message: string, at = this.blamed): never {
    return fail(this.span(at), message);
  }

  has(feature: Feature): boolean {
    return this.#tokens.features.has(feature);
  }

  need(feature: Feature, what: string): void {
    if (!this.has(feature)) this.fail(`${what} ${whatItNeeds(this.dialect, feature)}.`);
  }

  /** Explains a name that means nothing here, if it is a keyword of another version. */
  refuseLaterKeyword(name: string): void {
    const feature = missingFeature(name, this.#tokens.features);
    if (feature) this.need(feature, `"${name}"`);
  }
}
