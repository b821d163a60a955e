// What each arithmetic instruction computes (ARB_vertex_program, section 2.14.5, and ARB_fragment_program, 3.11.5).
import type { BuiltinName } from "../../ir/builtins.ts";
import { binary, builtin, convert, literal, swizzle, zero } from "../../ir/expressions.ts";
import type { Stage } from "../../ir/module.ts";
import type { BinaryOperator, Expression } from "../../ir/nodes.ts";
import { f32, vec4f } from "../../ir/types.ts";
import { vector } from "./interface.ts";

/** Operands are cheap to repeat. A result is a scalar, which fills every component, or has four. */
type Formula = (...operands: Expression[]) => Expression;

/** An operand is "v" for a vector, "s" for a scalar, or "e" for a vector with an extended swizzle. */
export type Instruction = readonly [operands: string, Formula, only?: Stage];

const math =
  (name: BuiltinName): Formula =>
  (...args) =>
    builtin(name, args);
const operator =
  (symbol: BinaryOperator): Formula =>
  (a, b) =>
    binary(symbol, a, b);

const [add, multiply, divide] = (["+", "*", "/"] as const).map(operator);
const [abs, floor, exp2, log2, dot, max] = (["abs", "floor", "exp2", "log2", "dot", "max"] as const).map(math);
const [x, y, z, w] = [0, 1, 2, 3].map((lane) => (a: Expression) => swizzle(a, [lane]));
const xyz: Formula = (a) => swizzle(a, [0, 1, 2]);
const [ZERO, ONE] = [literal(f32, 0), literal(f32, 1)];
const choose: Formula = (condition, ifTrue, ifFalse) => builtin("select", [ifFalse, ifTrue, condition]);

/** Devices leave a base of 0 undefined. */
const power: Formula = (base, exponent) =>
  choose(binary("==", base, ZERO), convert(binary("==", exponent, ZERO), "f32"), builtin("pow", [base, exponent]));

function lightCoefficients(a: Expression): Expression {
  const exponent = builtin("clamp", [w(a), literal(f32, -128), literal(f32, 128)]);
  return vector(1, max(x(a), ZERO), choose(binary(">", x(a), ZERO), power(max(y(a), ZERO), exponent), ZERO), 1);
}

function logarithmParts(a: Expression): Expression {
  const exponent = floor(log2(abs(a)));
  return vector(exponent, divide(abs(a), exp2(exponent)), log2(abs(a)), 1);
}

export const instructions = new Map<string, Instruction>(
  Object.entries<Instruction>({
    ABS: ["v", abs],
    ADD: ["vv", add],
    CMP: ["vvv", (a, b, c) => choose(binary("<", a, zero(vec4f)), b, c), "fragment"],
    COS: ["s", math("cos"), "fragment"],
    DP3: ["vv", (a, b) => dot(xyz(a), xyz(b))],
    DP4: ["vv", dot],
    DPH: ["vv", (a, b) => add(dot(xyz(a), xyz(b)), w(b))],
    DST: ["vv", (a, b) => vector(1, multiply(y(a), y(b)), z(a), w(b))],
    EX2: ["s", exp2],
    EXP: ["s", (a) => vector(exp2(floor(a)), builtin("fract", [a]), exp2(a), 1), "vertex"],
    FLR: ["v", floor],
    FRC: ["v", math("fract")],
    LG2: ["s", log2],
    LIT: ["v", lightCoefficients],
    LOG: ["s", logarithmParts, "vertex"],
    LRP: ["vvv", (weight, a, b) => builtin("mix", [b, a, weight]), "fragment"],
    MAD: ["vvv", (a, b, c) => add(multiply(a, b), c)],
    MAX: ["vv", max],
    MIN: ["vv", math("min")],
    MOV: ["v", (a) => a],
    MUL: ["vv", multiply],
    POW: ["ss", power],
    RCP: ["s", (a) => divide(ONE, a)],
    RSQ: ["s", (a) => builtin("inverseSqrt", [abs(a)])],
    SCS: ["s", (a) => vector(builtin("cos", [a]), builtin("sin", [a])), "fragment"],
    SGE: ["vv", (a, b) => convert(binary(">=", a, b), "f32")],
    SIN: ["s", math("sin"), "fragment"],
    SLT: ["vv", (a, b) => convert(binary("<", a, b), "f32")],
    SUB: ["vv", operator("-")],
    SWZ: ["e", (a) => a],
    XPD: ["vv", (a, b) => vector(builtin("cross", [xyz(a), xyz(b)]))],
  }),
);
