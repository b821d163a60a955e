import { literal } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { isFloatScalar, plainType, type Scalar } from "../../ir/types.ts";
import { fits } from "./conversion.ts";
import type { Parser } from "./parser.ts";

const suffixes: Readonly<Record<string, Scalar | undefined>> = { i: "i32", u: "u32", f: "f32", h: "f16" };

/** The value of the digits after `0x`, with any point and binary exponent. NaN if they are malformed. */
function hexadecimalValue(text: string): number {
  const [mantissa, exponent = "0", ...extraExponents] = text.split("p");
  const [whole, fraction = "", ...extraPoints] = mantissa.split(".");
  const isDecimalInteger = exponent !== "" && [...exponent].every((character) => "+-0123456789".includes(character));
  if (extraExponents.length + extraPoints.length > 0 || !isDecimalInteger) return NaN;
  const digits = Number(`0x${whole}${fraction}`);
  return digits && digits * 2 ** (Number(exponent) - 4 * fraction.length);
}

/** NaN if the text is no number. Only a number with a point or an exponent may have leading zeros. */
function decimalValue(text: string, hasFloatForm: boolean): number {
  const isOtherBase = text[1] === "b" || text[1] === "o";
  return isOtherBase || (!hasFloatForm && text.length > 1 && text[0] === "0") ? NaN : Number(text);
}

function readNumber(p: Parser, at: number): Expression {
  const text = p.textAt(at);
  const lowered = text.toLowerCase();
  const isHexadecimal = lowered[1] === "x" && text[0] === "0";
  const hasExponent = lowered.includes(isHexadecimal ? "p" : "e");
  const hasFloatForm = hasExponent || text.includes(".");
  let suffix = suffixes[text.at(-1)!];
  if (suffix && isFloatScalar(suffix) && isHexadecimal && !hasExponent) suffix = undefined;
  const scalar = suffix ?? (hasFloatForm ? "abstract-float" : "abstract-int");
  const digits = suffix ? lowered.slice(0, -1) : lowered;
  const value = isHexadecimal ? hexadecimalValue(digits.slice(2)) : decimalValue(digits, hasFloatForm);
  if (Number.isNaN(value) || (hasFloatForm && !isFloatScalar(scalar))) p.fail(at, `"${text}" is not a number.`);
  if (!fits(value, scalar)) p.fail(at, `${text} does not fit in ${scalar}.`);
  if (scalar === "f16") p.requireExtension("f16", at);
  return literal(plainType(scalar), value);
}

export function parseNumber(p: Parser): Expression {
  const at = p.position++;
  return (p.words[at].literal ??= readNumber(p, at));
}
