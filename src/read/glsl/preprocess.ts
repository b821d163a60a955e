import { fail } from "../../base/error.ts";
import { limits } from "../../base/limits.ts";
import type { Source, Span } from "../../base/source.ts";
import type { ReaderInput } from "../../ir/module.ts";
import { Interner } from "../characters.ts";
import { checkSourceLength, checkTokenCount, Nesting } from "../guards.ts";
import { Tokens } from "../tokens.ts";
import { DirectiveExpression } from "./conditions.ts";
import { dialectOf, extensions, featuresOf, hasGlMacro, type Dialect, type Feature } from "./dialect.ts";
import { Lexer } from "./lexer.ts";
import { changingMacro, Expander, wordsOf, type MacroHost } from "./macros.ts";
import { end, newline, nameOrNumber, quoted, type Macro, type Vocabulary, type Word } from "./words.ts";

/** A shader object after preprocessing. The first two lists have an entry for each token, and the last is `end`. */
export interface Preprocessed {
  readonly words: readonly Word[];
  readonly offsets: Int32Array;
  /** Each run of tokens from one file, by the number of its first. */
  readonly runs: readonly { readonly first: number; readonly source: Source }[];
  readonly dialect: Dialect;
  readonly features: ReadonlySet<Feature>;
  readonly vocabulary: Vocabulary;
  /** Each name in the vocabulary. */
  readonly names: readonly Word[];
  /** Whether it has `#pragma STDGL invariant(all)`. */
  readonly isAllInvariant: boolean;
}

interface OpenFile {
  readonly lexer: Lexer;
  /** How many `#if`s were open when it was entered. */
  readonly outerConditionals: number;
  /** `__LINE__` at `countedTo`, and `__FILE__`. */
  line: number;
  countedTo: number;
  number: number;
}

interface Conditional {
  readonly at: Span;
  /** Whether a group has been read, or none may be. */
  isSettled: boolean;
  readonly isInsideSkipped: boolean;
  hasElse: boolean;
}

function restOfDirective(lexer: Lexer): Word[] {
  const words: Word[] = [];
  for (let next = lexer.read(); next !== newline && next !== end; next = lexer.read()) words.push(next);
  return words;
}

/** The dialect that the text's `#version` names, if it has one. */
export function declaredDialect(source: Source): Dialect | undefined {
  // Nearly every text that has one starts with it, and then needs no lexer.
  const plain = /^#version (\d+)\b ?(\w*)[\n\r]/.exec(source.text);
  const usual = plain && dialectOf(Number(plain[1]), plain[2]);
  if (usual) return usual;
  const lexer = new Lexer(source, new Interner(nameOrNumber));
  let first = lexer.read();
  while (first === newline) first = lexer.read();
  if (first.kind !== "#" || lexer.read().text !== "version") return undefined;
  const at = lexer.span;
  const words = restOfDirective(lexer);
  const dialect = words.length <= 2 && dialectOf(Number(words[0]?.text), words[1]?.text ?? "");
  return dialect || fail(at, "This is not a version of GLSL.");
}

const objectMacro = (body: readonly Word[]): Macro => ({ parameters: undefined, body, isActive: false });
const spelling = ({ parameters, body }: Macro): string =>
  [parameters?.size, ...[...(parameters?.keys() ?? []), ...body].map(({ text }) => text)].join(" ");
const isPredefined = ({ text, macro }: Word): boolean =>
  text.startsWith("GL_") || text === "__VERSION__" || text === "defined" || macro === changingMacro;

class Preprocessor implements MacroHost {
  readonly vocabulary: Vocabulary = new Interner((text) => this.#newWord(text));
  readonly here = (): Span => this.#file.lexer.span;
  readonly #input: ReaderInput;
  readonly #dialect: Dialect;
  #features: ReadonlySet<Feature>;
  readonly #expander = new Expander(this);
  readonly #nesting = new Nesting(this.here);
  readonly #conditionals: Conditional[] = [];
  readonly #includers: OpenFile[] = [];
  readonly #names: Word[] = [];
  readonly #readOnce = new Set<string>();
  #file!: OpenFile;
  #sourceLength = 0;
  #isLineStart = true;
  #isSkipping = false;
  #hasDirectives = false;
  #hasCode = false;
  #isAllInvariant = false;

  constructor(input: ReaderInput, dialect: Dialect) {
    this.#input = input;
    this.#dialect = dialect;
    this.#features = featuresOf(dialect);
    this.#open(input.source);
    for (const [name, value] of input.defines ? Object.entries(input.defines) : []) {
      if (value === false) continue;
      const body = wordsOf(value === true ? "1" : String(value), `defines.${name}`, this.vocabulary);
      this.vocabulary.intern(name).macro = objectMacro(body);
    }
  }

  run(): Preprocessed {
    const tokens = new Tokens<Word>(this.#input.source.text.length);
    const runs = [{ first: 0, source: this.#input.source }];
    for (let next; next !== end;) {
      next = this.#expander.read();
      const { source, offset } = this.#expander.origin ?? this.#file.lexer;
      checkTokenCount(tokens.count + 1, this.here);
      if (source !== runs[runs.length - 1].source) runs.push({ first: tokens.count, source });
      tokens.add(next.original ?? next, offset);
    }
    return {
      words: tokens.words,
      offsets: tokens.offsets,
      runs,
      dialect: this.#dialect,
      features: this.#features,
      vocabulary: this.vocabulary,
      names: this.#names,
      isAllInvariant: this.#isAllInvariant,
    };
  }

  readFile(): Word {
    for (;;) {
      const { lexer } = this.#file;
      if (this.#isSkipping) lexer.skipToDirective();
      const next = lexer.read();
      if (next === newline) this.#isLineStart = true;
      else if (next === end) {
        if (!this.#close()) return end;
      } else if (this.#isLineStart && next.kind === "#") this.#directive(lexer);
      else {
        this.#isLineStart = false;
        this.#hasCode = true;
        return next;
      }
    }
  }

  currentValue({ text }: Word): number {
    const file = this.#file;
    if (text === "__FILE__") return file.number;
    const { source, offset } = file.lexer;
    for (; file.countedTo < offset; file.countedTo++) {
      const character = source.text[file.countedTo];
      if (character === "\n" || (character === "\r" && source.text[file.countedTo + 1] !== "\n")) file.line++;
    }
    return file.line;
  }

  /** A predefined macro is made when its name is first met. */
  #newWord(text: string): Word {
    const name = nameOrNumber(text);
    if (name.kind !== "name") return name;
    this.#names.push(name);
    if (text.startsWith("__") || text.startsWith("GL_")) name.macro = this.#predefined(text);
    return name;
  }

  #predefined(name: string): Macro | undefined {
    if (name === "__LINE__" || name === "__FILE__") return changingMacro;
    const value = name === "__VERSION__" ? this.#dialect.version : name[0] === "G" && hasGlMacro(this.#dialect, name);
    return value ? objectMacro([this.vocabulary.intern(`${Number(value)}`)]) : undefined;
  }

  #open(source: Source): void {
    checkSourceLength((this.#sourceLength += source.text.length), () => ({ source, offset: 0 }));
    const lexer = new Lexer(source, this.vocabulary);
    this.#file = { lexer, outerConditionals: this.#conditionals.length, line: 1, countedTo: 0, number: 0 };
  }

  /** Goes back to the file that included this one, if there is one. */
  #close(): boolean {
    const unclosed = this.#conditionals[this.#file.outerConditionals];
    if (unclosed) fail(unclosed.at, "This conditional has no #endif.");
    const includer = this.#includers.pop();
    this.#file = includer ?? this.#file;
    this.#isLineStart = true;
    return !!includer;
  }

  #directive(lexer: Lexer): void {
    const name = lexer.read();
    const at = lexer.span;
    const isFirst = !this.#hasDirectives && !this.#hasCode;
    this.#hasDirectives = true;
    if (name === newline || name === end) return;
    if (name.text === "if" || name.text === "ifdef" || name.text === "ifndef") return this.#if(name.text, at);
    if (name.text === "elif" || name.text === "else" || name.text === "endif") return this.#nextGroup(name.text, at);
    if (this.#isSkipping) return lexer.skipLine();
    switch (name.text) {
      case "define":
        return this.#define(lexer);
      case "undef":
        this.#changeable(this.#onlyName(at)).macro = undefined;
        return;
      case "version":
        return isFirst ? lexer.skipLine() : fail(at, "#version must come before everything but comments.");
      case "extension":
        return this.#extension(restOfDirective(lexer), at);
      case "pragma":
        return this.#pragma(restOfDirective(lexer));
      case "line":
        return this.#line(at);
      case "include":
        return this.#include(lexer, at);
      case "error":
        return fail(at, `#error ${lexer.restOfLine()}`);
      default:
        fail(at, `There is no directive ${quoted(name)}.`);
    }
  }

  #if(directive: string, at: Span): void {
    this.#nesting.enter();
    const conditional = { at, isSettled: this.#isSkipping, isInsideSkipped: this.#isSkipping, hasElse: false };
    this.#conditionals.push(conditional);
    this.#startGroup(conditional, directive, at);
  }

  #nextGroup(directive: string, at: Span): void {
    if (this.#conditionals.length === this.#file.outerConditionals) fail(at, `This #${directive} has no #if.`);
    const conditional = this.#conditionals.at(-1)!;
    if (directive === "endif") {
      this.#nesting.leave();
      this.#isSkipping = this.#conditionals.pop()!.isInsideSkipped;
      return this.#file.lexer.skipLine();
    }
    if (conditional.hasElse) fail(at, `#${directive} cannot follow #else.`);
    conditional.hasElse = directive === "else";
    this.#startGroup(conditional, directive, at);
  }

  #startGroup(conditional: Conditional, directive: string, at: Span): void {
    if (conditional.isSettled || directive === "else") this.#file.lexer.skipLine();
    this.#isSkipping = conditional.isSettled || !(directive === "else" || this.#holds(directive, at));
    conditional.isSettled ||= !this.#isSkipping;
  }

  #holds(directive: string, at: Span): boolean {
    if (directive === "ifdef" || directive === "ifndef") return !this.#onlyName(at).macro === (directive === "ifndef");
    const words = this.#expander.expandCondition(restOfDirective(this.#file.lexer));
    const expression = new DirectiveExpression(words, at, this.#dialect.es && !this.#dialect.guessed);
    const value = expression.value();
    expression.finish();
    return value !== 0;
  }

  #onlyName(at: Span): Word {
    const words = restOfDirective(this.#file.lexer);
    return words.length === 1 && words[0].kind === "name" ? words[0] : fail(at, "This directive takes one name.");
  }

  #changeable(name: Word): Word {
    if (name.kind !== "name") fail(this.here(), `Expected the name of a macro, not ${quoted(name)}.`);
    if (isPredefined(name)) fail(this.here(), `The macro name ${quoted(name)} is reserved.`);
    return name;
  }

  #define(lexer: Lexer): void {
    const name = this.#changeable(lexer.read());
    const at = lexer.span;
    const parameters = lexer.touches("(") ? this.#parameters(lexer) : undefined;
    const macro = { parameters, body: restOfDirective(lexer), isActive: false };
    if (macro.body[0]?.kind === "##" || macro.body.at(-1)?.kind === "##") fail(at, '"##" needs a token on each side.');
    if (parameters && macro.body.some(({ kind }) => kind === "#")) fail(at, 'GLSL has no "#" operator.');
    if (name.macro && spelling(name.macro) !== spelling(macro)) {
      fail(at, `The macro ${quoted(name)} is already defined as something else.`);
    }
    name.macro = macro;
  }

  #parameters(lexer: Lexer): Map<Word, number> {
    const parameters = new Map<Word, number>();
    for (let separator = lexer.read(); separator.kind !== ")"; separator = lexer.read()) {
      const name = lexer.read();
      if (name.kind === ")" && parameters.size === 0) break;
      if (name.kind !== "name" || parameters.has(name) || separator.kind !== (parameters.size ? "," : "(")) {
        fail(this.here(), "A macro's parameters are distinct names, with commas between them.");
      }
      parameters.set(name, parameters.size);
    }
    return parameters;
  }

  #extension(words: readonly Word[], at: Span): void {
    const [name, colon, behavior] = words.map(({ text }) => text);
    const behaviors = name === "all" ? ["warn", "disable"] : ["require", "enable", "warn", "disable"];
    if (words.length !== 3 || colon !== ":" || !behaviors.includes(behavior)) {
      fail(at, `#extension takes a name, a colon, and one of ${behaviors.join(", ")}.`);
    }
    const features = extensions.get(name);
    if (!features && behavior === "require") fail(at, `The extension ${name} is not supported.`);
    if (behavior !== "disable" && features?.length) this.#features = new Set([...this.#features, ...features]);
  }

  #pragma(words: readonly Word[]): void {
    const pragma = words.map(({ text }) => text).join(" ");
    if (pragma === "once") this.#readOnce.add(this.#file.lexer.source.name);
    if (pragma === "STDGL invariant ( all )") this.#isAllInvariant = true;
  }

  #line(at: Span): void {
    const file = this.#file;
    const words = restOfDirective(file.lexer);
    // GL_GOOGLE_cpp_style_line_directive gives a file's name, which only diagnostics would use.
    const quote = words.findIndex(({ text }) => text === '"');
    const numbers = new DirectiveExpression(this.#expander.expand(quote < 0 ? words : words.slice(0, quote)), at, true);
    // Before 3.30, the number is the directive's own line and not the next one's.
    file.line = numbers.value() - (this.#dialect.es || this.#dialect.version >= 330 ? 1 : 0);
    file.countedTo = file.lexer.offset;
    if (!numbers.isFinished) file.number = numbers.value();
    numbers.finish();
  }

  #include(lexer: Lexer, at: Span): void {
    const path = lexer.path() ?? fail(at, "#include takes a path in quotes or angle brackets.");
    lexer.skipLine();
    const { include } = this.#input;
    if (!include) fail(at, `Cannot include "${path}" without the option "include", which finds files.`);
    const source = include(path, at.source.name) ?? fail(at, `Cannot find "${path}" to include.`);
    if (this.#readOnce.has(source.name)) return;
    if (this.#includers.push(this.#file) > limits.includeDepth) {
      const isCycle = this.#includers.some(({ lexer }) => lexer.source.name === source.name);
      fail(at, isCycle ? `"${path}" includes itself in a cycle.` : `Includes go over ${limits.includeDepth} deep.`);
    }
    this.#open(source);
  }
}

export const preprocess = (input: ReaderInput, dialect: Dialect): Preprocessed =>
  new Preprocessor(input, dialect).run();
