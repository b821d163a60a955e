import { index, member, reference } from "../../ir/expressions.ts";
import type { Expression, Statement, Variable } from "../../ir/nodes.ts";
import { declare, variable } from "../../ir/statements.ts";
import { typeName } from "../../ir/types.ts";
import { rootOf } from "../../ir/walk.ts";
import type { Operand, Parser, PointerType, Routine, View } from "./parser.ts";

// The IR has no pointers. Here one is the place that it points to, and its type follows from the variable under that.

const spaceOf = (root: Variable): string => root.reference ?? root.space;

export function isWritable(root: Variable): boolean {
  const space = spaceOf(root);
  return space === "function" || space === "private" || !!root.resource?.writable;
}

const pointerName = (space: string, type: string, writable: boolean): string =>
  `ptr<${space}, ${type}${space === "storage" && writable ? ", read_write" : ""}>`;

/** The operand's type, for messages. */
export function operandName(operand: Operand): string {
  if (operand.kind !== "pointer") return typeName(operand.kind === "reference" ? operand.place.type : operand.type);
  const root = rootOf(operand.place)!;
  return pointerName(spaceOf(root), typeName(operand.place.type), isWritable(root));
}

/** The place that an operand of the given pointer type points to. */
export function toPointer(p: Parser, operand: Operand, wanted: Omit<PointerType, "kind">, at: number): Expression {
  const { space, type, writable } = wanted;
  if (operand.kind === "pointer" && operand.place.type === type) {
    const root = rootOf(operand.place)!;
    if (spaceOf(root) === space && isWritable(root) === writable) return operand.place;
  }
  return p.fail(at, `Expected ${pointerName(space, typeName(type), writable)}, but found ${operandName(operand)}.`);
}

/** Records that the function names a variable that outlives it. */
export function noteUse(p: Parser, root: Variable, writes: boolean): void {
  if (root.space !== "function" && (writes || !p.usage.variables.has(root))) p.usage.variables.set(root, writes);
}

/** A pointer keeps pointing where it did when it was made, so each index that could change is read into `block`. */
export function pinned(place: Expression, block: Statement[]): View {
  const pin = (node: Expression): Expression => {
    if (node.kind === "member") return member(pin(node.operand), node.member);
    if (node.kind !== "index") return node;
    const operand = pin(node.operand);
    const isFixed = node.index.kind === "variable" && node.index.variable.space === "let";
    if (isFixed || node.index.value !== undefined) return index(operand, node.index);
    const held = variable("index", node.index.type, "let");
    block.push(declare(held, node.index));
    return index(operand, reference(held));
  };
  return { kind: "pointer", place: pin(place) };
}

/** The function itself, and all that it calls, directly or not. */
export function reachedRoutines(routine: Routine): Set<Routine> {
  const reached = new Set([routine]);
  for (const { callees } of reached) for (const callee of callees) reached.add(callee);
  return reached;
}

/** Like `Usage.variables`, but with the functions that it calls. */
export function variablesReachedBy(routine: Routine): ReadonlyMap<Variable, boolean> {
  if (routine.reached) return routine.reached;
  const merged = new Map<Variable, boolean>();
  for (const { variables } of reachedRoutines(routine)) {
    for (const [root, writes] of variables) if (!merged.get(root)) merged.set(root, writes);
  }
  return (routine.reached = merged);
}

/** WGSL's alias analysis: a call cannot reach one variable by two names if it writes through either. */
export function checkAliasing(p: Parser, callee: Routine, args: readonly Expression[], at: number): void {
  let written: Map<Variable, boolean> | undefined;
  callee.declaration.parameters.forEach((parameter, i) => {
    const writes = callee.variables.get(parameter);
    if (!parameter.reference || writes === undefined) return;
    const root = rootOf(args[i])!;
    const isGlobal = root.space !== "function" && !root.reference;
    const other = written?.get(root) ?? (isGlobal ? variablesReachedBy(callee).get(root) : undefined);
    if (other !== undefined && (other || writes)) {
      p.fail(at, `This call reaches "${root.name}" by two names, and writes to it.`);
    }
    (written ??= new Map()).set(root, writes);
    noteUse(p, root, writes);
  });
}
