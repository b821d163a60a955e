import { limits } from "../../base/limits.ts";
import { builtin, constant, literal } from "../../ir/expressions.ts";
import { isSimple } from "../../ir/helpers.ts";
import type { Block, Expression } from "../../ir/nodes.ts";
import { assign, ifElse } from "../../ir/statements.ts";
import { bool, f32, i32, isPlain, u32, voidType } from "../../ir/types.ts";
import { hasEffects, someNode } from "../../ir/walk.ts";
import { checkDepth } from "../guards.ts";
import { applyField, applyIndex, applyLength } from "./access.ts";
import { noteAssignment, step, store } from "./assignments.ts";
import { findBuiltinVariable } from "./builtin-variables.ts";
import { readCall, readConstructor } from "./calls.ts";
import { nothing, type Context } from "./context.ts";
import { coerce, isInteger, promoteToMatch } from "./conversions.ts";
import { not } from "./formulas.ts";
import { glslName } from "./keywords.ts";
import { aheadOfRead } from "./late-reads.ts";
import { integerValue, isFloat, isUnsigned } from "./numbers.ts";
import { applyBinary, applyUnary } from "./operators.ts";
import { isUnsized, type UserFunction } from "./symbols.ts";
import { quoted, type Word } from "./words.ts";

// Reads expressions straight to checked IR. `isUsed` is false where only an expression's effects matter.

/** With commas. */
export function readExpression(c: Context, isUsed = true): Expression {
  let node = readAssignment(c, isUsed);
  while (c.accept(",")) {
    c.out.drop(node);
    node = readAssignment(c, isUsed);
    // A sequence is never constant.
    if (isUsed && node.value !== undefined && c.has("glsl120")) node = c.out.temporary("last", node.type, node);
    c.root = undefined;
  }
  return node;
}

/** A constant integer, such as an array's length. */
export function readInteger(c: Context, what: string): Expression {
  const { position } = c;
  const mark = c.out.mark;
  const node = readAssignment(c);
  if (typeof node.value !== "number" || !isInteger(node.type) || c.out.mark > mark) {
    c.fail(`${what} must be a constant integer.`, position);
  }
  return node;
}

const assignmentOperators = new Map(
  ["", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"].map((operator) => [`${operator}=`, operator]),
);

/** Without commas. */
export function readAssignment(c: Context, isUsed = true): Expression {
  c.nesting.enter();
  let node = readUnary(c, isUsed);
  if (c.word.precedence > 0) node = readBinary(c, node, 1);
  const { kind } = c.word;
  if (kind === "?") node = readConditional(c, node);
  else if (kind !== "," && kind !== ")" && kind !== ";") {
    const operator = assignmentOperators.get(kind);
    if (operator !== undefined) node = readAssignedValue(c, node, operator, isUsed);
  }
  c.nesting.leave();
  return checkDepth(node, c.here);
}

function readAssignedValue(c: Context, target: Expression, operator: string, isUsed: boolean): Expression {
  const at = c.position;
  c.advance();
  noteAssignment(c, target, c.root);
  const mark = c.out.mark;
  const given = readAssignment(c);
  const value = operator ? aheadOfRead(c, target, given) : given;
  c.blamed = at;
  c.root = undefined;
  return store(c, c.out.before(mark, target, "pin"), operator, value, isUsed);
}

function readBinary(c: Context, left: Expression, lowest: number): Expression {
  while (c.word.precedence >= lowest) {
    const at = c.position;
    const { kind, precedence } = c.advance();
    const { assignments, root } = c;
    const mark = c.out.mark;
    let right = readUnary(c, true);
    if (c.word.precedence > precedence) right = readBinary(c, right, precedence + 1);
    c.blamed = at;
    c.root = undefined;
    const isLazy = kind === "&&" || kind === "||";
    const isReadLate = root && !isLazy && c.assignments === assignments && isSimple(left);
    if (isReadLate) left = applyBinary(c, kind, left, aheadOfRead(c, left, right));
    else if (isLazy && c.out.mark > mark) left = lazily(c, kind, left, c.out.take(mark), right);
    else left = applyBinary(c, kind, c.out.before(mark, left, "keep"), right);
    if (left.depth > limits.nesting && left.value !== undefined) left = constant(left.type, left.value);
    checkDepth(left, c.here);
  }
  return left;
}

/** `&&` or `||`, where the right side needs statements that must run only if it is evaluated. */
function lazily(c: Context, operator: string, left: Expression, effects: Block, right: Expression): Expression {
  applyBinary(c, operator, left, right);
  const holds = c.out.temporary("holds", bool, left);
  c.out.add(ifElse(operator === "&&" ? holds : not(holds), [...effects, assign(holds, right)]));
  return holds;
}

/** A condition may be there to keep an index in range. */
const mustBeLazy = (branch: Expression): boolean =>
  someNode(
    branch,
    (node) =>
      node.kind === "call" || node.kind === "texture" || (node.kind === "index" && node.index.value === undefined),
  );

function readConditional(c: Context, condition: Expression): Expression {
  const at = c.position;
  c.advance();
  coerce(c, condition, bool, "A condition");
  const mark = c.out.mark;
  let then = readExpression(c);
  const thenEffects = c.out.take(mark);
  c.expect(":");
  let otherwise = readAssignment(c);
  const otherwiseEffects = c.out.take(mark);
  c.blamed = at;
  c.root = undefined;

  then = promoteToMatch(c, then, otherwise);
  otherwise = promoteToMatch(c, otherwise, then);
  const { type } = then;
  if (type !== otherwise.type || type.handleCount > 0) {
    c.fail(`"?:" cannot choose between ${glslName(type)} and ${glslName(otherwise.type)}.`);
  }
  if (type.kind === "array") c.need("glsl120", "Choosing between arrays");
  if (condition.value !== undefined) {
    c.out.addAll(condition.value ? thenEffects : otherwiseEffects);
    return condition.value ? then : otherwise;
  }
  const isEager = thenEffects.length + otherwiseEffects.length === 0 && !mustBeLazy(then) && !mustBeLazy(otherwise);
  if (isEager && isPlain(type)) {
    // `select` evaluates its condition last, so a call there could change what the branches see.
    const first = hasEffects(condition) ? c.out.keep(condition, "holds") : condition;
    return builtin("select", [otherwise, then, first]);
  }
  const result = type === voidType ? nothing : c.out.temporary("chosen", type);
  const branch = (effects: Block, value: Expression): Block => {
    const start = c.out.mark;
    c.out.addAll(effects);
    if (type === voidType) c.out.drop(value);
    else c.out.add(assign(result, value));
    return c.out.take(start);
  };
  c.out.add(ifElse(condition, branch(thenEffects, then), branch(otherwiseEffects, otherwise)));
  return result;
}

const endsOperand = ({ kind }: Word): boolean => kind === ";" || kind === "," || kind === ")";

function readUnary(c: Context, isUsed: boolean): Expression {
  const { kind } = c.word;
  const isStep = kind === "++" || kind === "--";
  if (!isStep && kind !== "-" && kind !== "!" && kind !== "+" && kind !== "~") return readPostfix(c, isUsed);
  const at = c.position;
  c.advance();
  c.nesting.enter();
  const operand = readUnary(c, true);
  c.nesting.leave();
  c.blamed = at;
  if (isStep) return step(c, operand, kind, isUsed || !endsOperand(c.word) ? "new" : "nothing");
  c.root = undefined;
  return applyUnary(c, kind, operand);
}

function readPostfix(c: Context, isUsed: boolean): Expression {
  let node = readPrimary(c);
  for (;;) {
    const { kind } = c.word;
    if (kind === ".") node = readField(c, node);
    else if (kind === "[") node = readIndex(c, node);
    else if (kind === "++" || kind === "--") {
      c.advance();
      node = step(c, node, kind, isUsed || !endsOperand(c.word) ? "old" : "nothing");
    } else break;
    checkDepth(node, c.here);
  }
  if (node.type.kind === "array") {
    if (isUnsized(node.type)) c.fail("An array with no length can only be indexed.");
    if (c.root) c.root.elements = ~0;
  }
  return node;
}

function readField(c: Context, operand: Expression): Expression {
  c.advance();
  const { text } = c.expect("name");
  if (text !== "length" || !c.accept("(")) return applyField(c, operand, text);
  c.expect(")");
  const length = applyLength(c, operand);
  c.root = undefined;
  return length;
}

function readIndex(c: Context, operand: Expression): Expression {
  const { root, position: at } = c;
  c.advance();
  const mark = c.out.mark;
  const position = readExpression(c);
  c.expect("]");
  c.blamed = at;
  c.root = root;
  return applyIndex(c, c.out.before(mark, operand, root ? "pin" : "keep"), position);
}

function readPrimary(c: Context): Expression {
  const { word } = c;
  c.root = undefined;
  switch (word.kind) {
    case "name":
      return readName(c);
    case "number":
      c.advance();
      return (word.literal ??= numberLiteral(c, word));
    case "type":
      return readConstructor(c);
    case "(": {
      c.advance();
      const node = readExpression(c);
      c.expect(")");
      return node;
    }
    case "true":
    case "false":
      return constant(bool, Number(c.advance().kind === "true"));
    default:
      return c.unexpected("an expression");
  }
}

const noFunctions: readonly UserFunction[] = [];

function readName(c: Context): Expression {
  const { word: name, position: at } = c;
  const meaning = c.scopes.find(name) ?? findBuiltinVariable(c, name);
  if (meaning?.kind === "type") return readConstructor(c);
  c.advance();
  if (c.sees("(")) {
    const callee = c.scopes.find(c.functionKey(name));
    if (callee && callee.kind !== "function") c.fail(`${quoted(name)} is no function.`);
    return readCall(c, name, callee?.functions ?? noFunctions);
  }
  if (!meaning) return c.undeclared(name, at);
  if (meaning.kind === "function") c.fail(`${quoted(name)} is a function, so it must be called.`);
  if (meaning.isBuiltin && meaning.storage !== "out") c.uses.builtins.add(meaning);
  meaning.isUsed = true;
  c.root = meaning;
  return meaning.node;
}

function numberLiteral(c: Context, word: Word): Expression {
  const { text } = word;
  const isFloating = isFloat(text);
  const hasSuffix = isFloating ? text.endsWith("f") || text.endsWith("F") : isUnsigned(text);
  const digits = hasSuffix ? text.slice(0, -1) : text;
  const value = isFloating ? Number(digits) : integerValue(digits);
  if (Number.isNaN(value)) c.fail(`${quoted(word)} is not a number.`);
  if (hasSuffix && !isFloating) c.need("glsl130", `The suffix of ${text}`);
  if (isFloating) return Number.isFinite(Math.fround(value)) ? literal(f32, value) : constant(f32, Infinity);
  if (value >= 2 ** 32 && c.has("glsl130")) c.fail(`${quoted(word)} does not fit in 32 bits.`);
  return hasSuffix ? constant(u32, value) : constant(i32, value | 0);
}
