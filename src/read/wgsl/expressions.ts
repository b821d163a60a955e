import { didYouMean } from "../../base/nearest.ts";
import { constant, index, member, swizzle } from "../../ir/expressions.ts";
import type { BinaryOperator, Expression } from "../../ir/nodes.ts";
import { bool, partCount, typeName, voidType, type Type } from "../../ir/types.ts";
import { checkDepth } from "../guards.ts";
import { areBelow, lanesOf } from "../swizzles.ts";
import { parseCall, startsCall } from "./calls.ts";
import { toConcrete, toInteger, toType } from "./conversion.ts";
import { noteUse } from "./memory.ts";
import { parseNumber } from "./numbers.ts";
import { applyBinary, applyUnary } from "./operators.ts";
import type { Operand, Parser } from "./parser.ts";
import { Level, type Word } from "./words.ts";

/** Whether an operator can have, as an operand without brackets, the result of `inner`. */
function mayFollow(outer: Word, inner: Word): boolean {
  if (outer.level === Level.shift || inner.level === Level.comparison) return outer.level === Level.logical;
  if (outer.level === Level.bitwise || inner.level <= Level.logical) return outer === inner;
  return inner.level !== Level.shift || outer.level < Level.shift;
}

/** The value of an operand. */
export function load(p: Parser, operand: Operand, at: number): Expression {
  if (operand.kind === "reference") return operand.place;
  if (operand.kind === "pointer") p.fail(at, 'Expected a value, but found a pointer. "*" gives what it points to.');
  return operand;
}

export function parseValue(p: Parser): Expression {
  const at = p.position;
  return load(p, parseOperand(p), at);
}

export function parseValueOf(p: Parser, type: Type): Expression {
  const at = p.position;
  return toType(p, parseValue(p), type, at);
}

export function integerConstant(p: Parser, node: Expression, least: number, at: number): number {
  const { value } = toInteger(p, node, at);
  if (typeof value !== "number") return p.fail(at, "Expected a constant.");
  return value >= least ? value : p.fail(at, `Expected at least ${least}, but found ${value}.`);
}

export function parseOperand(p: Parser): Operand {
  p.nesting.enter();
  const operand = parseBinary(p, undefined);
  p.nesting.leave();
  return operand;
}

/** Reads the right side of the operator `outer`, or with none a whole expression. */
function parseBinary(p: Parser, outer: Word | undefined): Operand {
  let left = parseUnary(p);
  for (let inner: Word | undefined; ;) {
    const operator = p.words[p.position];
    const goesOn = operator.level > (outer?.level ?? 0);
    const next = goesOn ? operator : outer;
    if (inner && next && !mayFollow(next, inner)) {
      p.fail(p.position, `"${inner.text}" and "${next.text}" cannot be mixed without brackets.`);
    }
    if (!goesOn) return left;
    const at = p.position++;
    const right = load(p, parseBinary(p, operator), at);
    left = checkDepth(applyBinary(p, operator.tag as BinaryOperator, load(p, left, at), right, at), p.here);
    inner = operator;
  }
}

export function parseUnary(p: Parser): Operand {
  const operator = p.tag;
  if (operator !== "-" && operator !== "!" && operator !== "~" && operator !== "*" && operator !== "&") {
    return parseAccesses(p, parsePrimary(p));
  }
  const at = p.position++;
  p.nesting.enter();
  const operand = parseUnary(p);
  p.nesting.leave();
  if (operator === "*") {
    if (operand.kind !== "pointer") p.fail(at, '"*" needs a pointer.');
    return { kind: "reference", place: operand.place };
  }
  if (operator === "&") {
    if (operand.kind !== "reference") p.fail(at, '"&" needs a variable, or a part of one.');
    if (isInVector(operand.place)) p.fail(at, "A pointer cannot point into a vector.");
    return { kind: "pointer", place: operand.place };
  }
  return checkDepth(applyUnary(p, operator, load(p, operand, at), at), p.here);
}

const isInVector = (place: Expression): boolean =>
  place.kind === "swizzle" || (place.kind === "index" && place.operand.type.kind === "vector");

function parsePrimary(p: Parser): Operand {
  const { position: at, tag } = p;
  if (tag === "name") {
    if (!startsCall(p)) return parseName(p);
    const result = parseCall(p);
    return result.type === voidType ? p.fail(at, `"${p.textAt(at)}" returns no value.`) : result;
  }
  if (tag === "number") return parseNumber(p);
  if (p.accept("true") || p.accept("false")) return constant(bool, Number(tag === "true"));
  if (!p.accept("(")) p.expected("an expression");
  const operand = parseOperand(p);
  p.expect(")");
  return operand;
}

function parseName(p: Parser): Operand {
  const at = p.position++;
  const name = p.textAt(at);
  const meaning = p.find(at) ?? p.undeclared(at, []);
  const { kind } = meaning;
  if (kind === "type" || kind === "pointer-type" || kind === "function") p.fail(at, `"${name}" is not a value.`);
  const node = kind === "reference" || kind === "pointer" ? meaning.place : meaning;
  if (node.kind === "variable" && (node !== meaning || node.variable.resource)) {
    if (p.scopes.depth === 0) p.fail(at, `"${name}" is a variable, which only a function can use.`);
    noteUse(p, node.variable, false);
  }
  return meaning;
}

/** Members and indices apply to what a pointer points to, and a part of a place is a place. */
function parseAccesses(p: Parser, operand: Operand): Operand {
  if (p.tag !== "." && p.tag !== "[") return operand;
  const isPlace = operand.kind === "reference" || operand.kind === "pointer";
  let node = isPlace ? operand.place : operand;
  for (;;) {
    if (p.accept(".")) node = parseMember(p, node);
    else if (p.accept("[")) node = parseIndex(p, node);
    else return isPlace ? { kind: "reference", place: node } : node;
    checkDepth(node, p.here);
  }
}

function parseIndex(p: Parser, operand: Expression): Expression {
  const at = p.position;
  const { type } = operand;
  if (type.kind !== "array" && type.kind !== "vector" && type.kind !== "matrix") {
    p.fail(at - 1, `${typeName(type)} cannot be indexed.`);
  }
  const position = toInteger(p, parseValue(p), at);
  p.expect("]");
  if (typeof position.value !== "number") return index(toConcrete(p, operand, at), position);
  if (position.value < 0 || position.value >= (partCount(type) || Infinity)) {
    p.fail(at, `The index ${position.value} is outside ${typeName(type)}.`);
  }
  return index(operand, position);
}

const isTextureLetter = (letter: string): boolean =>
  letter === "s" || letter === "t" || letter === "p" || letter === "q";

function parseMember(p: Parser, operand: Expression): Expression {
  const at = p.position;
  const name = p.name();
  const { type } = operand;
  let suggestion = "";
  if (type.kind === "vector") {
    const lanes = lanesOf(name);
    if (lanes && areBelow(lanes, type.size) && !isTextureLetter(name[0])) return swizzle(operand, lanes);
  } else if (type.kind === "struct") {
    // The structs that built-in functions give have no details, and few members.
    const position = p.structs.get(type)?.positions.get(name) ?? type.members.findIndex((own) => own.name === name);
    if (position >= 0) return member(operand, position);
    suggestion = didYouMean(
      name,
      type.members.map((own) => own.name),
      2,
    );
  }
  return p.fail(at, `${typeName(type)} has no member "${name}".${suggestion}`);
}
