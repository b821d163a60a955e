import { fail } from "../../base/error.ts";
import * as spv from "./spec.ts";

export type Id = number;

const MAX_WORDS = 0xffff;
/** Debug names are cut here, far below the limit on an instruction. */
const MAX_NAME_LENGTH = 1024;

/** Appends an instruction. One that gives a value has a `type` and a `result`. */
export function encode(words: number[], opcode: number, operands: readonly number[], type = 0, result = 0): void {
  const count = operands.length + (result ? 3 : 1);
  if (count > MAX_WORDS) fail(undefined, `SPIR-V cannot hold a list of ${operands.length} values`);
  words.push((count << 16) | opcode);
  if (result) words.push(type, result);
  for (let i = 0; i < operands.length; i++) words.push(operands[i]);
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(MAX_NAME_LENGTH);

/** UTF-8, with a NUL at the end. */
export function stringWords(text: string): number[] {
  const { written } = encoder.encodeInto(text, scratch);
  const words = new Array<number>((written >> 2) + 1).fill(0);
  for (let i = 0; i < written; i++) words[i >> 2] |= scratch[i] << (8 * (i & 3));
  return words;
}

/** A module's words by section, and the ids of what it declares. One that extends another never changes that one. */
export class Assembly {
  readonly capabilities: number[] = [];
  /** From the imports to the execution modes. */
  readonly preamble: number[] = [];
  readonly names: number[] = [];
  readonly decorations: number[] = [];
  /** Types, constants and variables. */
  readonly globals: number[] = [];
  /** In pieces, which saves copying them. */
  readonly functions: number[][] = [];
  /** The next id. */
  bound: Id;
  readonly #known = new Map<unknown, unknown>();
  readonly #base: Assembly | undefined;
  #packed: Uint32Array[] | undefined;

  constructor(base?: Assembly) {
    this.#base = base;
    this.bound = base?.bound ?? 1;
  }

  /** A quick look for what `once` has made. */
  find<Result>(key: unknown): Result | undefined {
    return (this.#base?.find(key) ?? this.#known.get(key)) as Result | undefined;
  }

  /** What `make` gave the first time that this key was asked for. */
  once<Result>(key: unknown, make: () => Result): Result {
    let result = this.find<Result>(key);
    if (result === undefined) this.#known.set(key, (result = make()));
    return result;
  }

  require(capability: number): void {
    this.once(`capability ${capability}`, () => {
      encode(this.capabilities, spv.OpCapability, [capability]);
      return true;
    });
  }

  declareType(opcode: number, operands: readonly number[] = []): Id {
    encode(this.globals, opcode, [this.bound, ...operands]);
    return this.bound++;
  }

  declareValue(opcode: number, type: Id, operands: readonly number[] = []): Id {
    encode(this.globals, opcode, operands, type, this.bound);
    return this.bound++;
  }

  name(id: Id, name: string): void {
    encode(this.names, spv.OpName, [id, ...stringWords(name)]);
  }

  decorate(id: Id, ...decoration: number[]): void {
    encode(this.decorations, spv.OpDecorate, [id, ...decoration]);
  }

  get #sections(): number[][][] {
    return [[this.capabilities], [this.preamble], [this.names], [this.decorations], [this.globals], this.functions];
  }

  /** The whole module: each of the base's sections, and then this one's. */
  join(): Uint32Array {
    const base = this.#base!;
    const kept = (base.#packed ??= base.#sections.map(concatenate));
    const parts: ArrayLike<number>[] = [[spv.MagicNumber, spv.Version13, 0, this.bound, 0]];
    this.#sections.forEach((pieces, i) => parts.push(kept[i], ...pieces));
    return concatenate(parts);
  }
}

function concatenate(parts: readonly ArrayLike<number>[]): Uint32Array {
  const words = new Uint32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    words.set(part, end);
    end += part.length;
  }
  return words;
}
