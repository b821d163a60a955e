import type { BuiltinName } from "../../ir/builtins.ts";
import { binary, builtin, construct, reference, scalarOf, splat } from "../../ir/expressions.ts";
import type { BuiltinCall, Expression, MemberAccess } from "../../ir/nodes.ts";
import { u32, type PlainType } from "../../ir/types.ts";
import { discarded } from "../../legalize/discard.ts";
import { unsigned } from "../../legalize/places.ts";
import type { Id } from "./assembly.ts";
import type { Body } from "./body.ts";
import { hold, valueOf, valuesOf } from "./expressions.ts";
import { addressOf, pointerOf, unlessDiscarded } from "./memory.ts";
import { forScalar, type ByScalar } from "./operators.ts";
import * as spv from "./spec.ts";
import { constantId } from "./types.ts";

/** Every module imports GLSL.std.450 first, under this id. */
export const STANDARD_LIBRARY: Id = 1;

type Instructions = Partial<Record<BuiltinName, ByScalar>>;

/** Instructions with consecutive numbers. */
const from = (first: number, names: string): Instructions =>
  Object.fromEntries(names.split(" ").map((name, i) => [name, [first + i]]));

/** In GLSL.std.450. */
const extended: Instructions = {
  ...from(2, "round trunc"),
  ...from(8, "floor ceil fract radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh atan2"),
  ...from(26, "pow exp log exp2 log2 sqrt inverseSqrt determinant inverse"),
  ...from(48, "step smoothstep fma"),
  ...from(53, "ldexp pack4x8snorm pack4x8unorm pack2x16snorm pack2x16unorm pack2x16float"),
  ...from(60, "unpack2x16snorm unpack2x16unorm unpack2x16float unpack4x8snorm unpack4x8unorm"),
  ...from(66, "length distance cross normalize faceForward reflect refract firstTrailingBit"),
  abs: [4, 5],
  sign: [6, 7],
  min: [37, 39, 38],
  max: [40, 42, 41],
  clamp: [43, 45, 44],
  mix: [46],
  firstLeadingBit: [0, 74, 75],
};

/** In SPIR-V itself. */
const core: Instructions = {
  ...from(154, "any all isnan isinf"),
  ...from(204, "reverseBits countOneBits"),
  ...from(207, "dpdx dpdy fwidth dpdxFine dpdyFine fwidthFine dpdxCoarse dpdyCoarse fwidthCoarse"),
  ...from(227, "atomicLoad atomicStore atomicExchange atomicCompareExchangeWeak"),
  ...from(234, "atomicAdd atomicSub"),
  ...from(240, "atomicAnd atomicOr atomicXor"),
  transpose: [84],
  quantizeToF16: [116],
  mod: [141],
  dot: [148],
  select: [169],
  insertBits: [201],
  extractBits: [0, 202, 203],
  atomicMin: [0, 236, 237],
  atomicMax: [0, 238, 239],
};

export function writeBuiltin(body: Body, node: BuiltinCall): Id {
  const { name, type, args } = node;
  if (name === "arrayLength") {
    const { operand, member } = args[0] as MemberAccess;
    return body.compute(spv.OpArrayLength, type, [pointerOf(body, operand).base, member]);
  }
  const scalar = scalarOf(args[0]);
  const isIdentity = name === "abs" ? scalar === "u32" : (name === "all" || name === "any") && args[0].type === type;
  if (isIdentity) return valueOf(body, args[0]);
  const instruction = extended[name];
  if (instruction) {
    return body.compute(spv.OpExtInst, type, [
      STANDARD_LIBRARY,
      forScalar(instruction, scalar),
      ...valuesOf(body, args),
    ]);
  }
  const opcode = forScalar(core[name]!, scalar);
  if (name.startsWith("atomic")) return writeAtomic(body, opcode, node);
  if (name.endsWith("Fine") || name.endsWith("Coarse")) body.assembly.require(spv.CapabilityDerivativeControl);
  if (name === "select") {
    const [ifFalse, ifTrue, condition] = args;
    const ids = valuesOf(body, [ifFalse, ifTrue, splat(condition, (type as PlainType).size)]);
    return body.compute(opcode, type, ids.reverse());
  }
  const isField = name === "extractBits" || name === "insertBits";
  return body.compute(opcode, type, valuesOf(body, isField ? fieldInside(body, args) : args));
}

/** A bit field ends at the word's end, as in WGSL. Its offset and count are the last two arguments. */
function fieldInside(body: Body, args: readonly Expression[]): Expression[] {
  const held = args.map((arg) => hold(body, arg));
  const [offset, count] = held.splice(-2);
  const start = hold(body, builtin("min", [offset, unsigned(32)]));
  return [...held, start, builtin("min", [count, binary("-", unsigned(32), start)])];
}

function writeAtomic(body: Body, opcode: number, { name, type, args: [place, ...args] }: BuiltinCall): Id {
  const { assembly } = body;
  const relaxed = constantId(assembly, u32, spv.SemanticsRelaxed);
  const operands = [addressOf(body, pointerOf(body, place)), constantId(assembly, u32, spv.ScopeDevice), relaxed];
  const values = valuesOf(body, args);
  if (name === "atomicLoad") return body.compute(opcode, type, operands);
  if (name === "atomicStore") {
    unlessDiscarded(body, () => body.perform(opcode, [...operands, ...values]));
    return 0;
  }
  // A discarded invocation changes nothing. It is told that it found its first operand, so that no retry loop spins.
  const scalar = args[0].type;
  const rest = values.length > 1 ? [relaxed, values[1], values[0]] : values;
  const access = (): Id => body.compute(opcode, scalar, [...operands, ...rest]);
  const found =
    body.stage === "fragment"
      ? body.lazily(scalar, valueOf(body, reference(discarded)), true, values[0], access)
      : access();
  if (type === scalar) return found;
  const [old, expected] = [body.alias(scalar, found), body.alias(scalar, values[0])];
  return valueOf(body, construct(type, [old, binary("==", old, expected)]));
}
