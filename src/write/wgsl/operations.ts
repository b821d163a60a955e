import { mapped } from "../../base/lists.ts";
import {
  binary,
  bitcast,
  builtin,
  constant,
  construct,
  literal,
  scalarOf,
  swizzle,
  convert,
  part,
  unary,
  zero,
} from "../../ir/expressions.ts";
import type { Helpers } from "../../ir/helpers.ts";
import type { Assign, Binary, BinaryOperator, Block, BuiltinCall, Expression, Statement } from "../../ir/nodes.ts";
import { assign } from "../../ir/statements.ts";
import {
  isFloatScalar,
  isIntegerScalar,
  matrixType,
  partCount,
  plainType,
  type PlainType,
  type Scalar,
} from "../../ir/types.ts";
import { partsOf, zipValues } from "../../ir/values.ts";
import { hasEffects } from "../../ir/walk.ts";
import { pinned } from "../places.ts";

// WGSL refuses some operations when it can see that an operand is out of range, though it defines them at run time.

/** Hides a constant from the compiler. */
export const atRunTime = (helpers: Helpers, node: Expression): Expression =>
  helpers.call("at_run_time", [node], (operand) => operand);

/** Whether the operands are constant, and `test` holds in some lane. */
function inSomeLane(operands: readonly Expression[], test: (...lanes: number[]) => boolean): boolean {
  if (operands.some(({ value }) => value === undefined)) return false;
  const values = mapped(operands, ({ value }) => value!);
  if (values.every((value) => typeof value === "number")) return test(...values);
  return partsOf(zipValues(values, (...lanes) => Number(test(...lanes)))).includes(1);
}

export function isRefusedOperand(operator: BinaryOperator | undefined, right: Expression): boolean {
  // naga also looks at the constant lanes of a vector that is put together in place.
  if (right.value === undefined)
    return right.kind === "construct" && right.args.some((lane) => isRefusedOperand(operator, lane));
  if (operator === "<<" || operator === ">>") return inSomeLane([right], (count) => count >= 32);
  const divides = operator === "/" || operator === "%";
  return divides && isIntegerScalar(scalarOf(right)) && inSomeLane([right], (divisor) => divisor === 0);
}

/** The first of the arguments that must not all be constant, how many they are, and the values that are refused. */
const refusals = new Map<string, [first: number, count: number, test: (...lanes: number[]) => boolean]>([
  ["clamp", [1, 2, (low, high) => low > high]],
  ["smoothstep", [0, 2, (low, high) => low === high]],
  // 16 is the limit for `f16`.
  ["ldexp", [1, 1, (exponent) => exponent > 16]],
  ["extractBits", [1, 2, (offset, count) => offset + count > 32]],
  ["insertBits", [2, 2, (offset, count) => offset + count > 32]],
]);

/** Compares the bits of a float, less its sign, with those of infinity: compilers may assume that floats are finite. */
function compareWithInfinity(operator: BinaryOperator, x: Expression): Expression {
  const type = plainType("u32", (x.type as PlainType).size);
  const magnitude = binary("&", bitcast(convert(x, "f32"), type), literal(type, 0x7fffffff));
  return binary(operator, magnitude, literal(type, 0x7f800000));
}

/** A NaN differs from everything, but Dawn's `!=` is false for one. A constant is left alone, to read as it was written. */
export function legalInequality(node: Binary): Expression {
  const { left, right } = node;
  const mayMeetNan = isFloatScalar(scalarOf(left)) && left.value === undefined && right.value === undefined;
  return mayMeetNan ? unary("!", binary("==", left, right)) : node;
}

/** The adjugate over the determinant. */
function inverse(matrix: Expression): Expression {
  const size = partCount(matrix.type);
  const all = [0, 1, 2, 3].slice(0, size);
  const scalar = scalarOf(matrix);
  const cofactor = (column: number, row: number): Expression => {
    const rest = all.toSpliced(column, 1).map((other) => swizzle(part(matrix, other), all.toSpliced(row, 1)));
    const minor =
      size === 2 ? rest[0] : builtin("determinant", [construct(matrixType(scalar, size - 1, size - 1), rest)]);
    return (column + row) % 2 === 0 ? minor : unary("-", minor);
  };
  const columns = all.map((column) =>
    construct(
      plainType(scalar, size),
      all.map((row) => cofactor(row, column)),
    ),
  );
  const scale = binary("/", literal(plainType(scalar), 1), builtin("determinant", [matrix]));
  return binary("*", construct(matrix.type, columns), scale);
}

const vectorOnly = new Set(["normalize", "faceForward", "reflect", "refract"]);

/** Applies a geometric function to scalars, as the first lanes of vectors. A ratio of refraction stays a scalar. */
function asVectors({ name, args, type, at }: BuiltinCall): Expression {
  const widened = (x: Expression): Expression => construct(plainType(scalarOf(x), 2), [x, zero(type)]);
  return part(
    builtin(
      name,
      args.map((arg, i) => (name === "refract" && i === 2 ? arg : widened(arg))),
      at,
    ),
    0,
  );
}

export function legalBuiltin(node: BuiltinCall, helpers: Helpers): Expression {
  const { name, args } = node;
  if (name === "isnan" || name === "isinf") return compareWithInfinity(name === "isnan" ? ">" : "==", args[0]);
  if (name === "inverse") return helpers.call(name, args, inverse);
  if (name === "mod") {
    return helpers.call("floor_mod", args, (x, y) =>
      binary("-", x, binary("*", y, builtin("floor", [binary("/", x, y)]))),
    );
  }
  if (node.type.kind === "scalar" && vectorOnly.has(name)) return asVectors(node);
  const refusal = args.length > 1 && refusals.get(name);
  if (!refusal) return node;
  const [first, count, test] = refusal;
  if (!inSomeLane(args.slice(first, first + count), test)) return node;
  return builtin(name, args.with(first, atRunTime(helpers, args[first])), node.at);
}

/** WGSL cannot assign to several lanes, so `v.yz = a` becomes `v = vec4f(v.x, a, v.w)`. */
function storeLanes(vector: Expression, lanes: readonly number[], { operator, value }: Assign): Block {
  const statements: Statement[] = [];
  const mayChangeTarget = hasEffects(value) || hasEffects(vector);
  if (mayChangeTarget) vector = pinned(vector, statements);
  if (operator) value = binary(operator, swizzle(vector, lanes), value);

  const all = [0, 1, 2, 3].slice(0, (vector.type as PlainType).size);
  const others = all.filter((lane) => !lanes.includes(lane));
  const isRun = lanes.every((lane, i) => lane === lanes[0] + i);
  // Lanes that stay are read after any effect of the value.
  const before = isRun && !mayChangeTarget ? others.splice(0, lanes[0]) : [];
  const kept = (some: number[]): Expression[] => (some.length > 0 ? [swizzle(vector, some)] : []);
  const joined = construct(vector.type, [...kept(before), value, ...kept(others)]);
  const order = [...before, ...lanes, ...others];
  const positions = all.map((lane) => order.indexOf(lane));
  return [...statements, assign(vector, swizzle(joined, positions))];
}

export function legalAssignment(node: Assign, helpers: Helpers): Block | undefined {
  const { target, operator, value } = node;
  if (target.kind === "swizzle" && target.lanes.length > 1) return storeLanes(target.operand, target.lanes, node);
  return isRefusedOperand(operator, value) ? [assign(target, atRunTime(helpers, value), operator)] : undefined;
}

/** A float that is not finite has no literal, and a constant expression may not make one. */
export const nonFinite = (helpers: Helpers, scalar: Scalar, bits: number): Expression =>
  convert(bitcast(atRunTime(helpers, constant(plainType("u32"), bits)), plainType("f32")), scalar);
