import { binary, bitcast, builtin, construct, convert, literal, scalarOf, splat } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { isFloatScalar, isPlain, plainType, structType, u32, type PlainType, type Type } from "../../ir/types.ts";
import { refuseArguments, type BuiltinFunction } from "./builtins.ts";
import { checkArgumentCount, valuesOf } from "./calls.ts";
import { toScalar, toType } from "./conversion.ts";

// WGSL's built-in functions that the IR lacks, in terms of those that it has.

type Formula = (...operands: Expression[]) => Expression;

/** A number in the type of `like`. */
const number = (like: Expression, value: number): Expression => literal(like.type as PlainType, value);

const resultTypes = new Map<string, Type>();

/** The struct that `modf` or `frexp` gives. WGSL has no name for its type. */
function result(name: string, parts: Record<string, Expression>): Expression {
  const key = `${name} ${parts.fract.type.id}`;
  const members = Object.entries(parts).map(([name, { type }]) => ({ name, type }));
  if (!resultTypes.has(key)) resultTypes.set(key, structType(name, members));
  return construct(resultTypes.get(key)!, Object.values(parts));
}

function modf(x: Expression): Expression {
  const whole = builtin("trunc", [x]);
  return result("ModfResult", { fract: binary("-", x, whole), whole });
}

/** Takes the exponent from the bits of an `f32`, which holds every `f16` as a normal number. Subnormals count as 0. */
function frexp(x: Expression): Expression {
  const { size } = x.type as PlainType;
  const bits = bitcast(convert(x, "f32"), plainType("u32", size));
  const biased = convert(binary("&", binary(">>", bits, number(bits, 23)), number(bits, 0xff)), "i32");
  const scaled = binary("|", binary("&", bits, number(bits, 0x807fffff)), number(bits, 0x3f000000));
  const isZero = binary("==", biased, number(biased, 0));
  const fract = convert(bitcast(scaled, plainType("f32", size)), scalarOf(x));
  return result("FrexpResult", {
    fract: builtin("select", [fract, number(x, 0), isZero]),
    exp: builtin("select", [binary("-", biased, number(biased, 126)), biased, isZero]),
  });
}

const splitting =
  (formula: Formula): BuiltinFunction =>
  (p, site) => {
    checkArgumentCount(p, site, 1);
    const x = toScalar(p, valuesOf(p, site)[0], "f32", site.at);
    if (!isPlain(x.type) || !isFloatScalar(x.type.scalar)) refuseArguments(p, site);
    return p.helpers.expand(site.name, [x], formula);
  };

const fixed =
  (parameters: readonly Type[], formula: Formula): BuiltinFunction =>
  (p, site) => {
    checkArgumentCount(p, site, parameters.length);
    const args = valuesOf(p, site).map((arg, i) => toType(p, arg, parameters[i], site.starts[i]));
    // These formulas name each operand once, so they need no function of their own.
    return formula(...args);
  };

const vec4u = plainType("u32", 4);

const shifts = (...counts: number[]): Expression =>
  construct(
    vec4u,
    counts.map((count) => literal(u32, count)),
  );

function packBytes(bytes: Expression): Expression {
  const lowBytes = binary("&", bitcast(bytes, vec4u), literal(vec4u, 0xff));
  return builtin("dot", [lowBytes, shifts(1, 1 << 8, 1 << 16, 1 << 24)]);
}

/** The four functions on packed bytes of one signedness, which `letter` is for in their names. */
function packedFunctions(letter: string, type: PlainType, low: number): [string, BuiltinFunction][] {
  const unpack = (word: Expression): Expression =>
    binary(">>", bitcast(binary("<<", splat(word, 4), shifts(24, 16, 8, 0)), type), literal(vec4u, 24));
  const clamp = (bytes: Expression): Expression =>
    builtin("clamp", [bytes, literal(type, low), literal(type, low + 255)]);
  return [
    [`pack4x${letter}8`, fixed([type], packBytes)],
    [`pack4x${letter}8Clamp`, fixed([type], (bytes) => packBytes(clamp(bytes)))],
    [`unpack4x${letter}8`, fixed([u32], unpack)],
    [`dot4${letter}8Packed`, fixed([u32, u32], (a, b) => builtin("dot", [unpack(a), unpack(b)]))],
  ];
}

export const spelledOut: readonly [string, BuiltinFunction][] = [
  ["modf", splitting(modf)],
  ["frexp", splitting(frexp)],
  ...packedFunctions("I", plainType("i32", 4), -128),
  ...packedFunctions("U", vec4u, 0),
];
