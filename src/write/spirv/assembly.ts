import { fail } from "../../base/error.ts";
import * as spv from "./spec.ts";

export type Id = number;

const MAX_WORDS = 0xffff;
/** Debug names are cut here, far below the limit on an instruction. */
const MAX_NAME_LENGTH = 1024;

export function encode(words: number[], opcode: number, operands: readonly number[]): void {
  if (operands.length >= MAX_WORDS) fail(undefined, `SPIR-V cannot hold a list of ${operands.length} values`);
  words.push(((operands.length + 1) << 16) | opcode);
  for (const operand of operands) words.push(operand);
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
  readonly functions: number[] = [];
  /** The next id. */
  bound: Id;
  readonly #known = new Map<unknown, unknown>();
  readonly #base: Assembly | undefined;
  #packed: Int32Array[] | undefined;

  constructor(base?: Assembly) {
    this.#base = base;
    this.bound = base?.bound ?? 1;
  }

  /** What `make` gave the first time that this key was asked for. */
  once<Result>(key: unknown, make: () => Result): Result {
    let result = (this.#base && this.#base.#known.get(key)) ?? this.#known.get(key);
    if (result === undefined) this.#known.set(key, (result = make()));
    return result as Result;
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
    encode(this.globals, opcode, [type, this.bound, ...operands]);
    return this.bound++;
  }

  name(id: Id, name: string): void {
    encode(this.names, spv.OpName, [id, ...stringWords(name)]);
  }

  decorate(id: Id, ...decoration: number[]): void {
    encode(this.decorations, spv.OpDecorate, [id, ...decoration]);
  }

  get #sections(): number[][] {
    return [this.capabilities, this.preamble, this.names, this.decorations, this.globals, this.functions];
  }

  /** The whole module: each of the base's sections, and then this one's. */
  join(): Uint32Array {
    const base = this.#base!;
    const kept = (base.#packed ??= base.#sections.map((words) => new Int32Array(words)));
    const parts: ArrayLike<number>[] = [[spv.MagicNumber, spv.Version13, 0, this.bound, 0]];
    this.#sections.forEach((words, i) => parts.push(kept[i], words));
    const code = new Uint32Array(parts.reduce((sum, { length }) => sum + length, 0));
    let end = 0;
    for (const part of parts) {
      code.set(part, end);
      end += part.length;
    }
    return code;
  }
}
