import type { Span } from "../base/source.ts";
import { binary, builtin, convert, index, reference, scalarOf, splat, texture } from "../ir/expressions.ts";
import { Helpers, isSimple } from "../ir/helpers.ts";
import type { TargetLanguage } from "../ir/module.ts";
import type {
  Assign,
  BinaryOperator,
  Block,
  Expression,
  Statement,
  TextureCall,
  TextureOperands,
} from "../ir/nodes.ts";
import type { Rule } from "../ir/rewrite.ts";
import { assign, declare, variable } from "../ir/statements.ts";
import { isFloatScalar, isIntegerScalar, partCount, type PlainType, type TextureType } from "../ir/types.ts";
import { scalarsOf } from "../ir/values.ts";
import { hasEffects } from "../ir/walk.ts";
import { mapIndices, unsigned } from "./places.ts";
import { like } from "./spellings.ts";

// WGSL defines results that GLSL and SPIR-V leave open. These guards give WGSL's.

const INT_MIN = -(2 ** 31);

/** The floats nearest to each end of an integer type's range. */
const convertible = { i32: [INT_MIN, 2147483520], u32: [0, 4294967040] };

const isEvery = ({ value }: Expression, test: (x: number) => boolean): boolean =>
  value !== undefined && scalarsOf(value).every(test);

/** Whether constants show that an integer is from 0 to `count` - 1. */
function isBelow(node: Expression, count: number): boolean {
  if (node.kind === "binary" && node.value === undefined) {
    if (node.operator === "&") return isBelow(node.right, count);
    return node.operator === "%" && scalarOf(node) === "u32" && isEvery(node.right, (x) => x > 0 && x <= count);
  }
  return isEvery(node, (x) => x >= 0 && x < count);
}

/** A negative position counts as a large one. */
const below = (position: Expression, count: Expression): Expression =>
  builtin("min", [convert(position, "u32"), binary("-", count, like(count, 1))]);

/** A position that is inside the vector, matrix or array. */
export function clampIndex(operand: Expression, position: Expression): Expression {
  const count = partCount(operand.type);
  if (isBelow(position, count || 1)) return position;
  if (count === 0) return below(position, builtin("arrayLength", [operand]));
  return builtin("min", [convert(position, "u32"), unsigned(count - 1)]);
}

/** Where the quotient is not defined, WGSL divides by 1. */
function safeDivisor(a: Expression, b: Expression): Expression {
  let isBad = binary("==", b, like(b, 0));
  if (scalarOf(a) === "i32") {
    isBad = binary("|", isBad, binary("&", binary("==", a, like(a, INT_MIN)), binary("==", b, like(b, -1))));
  }
  return builtin("select", [b, like(b, 1), isBad]);
}

export function definedArithmetic(target: TargetLanguage): Rule {
  const helpers = new Helpers();

  function divide(operator: "/" | "%", left: Expression, right: Expression): Expression | undefined {
    const isSafe = isEvery(right, (x) => x !== 0 && x !== -1);
    // Neither target defines the remainder of a negative number.
    const isSignedRemainder = operator === "%" && scalarOf(left) === "i32";
    if (isSafe && !isSignedRemainder) return undefined;
    const size = Math.max((left.type as PlainType).size, (right.type as PlainType).size);
    const operands = [splat(left, size), splat(right, size)];
    const remainder = (a: Expression, b: Expression, divisor = b): Expression =>
      binary("-", a, binary("*", binary("/", a, divisor), divisor));
    if (isSafe) return helpers.expand("remainder", operands, remainder);
    return helpers.call(operator === "/" ? "safe_divide" : "safe_remainder", operands, (a, b) =>
      isSignedRemainder ? remainder(a, b, safeDivisor(a, b)) : binary(operator, a, safeDivisor(a, b)),
    );
  }

  function operate(operator: BinaryOperator, left: Expression, right: Expression): Expression | undefined {
    if (operator === "<<" || operator === ">>") {
      return isBelow(right, 32) ? undefined : binary(operator, left, binary("&", right, like(right, 31)));
    }
    const isDivision = operator === "/" || operator === "%";
    return isDivision && isIntegerScalar(scalarOf(left)) ? divide(operator, left, right) : undefined;
  }

  /** GLSL ES cannot count levels, and WebGL makes a load from a missing one safe. */
  function loadInside({ texture: image, coordinates, layer, level, sample }: TextureOperands, at?: Span): Expression {
    const query = (operation: TextureCall["operation"], level?: Expression): Expression =>
      texture(operation, { texture: image, level }, at);
    if (level && target === "spirv" && !isBelow(level, 1)) level = below(level, query("levels"));
    coordinates = below(coordinates!, query("size", level));
    layer &&= below(layer, query("layers"));
    sample &&= below(sample, query("samples"));
    return texture("load", { texture: image, coordinates, layer, level, sample }, at);
  }

  function load({ operands, at }: TextureCall): Expression | undefined {
    const { texture: image, coordinates, layer, level } = operands;
    if (!coordinates || (image.type as TextureType).storage) return undefined;
    if (!level || isSimple(level)) return loadInside(operands, at);
    // The level is needed twice, and only SPIR-V can still pass a texture to a function.
    if (target !== "spirv") return undefined;
    const args = layer ? [image, coordinates, layer, level] : [image, coordinates, level];
    return helpers.call("safe_load", args, (texture, coordinates, ...rest) =>
      loadInside({ texture, coordinates, level: rest.pop(), layer: rest.pop() }),
    );
  }

  /** WGSL's edges may fall. */
  function smoothstep(args: readonly Expression[]): Expression | undefined {
    if (isEvery(binary("<", args[0], args[1]), Boolean)) return undefined;
    const ramp = helpers.expand("ramp", args, (from, to, x) =>
      builtin("clamp", [binary("/", binary("-", x, from), binary("-", to, from)), like(x, 0), like(x, 1)]),
    );
    return helpers.call("smooth_curve", [ramp], (t) =>
      binary("*", binary("*", t, t), binary("-", like(t, 3), binary("*", like(t, 2), t))),
    );
  }

  function compound({ target, operator, value }: Assign): Block | undefined {
    if (!operator || !operate(operator, target, value)) return undefined;
    const statements: Statement[] = [];
    const place = mapIndices(target, (position) => {
      if (!hasEffects(position)) return position;
      const held = variable("i", position.type, "let");
      statements.push(declare(held, position));
      return reference(held);
    });
    return [...statements, assign(place, operate(operator, place, value)!)];
  }

  function expression(node: Expression): Expression | undefined {
    if (node.value !== undefined) return undefined;
    switch (node.kind) {
      case "binary":
        return operate(node.operator, node.left, node.right);
      case "index": {
        const position = clampIndex(node.operand, node.index);
        return position === node.index ? undefined : index(node.operand, position);
      }
      case "convert": {
        const scalar = scalarOf(node);
        if (!isFloatScalar(scalarOf(node.operand)) || (scalar !== "i32" && scalar !== "u32")) return undefined;
        const x = convert(node.operand, "f32");
        return convert(builtin("clamp", [x, ...convertible[scalar].map((bound) => like(x, bound))]), scalar);
      }
      case "builtin": {
        if (node.name === "smoothstep") return smoothstep(node.args);
        if (node.name !== "clamp" || !isIntegerScalar(scalarOf(node))) return undefined;
        const [x, low, high] = node.args;
        const isOrdered = isEvery(binary("<=", low, high), Boolean);
        return isOrdered ? undefined : builtin("min", [builtin("max", [x, low]), high]);
      }
      case "texture":
        return node.operation === "load" ? load(node) : undefined;
      default:
        return undefined;
    }
  }

  return { expression, statement: (node) => (node.kind === "assign" ? compound(node) : undefined) };
}
