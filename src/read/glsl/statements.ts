import { constant } from "../../ir/expressions.ts";
import type { Block, Expression, Statement } from "../../ir/nodes.ts";
import {
  assign,
  breakOut,
  continueLoop,
  declare,
  discard,
  ifElse,
  loop,
  returnValue,
  scope,
  statementExits,
} from "../../ir/statements.ts";
import { bool, voidType } from "../../ir/types.ts";
import type { Context } from "./context.ts";
import { coerce } from "./conversions.ts";
import { readDeclaration, readDeclarator, startsDeclaration } from "./declarations.ts";
import { readExpression } from "./expressions.ts";
import { not } from "./formulas.ts";
import { glslName } from "./keywords.ts";
import { readQualifiers } from "./qualifiers.ts";
import { readSwitch } from "./switches.ts";
import { variableOf, type VariableSymbol } from "./symbols.ts";
import { readType } from "./types.ts";

const jumps = ({ kind }: Statement): boolean => kind === "return" || kind === "break" || kind === "continue";

/** Leaves out what comes after a jump. */
export function reachable(block: Block): Block {
  const last = block.findIndex(jumps);
  return last < 0 || last === block.length - 1 ? block : block.slice(0, last + 1);
}

/** Braces and what is in them, in the current scope. */
export function readStatements(c: Context): Block {
  const mark = c.out.mark;
  c.expect("{");
  while (!c.accept("}")) readStatement(c);
  return reachable(c.out.take(mark));
}

function readAlone(c: Context): Block {
  const mark = c.out.mark;
  readStatement(c);
  return c.out.take(mark);
}

/** One statement, or braces, as the body of another. */
function readBody(c: Context, hasScope = true): Block {
  if (hasScope) c.scopes.open();
  const body = c.sees("{") ? readStatements(c) : readAlone(c);
  if (hasScope) c.scopes.close();
  return body;
}

/** Braces stay only where they hide something. */
const scoped = (body: Block): Block => (body.some(({ kind }) => kind === "declare") ? [scope(body)] : body);

const readers = new Map<string, (c: Context) => void>([
  ["{", (c) => c.out.addAll(scoped(readBody(c)))],
  ["if", readIf],
  ["for", readFor],
  ["while", readWhile],
  ["do", readDo],
  ["switch", (c) => readSwitch(c)],
  ["return", readReturn],
  ["break", (c) => readJump(c, breakOut, c.loopDepth + c.switchDepth > 0, "a loop or a switch")],
  ["continue", (c) => readJump(c, continueLoop, c.loopDepth > 0, "a loop")],
  ["discard", (c) => readJump(c, discard, c.stage === "fragment", "a fragment shader")],
]);

export function readStatement(c: Context): void {
  const { kind } = c.word;
  const read = kind !== "type" && kind !== "name" && readers.get(kind);
  if (!read) return readSimpleStatement(c);
  c.nesting.enter();
  read(c);
  c.nesting.leave();
}

function readSimpleStatement(c: Context): void {
  if (startsDeclaration(c)) return readDeclaration(c);
  if (!c.sees(";")) c.out.drop(readExpression(c, false));
  c.expect(";");
}

function readJump(c: Context, jump: Statement, isAllowed: boolean, where: string): void {
  c.advance();
  if (!isAllowed) c.fail(`"${jump.kind}" is allowed only in ${where}.`);
  c.out.add(jump);
  c.expect(";");
}

function readReturn(c: Context): void {
  const { result, position: at } = c;
  c.advance();
  if (c.sees("}")) c.expect(";");
  let value = c.sees(";") ? undefined : readExpression(c);
  c.blamed = at;
  if (value && result === voidType) c.fail("A void function cannot return a value.");
  if (value && !c.dialect.es && c.has("glsl130")) value = coerce(c, value, result, "The result");
  if ((value?.type ?? voidType) !== result) {
    c.fail(`This function returns ${glslName(result)}, not ${value ? glslName(value.type) : "nothing"}.`);
  }
  c.hasReturn = true;
  c.out.add(returnValue(value));
  c.expect(";");
}

interface Condition {
  /** What must run before each test. */
  readonly effects: Block;
  readonly test: Expression;
}

function readCondition(c: Context): Condition {
  const { position: at } = c;
  const mark = c.out.mark;
  const node = readExpression(c);
  c.blamed = at;
  return { test: coerce(c, node, bool, "A condition"), effects: c.out.take(mark) };
}

function inBrackets(c: Context, read: (c: Context) => Condition): Condition {
  c.expect("(");
  const condition = read(c);
  c.expect(")");
  return condition;
}

interface Branch extends Condition {
  readonly body: Block;
}

function chained(branches: readonly Branch[], last: Block): Block {
  return branches.reduceRight((otherwise, { effects, test, body }): Block => {
    const block = test.value === undefined ? [ifElse(test, body, otherwise)] : scoped(test.value ? body : otherwise);
    return effects.length > 0 ? effects.concat(block) : block;
  }, last);
}

/** A branch that never runs is checked, but what it calls and assigns does not count as used. */
function readBranch(c: Context, isDead: boolean): Block {
  const { uses } = c;
  if (isDead) c.uses = { callees: new Set(), builtins: new Set() };
  const body = readBody(c);
  c.uses = uses;
  return isDead ? [] : body;
}

/** Each `else if` nests in the IR, and compilers limit how deep. */
const MOST_ELSE_DEPTH = 48;

function readIf(c: Context): void {
  const outerDepth = c.elseDepth;
  const chainLength = MOST_ELSE_DEPTH - outerDepth;
  const branches: Branch[] = [];
  let isDecided = false;
  let hasElse: boolean;
  do {
    c.advance();
    c.elseDepth = outerDepth + (branches.length % chainLength);
    const { effects, test } = inBrackets(c, readCondition);
    branches.push({ effects, test, body: readBranch(c, isDecided || test.value === 0) });
    isDecided ||= test.value === 1;
    hasElse = c.accept("else");
  } while (hasElse && c.sees("if"));
  const last = hasElse ? readBranch(c, isDecided) : [];
  c.elseDepth = outerDepth;
  if (branches.length <= chainLength) return c.out.addAll(chained(branches, last));

  // A long chain becomes several in a row. Each runs only if the one before took no branch.
  const isOpen = c.out.temporary("undecided", bool, constant(bool, 1));
  for (let i = 0; i < branches.length; i += chainLength) {
    const ending = i + chainLength < branches.length ? [assign(isOpen, constant(bool, 1))] : last;
    const chain = chained(branches.slice(i, i + chainLength), ending);
    c.out.add(ifElse(isOpen, [assign(isOpen, constant(bool, 0)), ...chain]));
  }
}

/** A loop's condition may declare a variable. The declaration goes ahead of the loop, where the step can see it. */
function readLoopCondition(c: Context): Condition {
  if (!startsDeclaration(c)) return readCondition(c);
  const mark = c.out.mark;
  const qualifiers = readQualifiers(c);
  const type = readType(c);
  const name = c.word;
  readDeclarator(c, qualifiers, type);
  const effects = c.out.take(mark);
  const last = effects.at(-1);
  if (last?.kind !== "declare" || !last.value || last.variable.space === "let") c.unexpected("a variable with a value");
  const symbol = c.scopes.find(name) as VariableSymbol;
  const test = coerce(c, symbol.node, bool, "A condition");
  c.out.add(declare(variableOf(symbol)));
  return { test, effects: effects.with(-1, assign(test, last.value)) };
}

function readLoopBody(c: Context, hasScope: boolean): Block {
  c.loopDepth++;
  const body = readBody(c, hasScope);
  c.loopDepth--;
  return body;
}

/** Takes what was added since `mark` as the loop's start, and closes the loop's scope. */
function finishLoop(c: Context, mark: number, condition: Condition | undefined, continuing: Block): void {
  const start = c.out.take(mark);
  // The body shares the scope of what the loop declares, though desktop drivers let later versions hide it.
  const body = readLoopBody(c, !c.dialect.es && c.has("glsl120"));
  c.scopes.close();
  const node = condition?.effects.length
    ? loop({ start, body: [...condition.effects, ifElse(not(condition.test), [breakOut]), ...body], continuing })
    : loop({ start, condition: condition?.test, body, continuing });
  // WGSL refuses a loop that it can see nothing leave, but it does not look into conditions.
  c.out.add(condition || statementExits(node) ? node : loop({ ...node, condition: constant(bool, 1) }));
}

function readFor(c: Context): void {
  c.advance();
  c.expect("(");
  c.scopes.open();
  const mark = c.out.mark;
  readSimpleStatement(c);
  const condition = c.sees(";") ? undefined : readLoopCondition(c);
  c.expect(";");
  const stepMark = c.out.mark;
  if (!c.sees(")")) c.out.drop(readExpression(c, false));
  c.expect(")");
  finishLoop(c, mark, condition, c.out.take(stepMark));
}

function readWhile(c: Context): void {
  c.advance();
  c.scopes.open();
  const mark = c.out.mark;
  finishLoop(c, mark, inBrackets(c, readLoopCondition), []);
}

function readDo(c: Context): void {
  c.advance();
  const body = readLoopBody(c, true);
  c.expect("while");
  const { effects, test } = inBrackets(c, readCondition);
  c.expect(";");
  c.out.add(loop({ body, continuing: effects, breakIf: not(test) }));
}
