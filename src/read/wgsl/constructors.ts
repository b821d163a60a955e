import { mapped } from "../../base/lists.ts";
import { construct, convert, zero } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import {
  isPlain,
  partCount,
  partType,
  plainType,
  typeName,
  withScalar,
  type MatrixType,
  type PlainType,
  type Scalar,
  type Type,
} from "../../ir/types.ts";
import { isExchangeResult } from "./builtins.ts";
import { checkArgumentCount, valuesOf, type CallSite } from "./calls.ts";
import { commonScalar, leafScalar, toScalar, toType } from "./conversion.ts";
import { checkConstant } from "./operators.ts";
import { Unsupported, type Parser } from "./parser.ts";
import { forbidTraits, UNCOPYABLE } from "./traits.ts";
import { checkedArray } from "./types.ts";

const sharedScalar = (args: readonly Expression[]): Scalar | undefined =>
  args.reduce<Scalar | undefined>((scalar, { type }) => commonScalar(scalar, leafScalar(type)), undefined);

function refuse(p: Parser, type: Type, args: readonly Expression[], at: number): never {
  return p.fail(at, `${typeName(type)} cannot be made from (${args.map((arg) => typeName(arg.type)).join(", ")}).`);
}

/** Whether `from` differs from `to` in its scalar at most. */
const hasShape = (from: Type, to: PlainType | MatrixType): boolean =>
  (isPlain(from) || from.kind === "matrix") && withScalar(from, to.scalar) === to;

function constructNumeric(p: Parser, type: PlainType | MatrixType, site: CallSite): Expression {
  const given = valuesOf(p, site);
  const args = mapped(given, (arg, i) => toScalar(p, arg, type.scalar, site.starts[i]));
  if (args.length === 1 && hasShape(args[0].type, type))
    return checkConstant(p, convert(args[0], type.scalar), site.at);
  if (type.kind === "matrix") {
    const column = partType(type);
    if (args.length === type.columns && args.every((arg) => arg.type === column)) return construct(type, args);
    if (args.length === type.columns * type.rows && args.every((arg) => arg.type === plainType(type.scalar))) {
      const columnAt = (i: number): Expression => construct(column, args.slice(i * type.rows, (i + 1) * type.rows));
      return construct(
        type,
        Array.from({ length: type.columns }, (_, i) => columnAt(i)),
      );
    }
  } else {
    let lanes = 0;
    for (const arg of args) lanes += isPlain(arg.type) && arg.type.scalar === type.scalar ? arg.type.size : Infinity;
    if (lanes === type.size || lanes === 1) return construct(type, args);
  }
  return refuse(p, type, given, site.at);
}

export function constructValue(p: Parser, type: Type, site: CallSite): Expression {
  const isEmpty = site.operands.length === 0;
  if (!isEmpty && (isPlain(type) || type.kind === "matrix")) return constructNumeric(p, type, site);
  forbidTraits(p, type, UNCOPYABLE, "A value", site.at);
  if (isEmpty) return zero(type);
  checkArgumentCount(p, site, partCount(type));
  return construct(
    type,
    valuesOf(p, site).map((arg, i) => toType(p, arg, partType(type, i), site.starts[i])),
  );
}

/** `vec3(...)` or `mat2x2(...)`. `shape` has the most abstract scalar that it can. */
export function constructInferred(p: Parser, shape: PlainType | MatrixType, site: CallSite): Expression {
  const args = valuesOf(p, site);
  const shared = sharedScalar(args);
  if (shape.kind === "matrix" && !shared) refuse(p, shape, args, site.at);
  const scalar = shared === "bool" && shape.kind === "vector" ? shared : commonScalar(shape.scalar, shared)!;
  return constructValue(p, withScalar(shape, scalar), site);
}

/** `array(...)`. */
export function constructArray(p: Parser, site: CallSite): Expression {
  const args = valuesOf(p, site);
  if (args.length === 0) p.fail(site.at, '"array" needs its element type, or at least one element.');
  const element = toScalar(p, args[0], sharedScalar(args), site.starts[0]).type;
  if (isExchangeResult(p, element)) throw new Unsupported(site.at, "An array cannot hold the result of an exchange.");
  return constructValue(p, checkedArray(p, element, args.length, site.at), site);
}
