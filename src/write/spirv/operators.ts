import { binary, builtin, construct, convert, literal, part, scalarOf, splat, zero } from "../../ir/expressions.ts";
import type { Binary, BinaryOperator, Cast, Expression, Unary } from "../../ir/nodes.ts";
import { isFloatScalar, partCount, type PlainType, type Scalar, type Type } from "../../ir/types.ts";
import type { Id } from "./assembly.ts";
import type { Body } from "./body.ts";
import { hold, valueOf } from "./expressions.ts";
import * as spv from "./spec.ts";

/** Instruction numbers for floats, `i32`, `u32` and bools. The last one given serves the classes after it. */
export type ByScalar = readonly number[];

export function forScalar(choices: ByScalar, scalar: Scalar): number {
  const position = scalar === "bool" ? 3 : scalar === "u32" ? 2 : scalar === "i32" ? 1 : 0;
  return choices[Math.min(position, choices.length - 1)];
}

const binaryOpcodes: Record<Exclude<BinaryOperator, "&&" | "||">, ByScalar> = {
  "+": [129, 128], // FAdd, IAdd
  "-": [131, 130], // FSub, ISub
  "*": [133, 132], // FMul, IMul
  "/": [136, 135, 134], // FDiv, SDiv, UDiv
  "%": [140, 138, 137], // FRem, SRem, UMod
  "&": [0, 199, 199, 167], // BitwiseAnd, LogicalAnd
  "|": [0, 197, 197, 166], // BitwiseOr, LogicalOr
  "^": [198], // BitwiseXor
  "<<": [196], // ShiftLeftLogical
  ">>": [0, 195, 194], // ShiftRightArithmetic, ShiftRightLogical
  "==": [180, 170, 170, 164], // FOrdEqual, IEqual, LogicalEqual
  "!=": [183, 171, 171, 165], // FUnordNotEqual, INotEqual, LogicalNotEqual
  "<": [184, 177, 176], // FOrdLessThan, SLessThan, ULessThan, and so on
  "<=": [188, 179, 178],
  ">": [186, 173, 172],
  ">=": [190, 175, 174],
};

/** By the kinds of the operands, with a scalar last. */
const floatProducts: Partial<Record<Type["kind"], Partial<Record<Type["kind"], number>>>> = {
  vector: { scalar: spv.OpVectorTimesScalar, matrix: spv.OpVectorTimesMatrix },
  matrix: { scalar: spv.OpMatrixTimesScalar, vector: spv.OpMatrixTimesVector, matrix: spv.OpMatrixTimesMatrix },
};

/** SPIR-V has no sum or conversion of matrices. */
function byColumns(body: Body, type: Type, operands: Expression[], column: (...parts: Expression[]) => Expression): Id {
  const held = operands.map((operand) => hold(body, operand));
  const columns = Array.from({ length: partCount(type) }, (_, i) => column(...held.map((matrix) => part(matrix, i))));
  return valueOf(body, construct(type, columns));
}

export function writeUnary(body: Body, { type, operator, operand }: Unary): Id {
  const negate = isFloatScalar(scalarOf(operand)) ? spv.OpFNegate : spv.OpSNegate;
  const opcode = operator === "-" ? negate : operator === "!" ? spv.OpLogicalNot : spv.OpNot;
  return body.compute(opcode, type, [valueOf(body, operand)]);
}

export function writeBinary(body: Body, { type, operator, left, right }: Binary): Id {
  if (operator === "&&" || operator === "||") {
    const first = valueOf(body, left);
    return body.lazily(type, first, operator === "||", first, () => valueOf(body, right));
  }
  const scalar = scalarOf(left);
  if (operator === "*" && isFloatScalar(scalar)) {
    const isSwapped = left.type.kind === "scalar";
    const opcode = isSwapped ? floatProducts[right.type.kind]?.scalar : floatProducts[left.type.kind]![right.type.kind];
    if (opcode) {
      const ids = [valueOf(body, left), valueOf(body, right)];
      return body.compute(opcode, type, isSwapped ? ids.reverse() : ids);
    }
  }
  if (type.kind === "matrix") return byColumns(body, type, [left, right], (a, b) => binary(operator, a, b));
  const { size } = type as PlainType;
  const ids = [valueOf(body, splat(left, size)), valueOf(body, splat(right, size))];
  return body.compute(forScalar(binaryOpcodes[operator], scalar), type, ids);
}

const toFloat: ByScalar = [spv.OpFConvert, spv.OpConvertSToF, spv.OpConvertUToF];

export function writeConvert(body: Body, node: Cast): Id {
  const { type, operand } = node;
  const [from, to] = [scalarOf(operand), scalarOf(node)];
  if (type.kind === "matrix") return byColumns(body, type, [operand], (column) => convert(column, to));
  if (to === "bool") return valueOf(body, binary("!=", operand, zero(operand.type)));
  if (from === "bool") return valueOf(body, builtin("select", [zero(type), literal(type as PlainType, 1), operand]));
  const toInteger = [to === "i32" ? spv.OpConvertFToS : spv.OpConvertFToU, spv.OpBitcast];
  return body.compute(forScalar(isFloatScalar(to) ? toFloat : toInteger, from), type, [valueOf(body, operand)]);
}
