import { didYouMean } from "../../base/nearest.ts";
import { reference } from "../../ir/expressions.ts";
import type { Stage } from "../../ir/module.ts";
import type { Expression } from "../../ir/nodes.ts";
import { variable } from "../../ir/statements.ts";
import { voidType, type Type } from "../../ir/types.ts";
import { Nesting } from "../guards.ts";
import { Scopes } from "../scopes.ts";
import { Cursor } from "./cursor.ts";
import type { Emitter } from "./emitter.ts";
import type { Linkage } from "./linkage.ts";
import type { Preprocessed } from "./preprocess.ts";
import type { Meaning, Uses, VariableSymbol } from "./symbols.ts";
import { quoted, type Vocabulary, type Word } from "./words.ts";

/** The value of an expression that has none, or whose value is not used. */
export const nothing: Expression = reference(variable("nothing", voidType, "constant"));

const unsupportedPrefixes = (
  "image iimage uimage atomic subpass dmat interpolateAt textureQueryLod textureGatherOffsets frexp uaddCarry " +
  "usubBorrow umulExtended imulExtended"
).split(" ");

/** Everything that the parsers know while they read one shader object. */
export class Context extends Cursor {
  readonly #vocabulary: Vocabulary;
  readonly linkage: Linkage;
  readonly stage: Stage;
  readonly out: Emitter;
  readonly scopes = new Scopes<Meaning>();
  readonly nesting = new Nesting(this.here);
  /** Where calls and built-in variables are noted. */
  uses: Uses;
  /** The variable that the last expression is a part of, if that expression could be assigned to. */
  root: VariableSymbol | undefined;
  /** Of the function that is being read. */
  result: Type = voidType;
  hasReturn = false;
  assignsGlobal = false;
  /** How many assignment operators and steps have been read. */
  assignments = 0;
  loopDepth = 0;
  switchDepth = 0;
  /** How many `else if`s the current statement is inside. */
  elseDepth = 0;
  /** What `layout(row_major) uniform;` sets. */
  isRowMajor = false;
  /** The blocks so far, by storage and name. */
  readonly blockKeys = new Set<string>();

  constructor(tokens: Preprocessed, linkage: Linkage) {
    super(tokens);
    this.#vocabulary = tokens.vocabulary;
    this.linkage = linkage;
    this.stage = linkage.stage;
    this.out = linkage.out;
    this.uses = linkage.globalUses;
  }

  get isGlobal(): boolean {
    return this.scopes.depth === 0;
  }

  /** A shader with no `#version` may mix the fixed-function built-ins with ES. */
  get hasLegacy(): boolean {
    return !this.dialect.es || this.dialect.guessed;
  }

  /** What the scopes know a function by. GLSL 1.10 keeps functions apart from variables. */
  functionKey(name: Word): Word {
    return this.has("after110") ? name : this.#vocabulary.intern(`${name.text}()`);
  }

  declare(name: Word, meaning: Meaning, at: number): void {
    if (name.text.startsWith("gl_")) this.fail(`Names that start with "gl_" are reserved.`, at);
    if (this.scopes.findHere(name)) this.fail(`${quoted(name)} is already declared in this scope.`, at);
    this.scopes.declare(name, meaning);
  }

  undeclared(name: Word, at: number): never {
    this.blamed = at;
    this.linkage.needsModernDialect ||= name.text === "layout";
    this.refuseLaterKeyword(name.text);
    if (this.has("glsl400") && unsupportedPrefixes.some((prefix) => name.text.startsWith(prefix))) {
      this.fail(`${quoted(name)} is not declared, and the built-in of that name is not supported.`);
    }
    const suggestion = didYouMean(name.text, this.scopes.names(), Math.min(name.text.length >> 2, 2));
    return this.fail(`${quoted(name)} is not declared.${suggestion}`);
  }
}
