import { didYouMean } from "../../base/nearest.ts";
import { Helpers } from "../../ir/helpers.ts";
import type { ReaderInput } from "../../ir/module.ts";
import type { Expression, FunctionDeclaration, Variable } from "../../ir/nodes.ts";
import type { Scalar, Type } from "../../ir/types.ts";
import { Nesting } from "../guards.ts";
import { Scopes } from "../scopes.ts";
import type { Attributes } from "./attributes.ts";
import { Cursor } from "./cursor.ts";

/** WGSL's memory views. Both stand for a place; a reference is loaded wherever a value is wanted. */
export type View =
  { readonly kind: "reference"; readonly place: Expression } | { readonly kind: "pointer"; readonly place: Expression };

export type Operand = Expression | View;

export interface PointerType {
  readonly kind: "pointer-type";
  readonly space: NonNullable<Variable["reference"]>;
  readonly type: Type;
  readonly writable: boolean;
}

export interface StructDetails {
  /** Each member's position, by its name. */
  readonly positions: ReadonlyMap<string, number>;
  readonly attributes: readonly Attributes[];
}

/** What a function's own code does, leaving out the functions that it calls. */
export interface Usage {
  /** The mutable globals, resources and pointer parameters that it names, and whether it writes to each. */
  readonly variables: Map<Variable, boolean>;
  readonly callees: Set<Routine>;
  /** The position of a token that only a fragment stage may run. */
  fragmentOnly?: number;
}

export interface Routine extends Usage {
  readonly kind: "function";
  readonly declaration: FunctionDeclaration;
  readonly attributes: Attributes;
  readonly parameterAttributes: readonly Attributes[];
  readonly resultAttributes: Attributes;
  /** Keeps the result of `variablesReachedBy`. */
  reached?: ReadonlyMap<Variable, boolean>;
}

/**
 * Valid WGSL that the IR cannot hold, most of it for compute shaders. It is an error only if the stage reaches it, so
 * a declaration that meets one stands for it from then on.
 */
export class Unsupported extends Error {
  readonly kind = "unsupported";
  readonly at: number;

  constructor(at: number, message: string) {
    super(message);
    this.at = at;
  }
}

export type Meaning = Operand | PointerType | Routine | Unsupported | { readonly kind: "type"; readonly type: Type };

/** Everything that is known while one module is read. Parsing and checking are a single pass. */
export class Parser extends Cursor {
  readonly constants: NonNullable<ReaderInput["constants"]>;
  readonly scopes = new Scopes<Meaning>();
  nesting = new Nesting(this.here);
  readonly helpers = new Helpers();
  readonly extensions = new Set<string>();
  readonly structs = new Map<Type, StructDetails>();
  /** For each abstract constant, the concrete ones that stand for it, so that the output keeps its name. */
  readonly concreteConstants = new Map<Variable, Partial<Record<Scalar, Expression>>>();
  /** How deep a walk goes from each constant and override, if it follows their initial values. */
  readonly heights = new Map<Variable, number>();
  /** The names and ids of overrides. */
  readonly overrideKeys = new Set<string>();
  usage: Usage = { variables: new Map(), callees: new Set(), fragmentOnly: undefined };

  constructor({ source, constants = {} }: ReaderInput) {
    super(source);
    this.constants = constants;
  }

  /** Returns to module scope from a declaration that was given up part way. */
  unwind(): void {
    while (this.scopes.depth > 0) this.scopes.close();
    this.nesting = new Nesting(this.here);
  }

  requireExtension(name: string, at: number): void {
    if (!this.extensions.has(name)) this.fail(at, `This needs "enable ${name};" at the start of the module.`);
  }

  /** Reads a word that must be one of `options`. */
  oneOf<Word extends string>(options: readonly Word[], what: string): Word {
    const word = this.name() as Word;
    if (options.includes(word)) return word;
    return this.fail(this.position - 1, `"${word}" is not ${what}.${didYouMean(word, options)}`);
  }

  declare(at: number, meaning: Meaning): void {
    const name = this.words[at];
    if (this.scopes.findHere(name)) this.fail(at, `"${name.text}" is already declared.`);
    this.scopes.declare(name, meaning);
  }

  /** What the user declared the word at `at` to be, if anything. */
  find(at: number): Exclude<Meaning, Unsupported> | undefined {
    const meaning = this.scopes.find(this.words[at]);
    if (meaning?.kind === "unsupported") throw meaning;
    return meaning;
  }

  undeclared(at: number, predeclared: Iterable<string>): never {
    const name = this.textAt(at);
    const suggestion = didYouMean(name, [...this.scopes.names(), ...predeclared], 2);
    return this.fail(at, `"${name}" is not declared.${suggestion}`);
  }
}
