import { arrayType, voidType, type Member, type Type } from "../../ir/types.ts";
import { checkType } from "../guards.ts";
import type { Context } from "./context.ts";
import { isNumeric } from "./conversions.ts";
import { readInteger } from "./expressions.ts";
import { glslName } from "./keywords.ts";
import { opaqueTypes } from "./opaque-types.ts";
import { allowOnly, readQualifiers, type Qualifiers } from "./qualifiers.ts";
import { isUnsized } from "./symbols.ts";
import { quoted, type Word } from "./words.ts";

/** The type that a word names here, if any. */
export function typeNamed(c: Context, word: Word): Type | undefined {
  const meaning = word.kind === "name" ? c.scopes.find(word) : undefined;
  return meaning ? (meaning.kind === "type" ? meaning.type : undefined) : word.type;
}

export const baseOf = (type: Type): Type => (type.kind === "array" ? baseOf(type.element) : type);

/** A type's name or a struct's definition, and any brackets after it. */
export function readType(c: Context): Type {
  const type = c.sees("struct") ? readStruct(c) : readTypeName(c);
  if (c.sees("[")) c.need("after110", "An array type with brackets before the name");
  return readBrackets(c, type);
}

function readTypeName(c: Context): Type {
  const type = typeNamed(c, c.word);
  if (!type && c.sees("name") && !c.scopes.find(c.word)) c.undeclared(c.word, c.position);
  if (!type) c.unexpected("a type");
  if (c.advance().text !== "unsigned") return type;
  if (c.word.text !== "int") c.unexpected('"int"');
  c.advance();
  return type;
}

/** An array with empty brackets has length 0. */
export function readBrackets(c: Context, element: Type): Type {
  if (!c.accept("[")) return element;
  const length = c.sees("]") ? undefined : (readInteger(c, "An array's length").value as number);
  if (length !== undefined && length <= 0) c.fail("An array's length must be above 0.");
  c.expect("]");
  c.nesting.enter();
  element = readBrackets(c, element);
  c.nesting.leave();
  if (element.kind === "array") c.need("arraysOfArrays", "An array of arrays");
  if (element === voidType || isUnsized(element)) c.fail(`An array cannot hold ${glslName(element)}.`);
  return checkType(arrayType(element, length ?? 0), c.here);
}

export function checkPrecision(c: Context, { precision }: Qualifiers, type: Type): void {
  if (!precision) return;
  const base = baseOf(type);
  if (isNumeric(base) ? base.scalar === "bool" : !opaqueTypes.has(base)) c.fail(`${glslName(type)} has no precision.`);
}

export interface DeclaredMember extends Member {
  readonly word: Word;
  readonly at: number;
  readonly qualifiers: Qualifiers;
}

/** The braces of a struct or a block, and what is in them. */
export function readMembers(c: Context): DeclaredMember[] {
  const members = new Map<Word, DeclaredMember>();
  c.expect("{");
  c.nesting.enter();
  do {
    const qualifiers = readQualifiers(c);
    if (c.sees("struct") && c.dialect.version !== 110) c.fail("A struct cannot be defined here.", c.position);
    const shared = readType(c);
    checkPrecision(c, qualifiers, shared);
    do {
      const word = c.expect("name");
      const at = c.blamed;
      const type = readBrackets(c, shared);
      if (type === voidType) c.fail("A member cannot be void.");
      if (members.has(word)) c.fail(`There is already a member ${quoted(word)}.`, at);
      members.set(word, { name: word.text, type, word, at, qualifiers });
    } while (c.accept(","));
    c.expect(";");
  } while (!c.accept("}"));
  c.nesting.leave();
  return [...members.values()];
}

/** After the closing brace of a struct or a block, the start of another declaration shows that ";" is missing. */
export function expectNameOrEnd(c: Context): void {
  if (!c.sees("name") || c.peek(1).kind === "name") c.refuseUnendedLine();
}

function readStruct(c: Context): Type {
  c.advance();
  const name = c.sees("{") ? undefined : c.expect("name");
  const at = c.blamed;
  const members = readMembers(c).map(({ name, type, at, qualifiers }): Member => {
    c.blamed = at;
    allowOnly(c, qualifiers, "A struct's member", ["precision"]);
    if (isUnsized(type)) c.fail("A struct's array needs a length.");
    if (name.startsWith("gl_")) c.fail('Names that start with "gl_" are reserved.');
    return { name, type };
  });
  const type = checkType(c.linkage.struct(c, name?.text ?? "Anonymous", members), c.here);
  if (name && c.scopes.findHere(c.functionKey(name))) c.fail(`${quoted(name)} is already declared in this scope.`, at);
  if (name) c.declare(name, { kind: "type", type }, at);
  return type;
}
