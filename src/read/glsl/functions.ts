import { mapped } from "../../base/lists.ts";
import { reference, zero } from "../../ir/expressions.ts";
import type { Variable } from "../../ir/nodes.ts";
import { blockExits, declare, Exit, returnValue, variable } from "../../ir/statements.ts";
import { voidType, type Type } from "../../ir/types.ts";
import { builtinFunction } from "./builtin-functions.ts";
import type { Context } from "./context.ts";
import { isNumeric } from "./conversions.ts";
import { splitVariable } from "./handles.ts";
import { glslName } from "./keywords.ts";
import { allowOnly, readQualifiers, type Qualifiers } from "./qualifiers.ts";
import { readStatements } from "./statements.ts";
import { isUnsized, variableSymbol, type Parameter, type UserFunction } from "./symbols.ts";
import { checkPrecision, readBrackets, readType } from "./types.ts";
import { quoted, type Word } from "./words.ts";

interface NamedParameter extends Parameter {
  readonly name: Word | undefined;
  readonly at: number;
}

const MOST_OVERLOADS = 256;

const parameterQualifiers = ["constant", "storage", "precision", "precise"];

function readParameter(c: Context): NamedParameter {
  const qualifiers = readQualifiers(c);
  const { storage: direction = "in", constant } = qualifiers;
  allowOnly(c, qualifiers, "A parameter", parameterQualifiers);
  if (direction !== "in" && (constant || (direction !== "out" && direction !== "inout"))) {
    c.fail(`This parameter cannot be "${direction}".`);
  }
  if (c.sees("struct") && c.dialect.es) c.fail("A struct cannot be defined here.", c.position);
  const base = readType(c);
  const name = c.sees("name") ? c.advance() : undefined;
  const at = c.blamed;
  const type = readBrackets(c, base);
  checkPrecision(c, qualifiers, type);
  if (type === voidType || isUnsized(type) || (direction !== "in" && type.handleCount > 0)) {
    c.fail(`This parameter cannot be ${glslName(type)}.`);
  }
  if (direction !== "in" && type.kind === "array") c.need("after110", `An array that is "${direction}"`);
  return { name, at, type, direction, isConst: !!constant };
}

function readParameters(c: Context): NamedParameter[] {
  const parameters: NamedParameter[] = [];
  c.expect("(");
  if (c.word.type === voidType && c.peek(1).kind === ")") c.advance();
  if (!c.sees(")")) {
    do parameters.push(readParameter(c));
    while (c.accept(","));
  }
  c.expect(")");
  return parameters;
}

const signatureKey = (name: string, parameters: readonly { readonly type: Type }[]): string =>
  parameters.reduce((key, { type }) => `${key} ${type.id}`, name);

/** The function with this signature, whichever shader object declared it first. */
function declareFunction(c: Context, name: Word, result: Type, parameters: readonly Parameter[]): UserFunction {
  const { text } = name;
  if (text === "main" && (parameters.length > 0 || result !== voidType)) c.fail('"main" must be "void main()".');
  if (c.has("es300") && builtinFunction(c, text)) c.fail(`GLSL ES 3 cannot redefine the built-in ${quoted(name)}.`);
  const key = signatureKey(text, parameters);
  let found = c.linkage.functions.get(key);
  if (!found) {
    const at = c.here();
    const declaration = { name: text, parameters: [], result, body: [], at };
    found = { name: text, parameters, declaration, at, isDefined: false, callees: new Set(), builtins: new Set() };
    c.linkage.functions.set(key, found);
    c.linkage.globalWriters.add(declaration);
    if (parameters.some(({ direction }) => direction !== "in")) c.linkage.argumentWriters.add(declaration);
  }
  const differs = ({ direction, isConst }: Parameter, i: number): boolean =>
    direction !== parameters[i].direction || isConst !== parameters[i].isConst;
  if (found.declaration.result !== result || found.parameters.some(differs)) {
    c.fail(`${quoted(name)} was declared with another result or other qualifiers.`);
  }

  addOverload(c, name, found);
  return found;
}

function addOverload(c: Context, name: Word, added: UserFunction): void {
  const key = c.scopes.findHere(name)?.kind === "type" ? name : c.functionKey(name);
  const overloads = c.scopes.findHere(key);
  if (overloads?.kind !== "function") c.declare(key, { kind: "function", functions: [added] }, c.blamed);
  else if (!overloads.functions.includes(added) && overloads.functions.push(added) > MOST_OVERLOADS) {
    c.fail(`${quoted(name)} has more than ${MOST_OVERLOADS} overloads.`);
  }
}

const byReference = { reference: "function" } as const;

/** Puts a parameter in scope, and adds what it becomes to `variables`. */
function declareParameter(c: Context, declared: NamedParameter, variables: Variable[]): void {
  const { name, at, type, direction, isConst } = declared;
  if (!name && !c.has("glsl130")) c.fail("A parameter of a definition needs a name.", at);
  const text = name?.text ?? "unused";
  const details = direction === "in" ? undefined : byReference;
  const add = (partName: string, partType: Type): Variable => {
    const parameter = variable(partName, partType, "parameter", details);
    variables.push(parameter);
    return parameter;
  };
  const node =
    type.handleCount > 0 ? splitVariable(c, text, type, (data) => add(text, data), add) : reference(add(text, type));
  const symbol = variableSymbol(text, node, "plain");
  symbol.isWritable = !isConst;
  if (name) c.declare(name, symbol, at);
}

function readBody(c: Context, defined: UserFunction, parameters: readonly NamedParameter[]): void {
  const { declaration, name } = defined;
  const { result } = declaration;
  if (defined.isDefined) c.fail(`"${name}" is already defined with these parameters.`);
  defined.isDefined = true;
  declaration.at = defined.at = c.here();
  c.uses = defined;
  c.result = result;
  c.hasReturn = c.assignsGlobal = false;

  c.scopes.open();
  const variables: Variable[] = [];
  for (const parameter of parameters) declareParameter(c, parameter, variables);
  // Only ES 1.00 lets a body hide a parameter.
  const hasOwnScope = c.dialect.version === 100 && !c.dialect.guessed;
  if (hasOwnScope) c.scopes.open();
  const statements = readStatements(c);
  if (hasOwnScope) c.scopes.close();
  c.scopes.close();
  c.uses = c.linkage.globalUses;
  const { globalWriters } = c.linkage;
  for (const callee of defined.callees) c.assignsGlobal ||= globalWriters.has(callee.declaration);
  if (!c.assignsGlobal) globalWriters.delete(declaration);
  if (result !== voidType && !c.hasReturn) c.fail(`"${name}" must return ${glslName(result)}, but has no return.`);

  // A parameter that was assigned has become a local variable, which starts as a copy of a new parameter.
  const mark = c.out.mark;
  declaration.parameters = mapped(variables, (one) => {
    if (one.space === "parameter") return one;
    const parameter = variable(one.name, one.type, "parameter");
    c.out.add(declare(one, reference(parameter)));
    return parameter;
  });
  const mayEnd = result !== voidType && blockExits(statements) & Exit.next;
  declaration.body = statements;
  if (!mayEnd && c.out.mark === mark) return;
  c.out.addAll(statements);
  if (mayEnd) c.out.add(returnValue(isNumeric(result) ? zero(result) : c.out.temporary("result", result)));
  declaration.body = c.out.take(mark);
}

/** A prototype or a definition, from its parameters on. */
export function readFunction(c: Context, qualifiers: Qualifiers, result: Type, name: Word): void {
  const at = c.blamed;
  allowOnly(c, qualifiers, "A function's result", ["precision", "precise"]);
  if (isUnsized(result) || result.handleCount > 0) c.fail(`A function cannot return ${glslName(result)}.`);
  if (result.kind === "array") c.need("glsl120", "Returning an array");
  const parameters = readParameters(c);
  c.blamed = at;
  if (!c.isGlobal && (c.has("after110") || c.sees("{"))) c.fail("A function cannot be declared inside another.");
  const declared = declareFunction(c, name, result, parameters);
  if (c.sees("{")) readBody(c, declared, parameters);
  else c.expect(";");
}
