import { limits } from "../../base/limits.ts";
import { constant, reference } from "../../ir/expressions.ts";
import type { Expression, Statement, Variable } from "../../ir/nodes.ts";
import { declare, evaluate, variable } from "../../ir/statements.ts";
import { bool, isHandle } from "../../ir/types.ts";
import { operandsOf, rootOf } from "../../ir/walk.ts";
import { isAbstract, leafScalar, toConcrete, toType } from "./conversion.ts";
import { load, parseOperand, parseValue, parseValueOf } from "./expressions.ts";
import { TEMPLATE_END, TEMPLATE_START } from "./words.ts";
import { pinned, toPointer } from "./memory.ts";
import type { Parser } from "./parser.ts";
import { forbidTraits, UNCOPYABLE } from "./traits.ts";
import { checkStorable, parseType, parseTypeOrPointer } from "./types.ts";
import type { Type } from "../../ir/types.ts";

// Declarations of values: `const` in any scope, and `let` and `var` in a function. Each starts after its keyword.

/** A constant that is defined through more operators and other constants than this is written as its value. */
const TALLEST_CONSTANT = 32;

/** Like an expression's depth, but going on into the constants and overrides that it names. */
const heightOf = (p: Parser, node: Expression): number =>
  1 +
  (node.kind === "variable"
    ? (p.heights.get(node.variable) ?? 0)
    : operandsOf(node).reduce((tallest, operand) => Math.max(tallest, heightOf(p, operand)), 0));

/** Records how far a walk that follows initial values goes from this variable, and refuses one that is too far. */
export function measureInitial(p: Parser, defined: Variable, at: number): void {
  const height = defined.initial ? heightOf(p, defined.initial) : 0;
  if (height > limits.expressionDepth) {
    p.fail(at, `"${defined.name}" is defined through more than ${limits.expressionDepth} operators and overrides.`);
  }
  p.heights.set(defined, height);
}

export function moduleConstant(p: Parser, at: number, node: Expression): Expression {
  const { type, value } = node;
  const initial = heightOf(p, node) > TALLEST_CONSTANT ? constant(type, value!) : node;
  const defined = variable(p.textAt(at), type, "constant", { value, initial, at: p.span(at) });
  measureInitial(p, defined, at);
  return reference(defined);
}

/** An abstract constant has no declaration of its own: conversion.ts makes one at module scope for each use's type. */
export function parseConst(p: Parser, block?: Statement[]): Expression {
  const at = p.position;
  const name = p.name();
  const stated = p.accept(":") ? parseType(p) : undefined;
  p.expect("=");
  const valueAt = p.position;
  const node = stated ? parseValueOf(p, stated) : parseValue(p);
  const { type, value } = node;
  if (value === undefined) p.fail(valueAt, `The value of "${name}" must be constant.`);
  if (!block || isAbstract(leafScalar(type))) return moduleConstant(p, at, node);
  const local = variable(name, type, "let", { value, at: p.span(at) });
  block.push(declare(local, node));
  return reference(local);
}

export function parseConstAssert(p: Parser): void {
  const at = p.position;
  const { value } = parseValueOf(p, bool);
  if (!value) p.fail(at, value === undefined ? "The assertion must be constant." : "The assertion fails.");
}

/** Reads `: type = value`, of which one part may be left out. */
export function parseTypeAndValue(p: Parser): { type: Type; value: Expression | undefined } {
  const type = p.accept(":") ? parseType(p) : undefined;
  if (!p.accept("=")) return { type: type ?? p.expected('":" or "="'), value: undefined };
  const at = p.position;
  const value = type ? parseValueOf(p, type) : toConcrete(p, parseValue(p), at);
  return { type: value.type, value };
}

export function parseLocalVar(p: Parser, block: Statement[]): void {
  if (p.accept(TEMPLATE_START)) {
    p.oneOf(["function"], "the address space of a local variable");
    p.accept(",");
    p.expect(TEMPLATE_END);
  }
  const at = p.position;
  const name = p.name();
  const { type, value } = parseTypeAndValue(p);
  checkStorable(p, { space: "function", type, writable: true }, at);
  const local = variable(name, type, "function", { at: p.span(at) });
  block.push(declare(local, value));
  p.declare(at, { kind: "reference", place: reference(local) });
}

/** A `let` of a pointer, texture or sampler becomes another name for it. */
export function parseLet(p: Parser, block: Statement[]): void {
  const at = p.position;
  const name = p.name();
  const stated = p.accept(":") ? parseTypeOrPointer(p) : undefined;
  p.expect("=");
  const valueAt = p.position;
  const operand = parseOperand(p);
  if (stated?.kind === "pointer-type") toPointer(p, operand, stated, valueAt);
  const type = stated?.kind === "pointer-type" ? undefined : stated;
  if (operand.kind === "pointer" && !type) {
    keepUsed(operand.place, block);
    return p.declare(at, pinned(operand.place, block));
  }
  const loaded = load(p, operand, valueAt);
  const value = type ? toType(p, loaded, type, valueAt) : toConcrete(p, loaded, valueAt);
  if (isHandle(value.type)) {
    keepUsed(value, block);
    return p.declare(at, value);
  }
  forbidTraits(p, value.type, UNCOPYABLE, "A value", at);
  const local = variable(name, value.type, "let", { at: p.span(at) });
  block.push(declare(local, value));
  p.declare(at, reference(local));
}

/** Naming a resource puts it in the pipeline's layout, even if nothing reads it. */
export function keepUsed(place: Expression, block: Statement[]): void {
  const root = rootOf(place)!;
  if (root.resource && !root.reference) block.push(evaluate(reference(root)));
}
