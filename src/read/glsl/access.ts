import { didYouMean } from "../../base/nearest.ts";
import { builtin, constant, convert, index, member, swizzle } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { arrayType, i32, partCount, plainType, type ArrayType, type StructType } from "../../ir/types.ts";
import { checkType } from "../guards.ts";
import { areBelow, hasLaneTwice, lanesOf } from "../swizzles.ts";
import type { Context } from "./context.ts";
import { isInteger } from "./conversions.ts";
import { splitElement, splitMember, splitOf } from "./handles.ts";
import { glslName } from "./keywords.ts";
import { opaqueTypes } from "./opaque-types.ts";
import { isUnsized, setLength, type VariableSymbol } from "./symbols.ts";

// Elements, members, swizzles and `length()`.

/** Notes which elements of a variable are reached. An array with no length grows to hold its constant indices. */
function noteIndex(c: Context, symbol: VariableSymbol, position: number | undefined): void {
  const { type } = symbol.node;
  if (position === undefined) {
    symbol.elements = ~0;
    if (!isUnsized(type)) return;
    if (symbol.name !== "gl_TexCoord") c.fail(`"${symbol.name}" has no length, so its index must be constant.`);
    return setLength(symbol, symbol.limit);
  }
  if (position >= symbol.limit) c.fail(`"${symbol.name}" has at most ${symbol.limit} elements.`);
  if (isUnsized(type)) checkType(arrayType((type as ArrayType).element, position + 1), c.here);
  symbol.elements |= 1 << position;
  symbol.reach = Math.max(symbol.reach, position + 1);
}

export function applyIndex(c: Context, operand: Expression, position: Expression): Expression {
  const { type } = operand;
  if (type.kind !== "array" && type.kind !== "vector" && type.kind !== "matrix") {
    c.fail(`${glslName(type)} cannot be indexed.`);
  }
  if (!isInteger(position.type) || position.type.size > 1) {
    c.fail(`An index must be an integer, not ${glslName(position.type)}.`);
  }
  const known = position.value as number | undefined;
  if (known !== undefined && (known < 0 || known >= (partCount(type) || Infinity))) {
    c.fail(`The index ${known} is outside ${glslName(type)}.`);
  }
  if (c.root?.node === operand && operand.kind === "variable") noteIndex(c, c.root, known);

  const split = splitOf(operand);
  if (split) {
    if (known === undefined && c.dialect.es && c.dialect.version === 300) {
      c.fail("In GLSL ES 3.00, an index into samplers must be constant.");
    }
    return splitElement(c, type as ArrayType, split, position);
  }
  // An array of blocks is a list of separate variables.
  if (c.root?.node === operand && operand.kind === "construct") {
    if (known !== undefined) return operand.args[known];
    c.need("glsl400", "An index into blocks that is not constant");
  }
  if (operand.kind === "swizzle" && known === undefined) {
    const lanes = constant(plainType("i32", operand.lanes.length), operand.lanes);
    return index(operand.operand, index(lanes, position));
  }
  return index(operand, position);
}

const memberPositions = new WeakMap<StructType, Map<string, number>>();

function applyMember(c: Context, operand: Expression, type: StructType, name: string): Expression {
  let positions = memberPositions.get(type);
  if (!positions) memberPositions.set(type, (positions = new Map(type.members.map(({ name }, i) => [name, i]))));
  const position = positions.get(name);
  if (position === undefined) c.fail(`${type.name} has no member "${name}".${didYouMean(name, positions.keys(), 2)}`);
  const split = splitOf(operand);
  return split ? splitMember(c, type, split, position) : member(operand, position);
}

export function applyField(c: Context, operand: Expression, name: string): Expression {
  const { type } = operand;
  if (type.kind === "struct" && !opaqueTypes.has(type)) return applyMember(c, operand, type, name);
  const size = type.kind === "vector" || (type.kind === "scalar" && c.has("glsl420")) ? type.size : 0;
  const lanes = lanesOf(name);
  if (!lanes || !areBelow(lanes, size)) c.fail(`${glslName(type)} has no "${name}".`);
  if (hasLaneTwice(lanes)) c.root = undefined;
  return swizzle(operand, lanes);
}

export function applyLength(c: Context, operand: Expression): Expression {
  const { type } = operand;
  if (type.kind !== "array" && type.kind !== "vector" && type.kind !== "matrix") {
    c.fail(`${glslName(type)} has no length().`);
  }
  c.need(type.kind === "array" ? "glsl120" : "glsl420", `length() of ${glslName(type)}`);
  if (isUnsized(type)) {
    if (c.root?.storage !== "buffer") c.fail("This array has no length yet.");
    return convert(builtin("arrayLength", [operand]), "i32");
  }
  c.out.drop(operand);
  return constant(i32, partCount(type));
}
