import { reference } from "../../ir/expressions.ts";
import type { Expression, Reference } from "../../ir/nodes.ts";
import { partType, u32, type Type } from "../../ir/types.ts";
import { discarded } from "../../legalize/discard.ts";
import type { Id } from "./assembly.ts";
import type { Body } from "./body.ts";
import { valueOf } from "./expressions.ts";
import { declareGlobal, globalPointer, pointerTo, type Pointer } from "./globals.ts";
import * as spv from "./spec.ts";
import { constantId, pointerTypeId, typeId } from "./types.ts";

// Places, and their loads and stores.

/** Whether an expression names memory, and not a value. */
export function isInMemory(body: Body, node: Expression): boolean {
  while (node.kind === "member" || node.kind === "index") node = node.operand;
  if (node.kind !== "variable" || node.value !== undefined || node.variable.space === "override") return false;
  return typeof body.locals.get(node.variable) !== "number";
}

/** A part of a place. `position` matters only for a struct. */
export const partOf = ({ base, indices, storage, type }: Pointer, id: Id, position = 0): Pointer => ({
  base,
  indices: [...indices, id],
  storage,
  type: partType(type, position),
});

/** Evaluates a place's indices. A value is first copied into memory, where SPIR-V can index it. */
export function pointerOf(body: Body, node: Expression): Pointer {
  const { assembly } = body;
  if (node.value !== undefined) {
    const id = constantId(assembly, node.type, node.value);
    return assembly.once(`table ${id}`, () => {
      const name = node.kind === "variable" ? node.variable.name : "table";
      const table = declareGlobal(assembly, spv.StoragePrivate, typeId(assembly, node.type), name, id);
      return pointerTo(table, spv.StoragePrivate, node.type);
    });
  }
  if (!isInMemory(body, node)) return spill(body, node.type, valueOf(body, node));
  if (node.kind === "index") return partOf(pointerOf(body, node.operand), valueOf(body, node.index));
  if (node.kind === "member") {
    return partOf(pointerOf(body, node.operand), constantId(assembly, u32, node.member), node.member);
  }
  const { variable } = node as Reference;
  return (body.locals.get(variable) as Pointer | undefined) ?? globalPointer(assembly, variable, body.stage);
}

export function spill(body: Body, type: Type, value: Id): Pointer {
  const pointer = body.allocate(type);
  store(body, pointer, value);
  return pointer;
}

/** Legalising has left no whole array or struct in a buffer to be addressed, so types here need no layout. */
export function addressOf(body: Body, { base, indices, storage, type }: Pointer): Id {
  if (indices.length === 0) return base;
  const pointerType = pointerTypeId(body.assembly, storage, typeId(body.assembly, type));
  return body.compute(spv.OpAccessChain, pointerType, [base, ...indices]);
}

export const load = (body: Body, pointer: Pointer): Id =>
  body.compute(spv.OpLoad, pointer.type, [addressOf(body, pointer)]);

export function store(body: Body, pointer: Pointer, value: Id): void {
  const write = (): void => body.perform(spv.OpStore, [addressOf(body, pointer), value]);
  if (pointer.storage === spv.StorageBuffer) unlessDiscarded(body, write);
  else write();
}

/** An invocation whose discard is deferred must change nothing that outlives it. */
export function unlessDiscarded(body: Body, write: () => void): void {
  if (body.stage === "fragment") body.choose(valueOf(body, reference(discarded)), undefined, write);
  else write();
}
