import { mapped } from "../../base/lists.ts";
import { call } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { checkDepth } from "../guards.ts";
import { parseBitcast } from "./bitcast.ts";
import { builtinFunctions, isUnsupportedFunction } from "./builtins.ts";
import { constructArray, constructInferred, constructValue } from "./constructors.ts";
import { toType } from "./conversion.ts";
import { load, parseOperand } from "./expressions.ts";
import { TEMPLATE_START } from "./words.ts";
import { checkAliasing, toPointer } from "./memory.ts";
import { Unsupported, type Operand, type Parser, type Routine } from "./parser.ts";
import { inferredShapes, parseType, predeclaredTypes } from "./types.ts";

/** A call as it is written: `at` is the callee's name, and `starts` has each argument's first token. */
export interface CallSite {
  readonly name: string;
  readonly at: number;
  readonly operands: readonly Operand[];
  readonly starts: readonly number[];
}

export function parseArguments(p: Parser, at: number): CallSite {
  const operands: Operand[] = [];
  const starts: number[] = [];
  p.expect("(");
  while (!p.accept(")")) {
    starts.push(p.position);
    operands.push(parseOperand(p));
    p.separator(")");
  }
  return { name: p.textAt(at), at, operands, starts };
}

export const valuesOf = (p: Parser, { operands, starts }: CallSite): Expression[] =>
  mapped(operands, (operand, i) => load(p, operand, starts[i]));

export function checkArgumentCount(p: Parser, { name, at, operands }: CallSite, count: number): void {
  if (operands.length === count) return;
  p.fail(at, `"${name}" takes ${count} argument${count === 1 ? "" : "s"} here, but has ${operands.length}.`);
}

function callRoutine(p: Parser, routine: Routine, site: CallSite): Expression {
  const { name, at, operands, starts } = site;
  const { attributes, declaration } = routine;
  if (attributes.has("vertex") || attributes.has("fragment")) p.fail(at, `The entry point "${name}" cannot be called.`);
  checkArgumentCount(p, site, declaration.parameters.length);
  const args = mapped(declaration.parameters, ({ type, reference: space, resource }, i) => {
    if (!space) return toType(p, load(p, operands[i], starts[i]), type, starts[i]);
    const writable = resource?.writable ?? space !== "uniform";
    return toPointer(p, operands[i], { space, type, writable }, starts[i]);
  });
  checkAliasing(p, routine, args, at);
  p.usage.callees.add(routine);
  return call(declaration, args);
}

function parsePredeclaredCall(p: Parser, at: number): Expression {
  const word = p.words[at];
  const name = word.text;
  if (word.type && (typeof word.type !== "function" || p.tag === TEMPLATE_START)) return parseConstructor(p, at);
  const builtin = (word.builtin ??= builtinFunctions.get(name));
  if (builtin) return builtin(p, parseArguments(p, at));
  if (name === "bitcast") return parseBitcast(p, at);
  if (p.tag !== TEMPLATE_START) {
    if (name === "array") return constructArray(p, parseArguments(p, at));
    const shape = inferredShapes.get(name);
    if (shape) return constructInferred(p, shape, parseArguments(p, at));
  }
  if (predeclaredTypes.has(name)) return parseConstructor(p, at);
  if (isUnsupportedFunction(name))
    throw new Unsupported(at, `"${name}" is not supported in a vertex or fragment stage.`);
  return p.undeclared(at, [...builtinFunctions.keys(), ...predeclaredTypes.keys()]);
}

function parseConstructor(p: Parser, at: number): Expression {
  p.position = at;
  const type = parseType(p);
  return constructValue(p, type, parseArguments(p, at));
}

export const startsCall = ({ tag, nextTag }: Parser): boolean =>
  tag === "name" && (nextTag === "(" || nextTag === TEMPLATE_START);

/** Reads a call of a function or a type. Its result may be void. */
export function parseCall(p: Parser): Expression {
  const at = p.position++;
  const meaning = p.find(at);
  let node: Expression;
  if (!meaning) node = parsePredeclaredCall(p, at);
  else if (meaning.kind === "function") node = callRoutine(p, meaning, parseArguments(p, at));
  else if (meaning.kind === "type") node = parseConstructor(p, at);
  else p.fail(at, `"${p.textAt(at)}" is not a function or a type.`);
  return checkDepth(node, p.here);
}
