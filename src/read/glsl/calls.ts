import { mapped } from "../../base/lists.ts";
import { binary, builtin, call, convert } from "../../ir/expressions.ts";
import type { Block, Expression } from "../../ir/nodes.ts";
import { assign } from "../../ir/statements.ts";
import { isPlain, voidType, type PlainType, type Type } from "../../ir/types.ts";
import { hasEffects, rootOf } from "../../ir/walk.ts";
import { noteAssignment } from "./assignments.ts";
import { builtinFunction, refuseUnavailable } from "./builtin-functions.ts";
import { applyConstructor } from "./constructors.ts";
import { nothing, type Context } from "./context.ts";
import { converts, promote, typeList } from "./conversions.ts";
import { readAssignment } from "./expressions.ts";
import { flattened, splitOf, withKnownHandles } from "./handles.ts";
import type { Parameter, UserFunction, VariableSymbol } from "./symbols.ts";
import { readType } from "./types.ts";
import { quoted, type Word } from "./words.ts";

export interface Argument {
  readonly node: Expression;
  /** The statements that must run first. They are held back until it is known what the argument is for. */
  readonly effects: Block;
  readonly root: VariableSymbol | undefined;
}

export function readArgument(c: Context, read: (c: Context) => Expression): Argument {
  const mark = c.out.mark;
  const node = read(c);
  return { node, effects: c.out.take(mark), root: c.root };
}

function readArguments(c: Context): Argument[] {
  const at = c.blamed;
  const args: Argument[] = [];
  c.expect("(");
  if (c.word.type === voidType && c.peek(1).kind === ")") c.advance();
  if (!c.sees(")")) {
    do args.push(readArgument(c, readAssignment));
    while (c.accept(","));
  }
  c.expect(")");
  c.blamed = at;
  c.root = undefined;
  return args;
}

const hasStatements = ({ effects }: Argument): boolean => effects.length > 0;

/** Evaluates arguments from left to right. */
export function valuesOf(c: Context, args: readonly Argument[]): Expression[] {
  if (!args.some(hasStatements)) return mapped(args, ({ node }) => node);
  const last = args.findLastIndex(hasStatements);
  return args.map(({ node, effects }, i) => {
    c.out.addAll(effects);
    return i < last ? c.out.keep(node) : node;
  });
}

export function readConstructor(c: Context): Expression {
  const at = c.position;
  const type = readType(c);
  c.blamed = at;
  return applyConstructor(c, type, valuesOf(c, readArguments(c)));
}

function accepts(c: Context, { type, direction }: Parameter, given: Type): boolean {
  return (direction === "out" || converts(c, given, type)) && (direction === "in" || converts(c, type, given));
}

const fits = (c: Context, { parameters }: UserFunction, args: readonly Argument[]): boolean =>
  parameters.length === args.length && parameters.every((one, i) => accepts(c, one, args[i].node.type));

const conversionCount = ({ parameters }: UserFunction, args: readonly Argument[]): number =>
  parameters.reduce((count, { type }, i) => count + Number(type !== args[i].node.type), 0);

function chooseOverload(
  c: Context,
  overloads: readonly UserFunction[],
  args: readonly Argument[],
): UserFunction | undefined {
  if (overloads.length === 1) return fits(c, overloads[0], args) ? overloads[0] : undefined;
  const fitting = overloads.filter((overload) => fits(c, overload, args));
  if (fitting.length < 2) return fitting[0];
  const [best, next] = fitting.sort((a, b) => conversionCount(a, args) - conversionCount(b, args));
  const count = conversionCount(best, args);
  if (count === 0 || (c.has("glsl400") && count < conversionCount(next, args))) return best;
  return c.fail(`More than one "${best.name}" can take ${typeList(args.map(({ node }) => node))}.`);
}

export function readCall(c: Context, name: Word, overloads: readonly UserFunction[]): Expression {
  const args = readArguments(c);
  const callee = overloads.length > 0 ? chooseOverload(c, overloads, args) : undefined;
  // On the desktop before 1.30, declaring a function hides every built-in one of that name.
  const seesBuiltins = overloads.length === 0 || c.has("precision");
  const apply = seesBuiltins && (!callee || conversionCount(callee, args) > 0) && builtinFunction(c, name.text);
  if (apply) {
    const mark = c.out.mark;
    const values = valuesOf(c, args);
    const result = name.text === "modf" ? modf(c, values, args[1]?.root) : apply(c, values);
    if (result) return result;
    c.out.take(mark);
  }
  if (callee) return callFunction(c, callee, args);
  if (overloads.length === 0 && !builtinFunction(c, name.text)) {
    refuseUnavailable(c, name.text);
    c.undeclared(name, c.blamed);
  }
  return c.fail(`No ${quoted(name)} takes ${typeList(args.map(({ node }) => node))}.`);
}

/** The one built-in with an `out` parameter. */
function modf(c: Context, args: readonly Expression[], root: VariableSymbol | undefined): Expression | undefined {
  if (args.length !== 2) return undefined;
  const given = promote(c, args[0], "f32");
  const target = args[1];
  if (!isPlain(given.type) || given.type.scalar !== "f32" || target.type !== given.type) return undefined;
  noteAssignment(c, target, root);
  const value = c.out.keep(given);
  const whole = c.out.keep(builtin("trunc", [value]), "whole");
  c.out.add(assign(target, whole));
  return binary("-", value, whole);
}

const as = (node: Expression, type: Type): Expression =>
  node.type === type ? node : convert(node, (type as PlainType).scalar);

/** Whether the callee may work on the argument itself: nothing else can reach a local that is passed only once. */
function isOwnLocal({ node }: Argument, type: Type, written: readonly Argument[]): boolean {
  if (node.kind !== "variable" || node.type !== type) return false;
  const { variable } = node;
  const isLocal = variable.space === "function" || variable.reference === "function";
  return isLocal && written.filter((other) => rootOf(other.node) === variable).length === 1;
}

function invoke(c: Context, { declaration }: UserFunction, values: readonly Expression[]): Expression {
  if (!values.some(splitOf)) return call(declaration, values);
  return withKnownHandles(c, values, (known) => call(declaration, known.flatMap(flattened)));
}

const isWritten = ({ direction }: Parameter): boolean => direction !== "in";

function callFunction(c: Context, callee: UserFunction, args: readonly Argument[]): Expression {
  const { parameters } = callee;
  c.uses.callees.add(callee);
  if (parameters.some(isWritten)) return callWriting(c, callee, args);
  const values = valuesOf(c, args);
  for (let i = 0; i < values.length; i++) values[i] = as(values[i], parameters[i].type);
  return invoke(c, callee, values);
}

/** Copies `out` and `inout` arguments in and out. */
function callWriting(c: Context, callee: UserFunction, args: readonly Argument[]): Expression {
  const { parameters } = callee;
  const written = args.filter((_, i) => isWritten(parameters[i]));
  for (const { node, root } of written) noteAssignment(c, node, root);
  const isOrdered = args.some((arg) => hasStatements(arg) || hasEffects(arg.node));
  const copies: [target: Expression, copy: Expression][] = [];
  const values = mapped(args, (arg, i) => {
    const { type, direction } = parameters[i];
    c.out.addAll(arg.effects);
    if (direction === "in") return as(isOrdered ? c.out.keep(arg.node) : arg.node, type);
    if (!isOrdered && isOwnLocal(arg, type, written)) return arg.node;
    const target = c.out.pin(arg.node);
    const copy = c.out.temporary("argument", type, direction === "inout" ? target : undefined);
    copies.push([target, copy]);
    return copy;
  });

  let result = invoke(c, callee, values);
  if (copies.length === 0) return result;
  if (result.type === voidType) c.out.drop(result);
  result = result.type === voidType ? nothing : c.out.keep(result, "result");
  for (const [target, copy] of copies) c.out.add(assign(target, as(copy, target.type)));
  return result;
}
