import { literal } from "../../ir/expressions.ts";
import type { Binary, BinaryOperator, Block, Case, Expression, Statement } from "../../ir/nodes.ts";
import {
  assign,
  breakOut,
  continueLoop,
  discard,
  evaluate,
  ifElse,
  returnValue,
  scope,
  switchOn,
} from "../../ir/statements.ts";
import { bool, i32, typeName, u32, voidType, type Type } from "../../ir/types.ts";
import { rootOf } from "../../ir/walk.ts";
import { hasLaneTwice } from "../swizzles.ts";
import { allowed, parseAttributes } from "./attributes.ts";
import { parseCall, startsCall } from "./calls.ts";
import { commonScalar, leafScalar, toInteger, toScalar, toType } from "./conversion.ts";
import { load, parseOperand, parseUnary, parseValue, parseValueOf } from "./expressions.ts";
import { parseFor, parseLoop, parseWhile } from "./loops.ts";
import { isWritable, noteUse, pinned } from "./memory.ts";
import { applyBinary } from "./operators.ts";
import type { Parser } from "./parser.ts";
import { forbidTraits, Trait, UNCOPYABLE } from "./traits.ts";
import { keepUsed, parseConst, parseConstAssert, parseLet, parseLocalVar } from "./values.ts";

/** The jumps that are allowed where a statement stands. Without `result`, it cannot return. */
export interface Surroundings {
  readonly result?: Type;
  readonly canBreak?: boolean;
  readonly canContinue?: boolean;
}

export function openBlock(p: Parser): void {
  parseAttributes(p, allowed.statement);
  p.nesting.enter();
  p.expect("{");
}

export function closeBlock(p: Parser): void {
  p.expect("}");
  p.nesting.leave();
}

/** A block whose declarations go in the scope that is already open. */
export function parseBody(p: Parser, around: Surroundings): Block {
  const block: Statement[] = [];
  openBlock(p);
  while (p.tag !== "}") parseStatement(p, block, around);
  closeBlock(p);
  return block;
}

export function parseBlock(p: Parser, around: Surroundings): Block {
  p.scopes.open();
  const block = parseBody(p, around);
  p.scopes.close();
  return block;
}

/** The statements that end with a block. Each is read from after its keyword. */
const compoundStatements = new Map<string, (p: Parser, around: Surroundings) => Statement>([
  ["if", parseIf],
  ["switch", parseSwitch],
  ["for", parseFor],
  ["while", parseWhile],
  ["loop", parseLoop],
]);

export function parseStatement(p: Parser, block: Statement[], around: Surroundings): void {
  const hasAttributes = p.tag === "@";
  parseAttributes(p, allowed.statement);
  const compound = p.tag !== "name" && p.tag !== "let" && compoundStatements.get(p.tag);
  if (compound) {
    p.position++;
    block.push(compound(p, around));
  } else if (p.tag === "{" || hasAttributes) {
    block.push(scope(parseBlock(p, around)));
  } else {
    const jump = parseJump(p, around);
    if (jump) block.push(jump);
    else if (p.accept("const_assert")) parseConstAssert(p);
    else if (p.tag !== ";") parseDeclarationOrUpdate(p, block);
    p.expect(";");
  }
}

const refuseJump = (p: Parser, at: number): never => p.fail(at, `"${p.textAt(at)}" is not allowed here.`);

function parseJump(p: Parser, { result, canBreak, canContinue }: Surroundings): Statement | undefined {
  const at = p.position;
  if (p.accept("break")) return canBreak ? breakOut : refuseJump(p, at);
  if (p.accept("continue")) return canContinue ? continueLoop : refuseJump(p, at);
  if (p.accept("discard")) {
    p.usage.fragmentOnly ??= at;
    return discard;
  }
  if (!p.accept("return")) return undefined;
  if (!result) return refuseJump(p, at);
  if (p.tag === "}") p.expect(";");
  if ((p.tag === ";") !== (result === voidType)) {
    p.fail(at, `This function returns ${result === voidType ? "no value" : typeName(result)}.`);
  }
  return returnValue(result === voidType ? undefined : parseValueOf(p, result));
}

export function parseDeclarationOrUpdate(p: Parser, block: Statement[]): void {
  if (p.accept("let")) parseLet(p, block);
  else if (p.accept("var")) parseLocalVar(p, block);
  else if (p.accept("const")) p.declare(p.position, parseConst(p, block));
  else parseUpdate(p, block);
}

/** An assignment, an increment or a call. */
export function parseUpdate(p: Parser, block: Statement[]): void {
  if (p.accept("_")) parsePhonyAssignment(p, block);
  else if (startsCall(p)) block.push(parseCallStatement(p));
  else if (p.tag === "name" || p.tag === "*" || p.tag === "(") block.push(parseAssignment(p));
  else p.expected("a statement");
}

function parseCallStatement(p: Parser): Statement {
  const at = p.position;
  const callee = p.find(at);
  const node = parseCall(p);
  const isForEffect = node.type === voidType || (!callee && p.textAt(at).startsWith("atomic"));
  const mustUse = callee?.kind === "function" ? callee.attributes.has("must_use") : !isForEffect;
  if (mustUse) p.fail(at, `The result of "${p.textAt(at)}" must be used.`);
  return evaluate(node);
}

function parsePhonyAssignment(p: Parser, block: Statement[]): void {
  p.expect("=");
  const at = p.position;
  const operand = parseOperand(p);
  if (operand.kind === "pointer") {
    keepUsed(pinned(operand.place, block).place, block);
    return;
  }
  const value = load(p, operand, at);
  forbidTraits(p, value.type, UNCOPYABLE & ~Trait.handle, "A value", at);
  if (value.value === undefined) block.push(evaluate(value));
}

function parseTarget(p: Parser): Expression {
  const at = p.position;
  const operand = parseUnary(p);
  if (operand.kind !== "reference") p.fail(at, 'Only a "var", or a part of one, can be assigned.');
  const { place } = operand;
  const root = rootOf(place)!;
  if (!isWritable(root)) p.fail(at, `"${root.name}" is read-only.`);
  if (place.kind === "swizzle" && hasLaneTwice(place.lanes)) {
    p.fail(at, "A component cannot be assigned twice at once.");
  }
  forbidTraits(p, place.type, UNCOPYABLE, "What is assigned", at);
  noteUse(p, root, true);
  return place;
}

const compoundAssignments = new Map(
  (["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"] as const).map((operator) => [`${operator}=`, operator]),
);

function parseAssignment(p: Parser): Statement {
  const target = parseTarget(p);
  if (p.accept("=")) return assign(target, parseValueOf(p, target.type));
  const at = p.position;
  const { tag: text, offsets } = p;
  if ((text === "+" || text === "-") && p.nextTag === text && offsets[at + 1] === offsets[at] + 1) {
    if (target.type !== i32 && target.type !== u32) p.fail(at, `"${text}${text}" needs an i32 or a u32.`);
    p.position += 2;
    return assign(target, literal(target.type, 1), text);
  }
  const operator: BinaryOperator = compoundAssignments.get(text) ?? p.expected("an assignment");
  p.position++;
  const result = applyBinary(p, operator, target, parseValue(p), at);
  return assign(target, (toType(p, result, target.type, at) as Binary).right, operator);
}

/** An `else if` counts as nesting, since that is what it becomes. */
function parseIf(p: Parser, around: Surroundings): Statement {
  const condition = parseValueOf(p, bool);
  const then = parseBlock(p, around);
  if (!p.accept("else")) return ifElse(condition, then);
  if (!p.accept("if")) return ifElse(condition, then, parseBlock(p, around));
  p.nesting.enter();
  const otherwise = parseIf(p, around);
  p.nesting.leave();
  return ifElse(condition, then, [otherwise]);
}

/** A case's value, or its "default". */
interface Label {
  readonly at: number;
  readonly node: Expression | undefined;
}

function parseLabels(p: Parser): Label[] {
  const parseLabel = (): Label => ({ at: p.position, node: p.accept("default") ? undefined : parseValue(p) });
  const isList = p.tag !== "default";
  if (isList && !p.accept("case")) p.expected('"case" or "default"');
  const labels = [parseLabel()];
  while (isList && p.accept(",") && ![":", "{", "@"].includes(p.tag)) labels.push(parseLabel());
  p.accept(":");
  return labels;
}

function parseSwitch(p: Parser, around: Surroundings): Statement {
  const at = p.position;
  const written = parseValue(p);
  const clauses: { labels: Label[]; body: Block }[] = [];
  openBlock(p);
  while (p.tag !== "}") clauses.push({ labels: parseLabels(p), body: parseBlock(p, { ...around, canBreak: true }) });
  closeBlock(p);

  // An abstract selector takes its type from the cases.
  const scalar = clauses
    .flatMap(({ labels }) => labels)
    .reduce((common, { node }) => commonScalar(common, node && leafScalar(node.type)), leafScalar(written.type));
  const selector = toInteger(p, toScalar(p, written, scalar, at), at);
  const seen = new Set<number | undefined>();
  const valueOf = ({ at, node }: Label): number | undefined => {
    const value = node && ((toType(p, node, selector.type, at).value as number) ?? p.fail(at, "Expected a constant."));
    if (seen.has(value)) p.fail(at, `The switch already has ${value === undefined ? "a default" : `a case ${value}`}.`);
    seen.add(value);
    return value;
  };
  const cases = clauses.map(({ labels, body }): Case => {
    const values = labels.map(valueOf);
    return { values: values.filter((value) => value !== undefined), isDefault: values.includes(undefined), body };
  });
  if (!seen.has(undefined)) p.fail(at - 1, "A switch needs a default case.");
  return switchOn(selector, cases);
}
