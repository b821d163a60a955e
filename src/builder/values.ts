// The arithmetic that passes and generated stages are written with.
import { failField } from "../base/error.ts";
import { mapped } from "../base/lists.ts";
import { builtins, takesArguments, type BuiltinName } from "../ir/builtins.ts";
import * as make from "../ir/expressions.ts";
import type { BinaryOperator, Expression } from "../ir/nodes.ts";
import { binaryType, unaryType } from "../ir/operators.ts";
import { bool, isPlain, plainType, typeName, type PlainType, type Scalar, type Type } from "../ir/types.ts";
import type { ScalarName } from "../reflect/reflection.ts";
import type { Arithmetic, Operand, Value, ValueType } from "./pass.ts";

// A pass's values are IR expressions, which its types keep it from looking into.
export const toValue = (node: Expression): Value => node as Value;
export const toNode = (value: Value): Expression => value as Expression;
export const toType = (type: ValueType): PlainType => plainType(type.scalar, type.size);

const valueType = (scalar: ScalarName, size = 1): ValueType & PlainType =>
  plainType(scalar, size) as ValueType & PlainType;

/** Types that both the builder and the IR take. */
export const [f32, u32, vec2f, vec4f] = [valueType("f32"), valueType("u32"), valueType("f32", 2), valueType("f32", 4)];

const comparisons: Record<string, BinaryOperator> = {
  less: "<",
  equal: "==",
  "less-equal": "<=",
  greater: ">",
  "not-equal": "!=",
  "greater-equal": ">=",
};

const laneLists = new Map<string, readonly number[]>();

function lanesOf(letters: string): readonly number[] {
  let lanes = laneLists.get(letters);
  if (!lanes) laneLists.set(letters, (lanes = [...letters].map((letter) => "xyzwrgba".indexOf(letter) % 4)));
  return lanes;
}

function scalarAmong(operands: readonly Operand[]): Scalar {
  for (const operand of operands) if (typeof operand !== "number") return operand.type.scalar;
  return "f32";
}

const sizeOf = (operand: Operand): number => (typeof operand === "number" ? 1 : operand.type.size);

/** Passes use 0, 1 and 2 again and again, so those are made once for each type. */
const smallLiterals = new Map<PlainType, Expression[]>();

function literalOf(type: PlainType, value: number): Expression {
  if (!Object.is(value, value & 3)) return make.literal(type, value);
  let known = smallLiterals.get(type);
  if (!known) smallLiterals.set(type, (known = []));
  return (known[value] ??= make.literal(type, value));
}

const nodeOf = (operand: Operand, scalar: Scalar, size = 1): Expression =>
  typeof operand === "number" ? literalOf(plainType(scalar, size), operand) : make.splat(toNode(operand), size);

function sizeAmong(operands: readonly Operand[]): number {
  let size = 1;
  for (const operand of operands) size = Math.max(size, sizeOf(operand));
  return size;
}

/** The letters of a built-in's signature that stand for a scalar type of their own, and those that never widen. */
const fixedScalars: Partial<Record<string, Scalar>> = { u: "u32", I: "i32" };
const scalarLetters = "uS";

/** The builder's arithmetic. Unlike the IR's own constructors it checks its operands, since users write passes. */
export class ValueBuilder implements Arithmetic {
  /** The key in the state of the pass that is running, for diagnostics. */
  passName = "";

  protected refuse(message: string): never {
    return failField("state", this.passName, message);
  }

  protected expect(holds: unknown, what: string, ...operands: { readonly type: Type }[]): void {
    if (holds) return;
    this.refuse(
      `The pass gives ${what} operands that it does not take: ${operands.map(({ type }) => typeName(type)).join(", ")}.`,
    );
  }

  #binary(operator: BinaryOperator, left: Expression, right: Expression): Value {
    if (!binaryType(operator, left.type, right.type)) this.expect(false, `"${operator}"`, left, right);
    return toValue(make.binary(operator, left, right));
  }

  #arithmetic(operator: BinaryOperator, a: Operand, b: Operand): Value {
    const scalar = typeof a !== "number" ? a.type.scalar : typeof b !== "number" ? b.type.scalar : "f32";
    return this.#binary(operator, nodeOf(a, scalar), nodeOf(b, scalar));
  }

  #byComponent(operator: BinaryOperator, a: Operand, b: Operand): Value {
    const scalar = scalarAmong([a, b]);
    const size = Math.max(sizeOf(a), sizeOf(b));
    return this.#binary(operator, nodeOf(a, scalar, size), nodeOf(b, scalar, size));
  }

  #shift(operator: BinaryOperator, a: Operand, count: Operand): Value {
    const size = Math.max(sizeOf(a), sizeOf(count));
    return this.#binary(operator, nodeOf(a, "u32", size), make.convert(nodeOf(count, "u32", size), "u32"));
  }

  constant(type: ValueType, value: number | readonly number[]): Value {
    if (typeof value === "number") return toValue(make.literal(toType(type), value));
    if (value.length !== type.size) this.refuse(`A ${typeName(toType(type))} cannot hold ${value.length} numbers.`);
    return toValue(
      make.construct(
        toType(type),
        value.map((component) => nodeOf(component, type.scalar)),
      ),
    );
  }

  add(a: Operand, b: Operand): Value {
    return this.#arithmetic("+", a, b);
  }

  subtract(a: Operand, b: Operand): Value {
    return this.#arithmetic("-", a, b);
  }

  multiply(a: Operand, b: Operand): Value {
    return this.#arithmetic("*", a, b);
  }

  divide(a: Operand, b: Operand): Value {
    return this.#arithmetic("/", a, b);
  }

  math(name: BuiltinName, ...args: Operand[]): Value {
    const signature = builtins.get(name) ?? this.refuse(`There is no built-in function "${name}".`);
    const scalar = scalarAmong(args);
    const size = sizeAmong(args);
    const nodes = mapped(args, (arg, i) => {
      const letter = signature.parameters[i];
      return letter === "T"
        ? nodeOf(arg, scalar, size)
        : nodeOf(arg, fixedScalars[letter] ?? scalar, scalarLetters.includes(letter) ? 1 : size);
    });
    if (!takesArguments(signature, nodes)) this.expect(false, name, ...nodes);
    return toValue(make.builtin(name, nodes));
  }

  compare(how: GPUCompareFunction, a: Operand, b: Operand): Value {
    if (how !== "always" && how !== "never") {
      return this.#byComponent(comparisons[how] ?? this.refuse(`There is no comparison "${how}".`), a, b);
    }
    return toValue(make.literal(plainType("bool", Math.max(sizeOf(a), sizeOf(b))), Number(how === "always")));
  }

  and(a: Operand, b: Operand): Value {
    return this.#byComponent("&", a, b);
  }

  or(a: Operand, b: Operand): Value {
    return this.#byComponent("|", a, b);
  }

  xor(a: Operand, b: Operand): Value {
    return this.#byComponent(scalarAmong([a, b]) === "bool" ? "!=" : "^", a, b);
  }

  not(a: Value): Value {
    const operator = a.type.scalar === "bool" ? "!" : "~";
    this.expect(unaryType(operator, toNode(a).type), "not", toNode(a));
    return toValue(make.unary(operator, toNode(a)));
  }

  shiftLeft(a: Operand, count: Operand): Value {
    return this.#shift("<<", a, count);
  }

  shiftRight(a: Operand, count: Operand): Value {
    return this.#shift(">>", a, count);
  }

  select(condition: Value, ifTrue: Operand, ifFalse: Operand): Value {
    const test = toNode(condition);
    const scalar = scalarAmong([ifTrue, ifFalse]);
    const size = Math.max(sizeOf(ifTrue), sizeOf(ifFalse), sizeOf(condition));
    const yes = nodeOf(ifTrue, scalar, size);
    const no = nodeOf(ifFalse, scalar, size);
    const fits = test.type === bool || test.type === plainType("bool", size);
    if (!fits || yes.type !== no.type || sizeOf(toValue(yes)) !== size) this.expect(false, "select", test, yes, no);
    if (typeof test.value === "number") return toValue(test.value ? yes : no);
    return toValue(make.builtin("select", [no, yes, test]));
  }

  swizzle(a: Value, letters: string): Value {
    const lanes = lanesOf(letters);
    const fits = lanes.length > 0 && lanes.length <= 4 && lanes.every((lane) => lane >= 0 && lane < a.type.size);
    if (!fits) this.expect(false, `the swizzle "${letters}"`, toNode(a));
    return toValue(make.swizzle(toNode(a), lanes));
  }

  vector(...parts: Operand[]): Value {
    const scalar = scalarAmong(parts);
    const nodes = mapped(parts, (part) => nodeOf(part, scalar));
    const type = plainType(
      scalar,
      parts.reduce<number>((size, part) => size + sizeOf(part), 0),
    );
    this.expect(type && nodes.every((node) => isPlain(node.type) && node.type.scalar === scalar), "vector", ...nodes);
    return toValue(make.construct(type, nodes));
  }

  convert(a: Value, scalar: ScalarName): Value {
    return toValue(make.convert(toNode(a), scalar));
  }

  bitcast(a: Value, scalar: ScalarName): Value {
    this.expect(![scalar, a.type.scalar].some((name) => name === "bool" || name === "f16"), "bitcast", toNode(a));
    return toValue(make.bitcast(toNode(a), plainType(scalar, a.type.size)));
  }
}
