import type { Expression } from "../../ir/nodes.ts";
import { arrayType, f32, i32, partCount, partType, voidType, type Type } from "../../ir/types.ts";
import { checkType } from "../guards.ts";
import { readBlock } from "./blocks.ts";
import { readArgument, valuesOf, type Argument } from "./calls.ts";
import { fromParts } from "./constructors.ts";
import type { Context } from "./context.ts";
import { coerce } from "./conversions.ts";
import { readAssignment } from "./expressions.ts";
import { readFunction } from "./functions.ts";
import { glslName } from "./keywords.ts";
import { opaqueTypes } from "./opaque-types.ts";
import { makeInvariant, redeclareBuiltin } from "./ports.ts";
import { allowOnly, blockLayouts, isRowMajor, noQualifiers, readQualifiers, type Qualifiers } from "./qualifiers.ts";
import { isUnsized } from "./symbols.ts";
import { checkPrecision, expectNameOrEnd, readBrackets, readType, typeNamed } from "./types.ts";
import { declareVariable } from "./variables.ts";
import { quoted } from "./words.ts";

/** Tells `vec2 a` and `float[2] a` from `vec2(...)` and `float[2](...)`. */
export function startsDeclaration(c: Context): boolean {
  const { kind } = c.word;
  if (kind === "qualifier" || kind === "struct" || kind === "precision") return true;
  if (kind !== "type" && kind !== "name") return false;
  if (c.peek(1).kind === "name") return true;
  if (!typeNamed(c, c.word)) return false;
  let ahead = c.word.text === "unsigned" ? 2 : 1;
  for (let depth = 0; depth > 0 || c.peek(ahead).kind === "["; ahead++) {
    const next = c.peek(ahead).kind;
    if (next === "end") break;
    depth += Number(next === "[") - Number(next === "]");
  }
  return c.peek(ahead).kind !== "(";
}

/** Everything computes in 32 bits, so a precision is only checked. */
function readDefaultPrecision(c: Context): void {
  const qualifiers = readQualifiers(c);
  allowOnly(c, qualifiers, "A default precision", ["precision"]);
  if (!qualifiers.precision) c.unexpected("lowp, mediump or highp");
  const type = readType(c);
  if (type !== f32 && type !== i32 && !opaqueTypes.has(type)) c.fail(`${glslName(type)} has no default precision.`);
  c.expect(";");
}

function readInitializer(c: Context, type: Type): Expression {
  if (!c.accept("{")) return readAssignment(c);
  c.need("glsl420", "An initialiser list");
  c.nesting.enter();
  const parts: Argument[] = [];
  do {
    if (c.sees("}")) break;
    if (!isUnsized(type) && parts.length === partCount(type)) c.fail(`Too many values for ${glslName(type)}.`);
    parts.push(readArgument(c, () => readInitializer(c, partType(type, parts.length))));
  } while (c.accept(","));
  c.expect("}");
  c.nesting.leave();
  return fromParts(c, type, valuesOf(c, parts));
}

/** One name, with its brackets and its value. */
export function readDeclarator(c: Context, qualifiers: Qualifiers, shared: Type): void {
  const name = c.expect("name");
  const at = c.blamed;
  let type = readBrackets(c, shared);
  if (type === voidType) c.fail("A variable cannot be void.", at);
  if (name.text.startsWith("gl_")) return redeclareBuiltin(c, name, type, qualifiers);
  // Samplers become separate variables as they are declared, so their number cannot wait for the last index.
  if (isUnsized(type) && type.handleCount > 0 && !c.dialect.es) {
    type = checkType(arrayType(partType(type), c.reachOf(name)), c.here);
  }

  let value: Expression | undefined;
  if (c.accept("=")) {
    if (type.kind === "array") c.need("glsl120", "An array's initial value");
    if (type.handleCount > 0) c.fail(`${glslName(type)} cannot have an initial value.`);
    value = readInitializer(c, type);
    if (isUnsized(type) && value.type.kind === "array" && value.type.element === partType(type)) type = value.type;
    c.blamed = at;
    if (value.type !== type) value = coerce(c, value, type, `The value of ${quoted(name)}`);
  }
  c.blamed = at;
  declareVariable(c, { name, at, type, qualifiers, value });
}

/** The forms with no type: a block, a default layout, and qualifiers for variables that are already declared. */
function readTypeless(c: Context, qualifiers: Qualifiers): boolean {
  if (c.sees(";") && qualifiers.layout && c.isGlobal) {
    allowOnly(c, qualifiers, "A default", ["storage", ...blockLayouts]);
    if (qualifiers.storage !== "uniform" && qualifiers.storage !== "buffer") c.unexpected("a type");
    if (qualifiers.storage === "uniform") c.isRowMajor = isRowMajor(qualifiers, c.isRowMajor);
    c.advance();
  } else if (c.sees("name") && c.peek(1).kind === "{" && c.isGlobal) readBlock(c, qualifiers);
  else if (c.sees("name") && !typeNamed(c, c.word) && (qualifiers.invariant ?? qualifiers.precise)) {
    allowOnly(c, qualifiers, "A variable that is declared already", ["invariant", "precise"]);
    do {
      const name = c.expect("name");
      if (qualifiers.invariant) makeInvariant(c, name);
    } while (c.accept(","));
    c.expect(";");
  } else return false;
  return true;
}

export function readDeclaration(c: Context): void {
  if (c.accept("precision")) return readDefaultPrecision(c);
  const qualifiers = readQualifiers(c);
  if (qualifiers !== noQualifiers && readTypeless(c, qualifiers)) return;
  const definesStruct = c.sees("struct");
  const type = readType(c);
  checkPrecision(c, qualifiers, type);
  if (c.accept(";")) return;
  if (definesStruct) expectNameOrEnd(c);
  if (c.sees("name") && c.peek(1).kind === "(") {
    if (definesStruct && c.has("es300")) c.fail("A function's result cannot define a struct.");
    return readFunction(c, qualifiers, type, c.advance());
  }
  do readDeclarator(c, qualifiers, type);
  while (c.accept(","));
  c.expect(";");
}
