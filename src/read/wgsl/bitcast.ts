import { bitcast, constant, scalarOf } from "../../ir/expressions.ts";
import type { Expression, Value } from "../../ir/nodes.ts";
import { isPlain, typeName, type PlainType, type Scalar } from "../../ir/types.ts";
import { bitsToFloat, bitsToHalf, fitScalar, floatToBits, halfToBits, scalarsOf } from "../../ir/values.ts";
import { checkArgumentCount, parseArguments, valuesOf } from "./calls.ts";
import { fits, leafScalar, toConcrete, toScalar } from "./conversion.ts";
import { TEMPLATE_END, TEMPLATE_START } from "./words.ts";
import { checkConstant } from "./operators.ts";
import type { Parser } from "./parser.ts";
import { parseType } from "./types.ts";

const bitWidth = ({ scalar, size }: PlainType): number =>
  scalar === "bool" ? NaN : size * (scalar === "f16" ? 16 : 32);

function toWords(value: Value, scalar: Scalar): number[] {
  const lanes = scalarsOf(value);
  if (scalar !== "f16") return scalar === "f32" ? lanes.map(floatToBits) : lanes;
  return lanes.flatMap((low, i) => (i % 2 === 0 ? halfToBits(low) | (halfToBits(lanes[i + 1]) << 16) : []));
}

function fromWords(words: readonly number[], { scalar, size }: PlainType): Value {
  const lanes =
    scalar === "f16"
      ? words.flatMap((word) => [word & 0xffff, word >>> 16].map(bitsToHalf))
      : words.map(scalar === "f32" ? bitsToFloat : fitScalar[scalar]);
  return size === 1 ? lanes[0] : lanes;
}

/** Folds constants itself: the IR leaves halves and NaNs alone, but in WGSL every such cast is constant. */
export function parseBitcast(p: Parser, at: number): Expression {
  p.expect(TEMPLATE_START);
  const type = parseType(p);
  p.accept(",");
  p.expect(TEMPLATE_END);
  const site = parseArguments(p, at);
  checkArgumentCount(p, site, 1);
  const [given] = valuesOf(p, site);
  // An abstract integer goes straight to u32, so that it may be above the largest i32.
  const isUnsigned = leafScalar(type) === "u32" && scalarOf(given) === "abstract-int";
  const operand = isUnsigned && fits(given.value!, "u32") ? toScalar(p, given, "u32", at) : toConcrete(p, given, at);
  if (!isPlain(type) || !isPlain(operand.type) || bitWidth(type) !== bitWidth(operand.type)) {
    p.fail(at, `${typeName(operand.type)} cannot be bitcast to ${typeName(type)}.`);
  }
  if (operand.value === undefined) return bitcast(operand, type);
  return checkConstant(p, constant(type, fromWords(toWords(operand.value, operand.type.scalar), type)), at);
}
