import { reference } from "../../ir/expressions.ts";
import type { Stage } from "../../ir/module.ts";
import type { Expression, FunctionDeclaration, Variable } from "../../ir/nodes.ts";
import { variable } from "../../ir/statements.ts";
import type { Type } from "../../ir/types.ts";
import { encode, type Assembly, type Id } from "./assembly.ts";
import { pointerTo, type Pointer } from "./globals.ts";
import * as spv from "./spec.ts";
import { pointerTypeId, typeId } from "./types.ts";

/** One function, while its instructions are written. */
export class Body {
  readonly assembly: Assembly;
  readonly stage: Stage;
  /** Functions that have an id, and whose own bodies are still to be written. */
  readonly pending: [FunctionDeclaration, Id][];
  /** What each local stands for: a value, or a place. */
  readonly locals = new Map<Variable, Id | Pointer>();
  /** These must open the first block. */
  readonly variables: number[] = [];
  readonly code: number[] = [];
  readonly firstLabel: Id;
  /** The block that is being written, or 0 after a jump. */
  label: Id;
  breakLabel: Id = 0;
  continueLabel: Id = 0;

  constructor(assembly: Assembly, stage: Stage, pending: [FunctionDeclaration, Id][]) {
    this.assembly = assembly;
    this.stage = stage;
    this.pending = pending;
    this.label = this.firstLabel = this.newId();
  }

  newId(): Id {
    return this.assembly.bound++;
  }

  /** Writes an instruction that has no result. */
  perform(opcode: number, operands: readonly number[]): void {
    encode(this.code, opcode, operands);
  }

  /** Writes an instruction, and gives its result. */
  compute(opcode: number, type: Type | Id, operands: readonly number[]): Id {
    const resultType = typeof type === "number" ? type : typeId(this.assembly, type);
    const id = this.newId();
    encode(this.code, opcode, operands, resultType, id);
    return id;
  }

  allocate(type: Type): Pointer {
    const pointerType = pointerTypeId(this.assembly, spv.StorageFunction, typeId(this.assembly, type));
    const id = this.newId();
    encode(this.variables, spv.OpVariable, [pointerType, id, spv.StorageFunction]);
    return pointerTo(id, spv.StorageFunction, type);
  }

  /** An expression for what has already been evaluated, so that IR can spell out the rest. */
  alias(type: Type, value: Id): Expression {
    const name = variable("", type, "let");
    this.locals.set(name, value);
    return reference(name);
  }

  /** Ends the block, unless a jump already has. */
  end(opcode: number, operands: readonly number[] = []): void {
    if (this.label) this.perform(opcode, operands);
    this.label = 0;
  }

  /** Starts a block. One that is still open goes on to `next`. */
  begin(label: Id, next = label): void {
    this.end(spv.OpBranch, [next]);
    this.perform(spv.OpLabel, [label]);
    this.label = label;
  }

  /** A structured choice, where either side may be absent. */
  choose(condition: Id, then?: () => void, otherwise?: () => void): void {
    const merge = this.newId();
    const labels = [then, otherwise].map((side) => (side ? this.newId() : merge));
    this.perform(spv.OpSelectionMerge, [merge, spv.NoControl]);
    this.end(spv.OpBranchConditional, [condition, ...labels]);
    [then, otherwise].forEach((side, i) => {
      if (!side) return;
      this.begin(labels[i], merge);
      side();
    });
    this.begin(merge);
  }

  /** Gives `settled` if the condition is `settles`, and only otherwise runs `evaluate`. */
  lazily(type: Type, condition: Id, settles: boolean, settled: Id, evaluate: () => Id): Id {
    const sources = [settled, this.label];
    const side = (): number => sources.push(evaluate(), this.label);
    this.choose(condition, settles ? undefined : side, settles ? side : undefined);
    return this.compute(spv.OpPhi, type, sources);
  }
}
