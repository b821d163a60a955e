import { binary, builtin, construct, convert, part, scalarOf, splat, swizzle } from "../../ir/expressions.ts";
import type { Helpers } from "../../ir/helpers.ts";
import {
  Has,
  type Assign,
  type Binary,
  type BinaryOperator,
  type Block,
  type BuiltinCall,
  type Expression,
  type Statement,
} from "../../ir/nodes.ts";
import { assign } from "../../ir/statements.ts";
import { isFloatScalar, vec2f, type PlainType } from "../../ir/types.ts";
import { hasEffects } from "../../ir/walk.ts";
import { assemble } from "../half-bits.ts";
import { pinned } from "../places.ts";

const sizeOf = ({ type }: Expression): number => (type as PlainType).size;

/** Whether it may go in a branch of `?:` or `&&`, where effects would be lost and derivatives undefined. */
export const maySkip = (node: Expression): boolean => !(node.has & (Has.call | Has.texture | Has.derivative));

function lacksOperator(operator: BinaryOperator | undefined, left: Expression): boolean {
  if (operator === "%") return isFloatScalar(scalarOf(left));
  return (operator === "&" || operator === "|") && scalarOf(left) === "bool";
}

export function legalBinary(node: Binary, helpers: Helpers): Expression {
  const { operator, left, right } = node;
  if (!lacksOperator(operator, left)) return node;
  if (operator === "%") {
    return helpers.call("remainder", [left, right], (a, b) =>
      binary("-", a, binary("*", b, builtin("trunc", [binary("/", a, b)]))),
    );
  }
  if (node.type.kind === "scalar" && maySkip(right)) return binary(operator === "&" ? "&&" : "||", left, right);
  return convert(binary(operator, convert(left, "u32"), convert(right, "u32")), "bool");
}

export function legalAssignment({ target, operator, value }: Assign): Block | undefined {
  if (!lacksOperator(operator, target)) return undefined;
  const statements: Statement[] = [];
  const place = hasEffects(target) || hasEffects(value) ? pinned(target, statements) : target;
  return [...statements, assign(place, binary(operator!, place, value))];
}

/** What is left is a `select` of floats, which `mix` does, or one that `?:` can do. */
function legalSelect(node: BuiltinCall, helpers: Helpers): Expression {
  const { args } = node;
  const [ifFalse, ifTrue, condition] = args;
  if (condition.type.kind === "scalar" && args.every(maySkip)) return node;
  if (isFloatScalar(scalarOf(node))) {
    const lanes = splat(condition, sizeOf(node));
    return lanes === condition ? node : builtin("select", [ifFalse, ifTrue, lanes]);
  }
  return helpers.call("select", args, (...parameters) => {
    const lane = (i: number): Expression =>
      builtin(
        "select",
        parameters.map((operand) => part(operand, i)),
      );
    return sizeOf(condition) === 1
      ? builtin("select", parameters)
      : assemble(node.type as PlainType, sizeOf(node), lane);
  });
}

function quantize(x: Expression): Expression {
  const lane = (i: number): Expression =>
    part(builtin("unpack2x16float", [builtin("pack2x16float", [construct(vec2f, [swizzle(x, [i])])])]), 0);
  return assemble(x.type as PlainType, sizeOf(x), lane);
}

export function legalBuiltin(node: BuiltinCall, helpers: Helpers): Expression {
  const { name, args } = node;
  switch (name) {
    case "select":
      return legalSelect(node, helpers);
    case "all":
    case "any":
      return args[0].type.kind === "scalar" ? args[0] : node;
    case "abs":
      return scalarOf(node) === "u32" ? args[0] : node;
    case "fma":
      return binary("+", binary("*", args[0], args[1]), args[2]);
    case "quantizeToF16":
      return helpers.call(name, args, quantize);
    default:
      return node;
  }
}
