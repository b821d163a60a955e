import { UnfixedError, type Diagnostic } from "../index.ts";
import { fail, limits, locate } from "../internal.ts";

/** A string, a number or word, or any other single character. */
const TOKEN = /"(?:[^"\\\r\n]|\\.)*"|[\w.+-]+|\S/gu;

/** A JSON file that knows where each of its fields is, which `JSON.parse` does not tell. */
export class JsonFile {
  readonly value: unknown;
  readonly #source: { name: string; text: string };
  readonly #tokens: Iterator<RegExpMatchArray, undefined>;
  readonly #offsets = new Map<string, number>();
  #token = "";
  #offset = 0;

  constructor(name: string, text: string) {
    this.#source = { name, text: text.replace(/\0+$/, "") };
    this.#tokens = this.#source.text.matchAll(TOKEN);
    this.#advance();
    this.#offsets.set("", this.#offset);
    this.value = this.#value("", 0);
    if (this.#token) this.#expected("the end of the file");
  }

  get name(): string {
    return this.#source.name;
  }

  /** Refuses the field at `path`. */
  fail(path: string, message: string): never {
    throw new UnfixedError([this.#diagnostic(path, path ? `${path}: ${message}` : message)]);
  }

  /** Runs `work`, and moves what it reports of an object that it calls `file` to where that is, at `path`. */
  locating<Result>(file: string, path: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UnfixedError)) throw error;
      const moved = error.diagnostics.map((diagnostic) => {
        if (diagnostic.file !== file || diagnostic.field === undefined) return diagnostic;
        return this.#diagnostic([path, diagnostic.field].filter(Boolean).join("."), diagnostic.message);
      });
      throw new UnfixedError(moved);
    }
  }

  /** A field that is missing is reported at the nearest thing that holds it. */
  #diagnostic(path: string, message: string): Diagnostic {
    while (!this.#offsets.has(path)) path = path.slice(0, Math.max(path.lastIndexOf("."), path.lastIndexOf("["), 0));
    return { file: this.name, ...locate({ source: this.#source, offset: this.#offsets.get(path)! }), message };
  }

  #advance(): void {
    const match = this.#tokens.next().value;
    [this.#token, this.#offset] = match ? [match[0], match.index!] : ["", this.#source.text.length];
  }

  #take(token: string): boolean {
    const found = this.#token === token;
    if (found) this.#advance();
    return found;
  }

  #expected(what: string): never {
    const found = this.#token ? this.#token.slice(0, 40) : "the end of the file";
    return fail(
      { source: this.#source, offset: this.#offset },
      `This is not JSON: expected ${what}, but found ${found}.`,
    );
  }

  #scalar(what: string): unknown {
    try {
      const value: unknown = JSON.parse(this.#token);
      this.#advance();
      return value;
    } catch {
      return this.#expected(what);
    }
  }

  #items<Item>(close: string, item: (index: number) => Item): Item[] {
    const items: Item[] = [];
    if (this.#take(close)) return items;
    do items.push(item(items.length));
    while (this.#take(","));
    return this.#take(close) ? items : this.#expected(`a comma or ${close}`);
  }

  #value(path: string, depth: number): unknown {
    if (depth > limits.nesting) this.#expected(`nesting of at most ${limits.nesting} levels`);
    if (this.#take("[")) {
      return this.#items("]", (index) => {
        this.#offsets.set(`${path}[${index}]`, this.#offset);
        return this.#value(`${path}[${index}]`, depth + 1);
      });
    }
    if (!this.#take("{")) return this.#scalar("a value");

    const entries = this.#items("}", (): [string, unknown] => {
      const offset = this.#offset;
      const key = this.#token.startsWith('"')
        ? (this.#scalar("a name") as string)
        : this.#expected("a name in double quotes");
      const field = path ? `${path}.${key}` : key;
      this.#offsets.set(field, offset);
      return this.#take(":") ? [key, this.#value(field, depth + 1)] : this.#expected("a colon");
    });
    return Object.fromEntries(entries);
  }
}
