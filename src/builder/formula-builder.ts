// The passes' arithmetic, with what the library's own shaders need besides: matrices, arrays and textures.
import { call, convert, index, literal, reference, texture, unary } from "../ir/expressions.ts";
import type { Expression, FunctionDeclaration, TextureCall, TextureOperands } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { f32, i32, type PlainType, type TextureType, type Type } from "../ir/types.ts";
import type { Operand, Value } from "./pass.ts";
import { StatementList } from "./statement-list.ts";
import { ValueBuilder, toNode, toValue } from "./values.ts";

/** A texture, with its sampler if it is ever sampled. */
export interface Image {
  readonly texture: Value;
  readonly sampler?: Value;
}

/** What a lookup may give besides its coordinates. A vertex stage must give a level. */
export type Lookup = Partial<Record<"compare" | "bias" | "level" | "gradientX" | "gradientY", Operand>>;

const nodeOf = (operand: Operand, type: PlainType): Expression =>
  typeof operand === "number" ? literal(type, operand) : toNode(operand);

/** Makes values that need no stage. A value may also be a matrix, which `multiply` takes, or an array. */
export class FormulaBuilder extends ValueBuilder {
  /** Leaves out the terms that are absent. */
  sum(first: Operand, ...rest: (Operand | undefined)[]): Value {
    return rest.reduce<Value>((all, term) => (term === undefined ? all : this.add(all, term)), this.value(first));
  }

  /** Leaves out the factors that are absent. */
  product(first: Operand, ...rest: (Operand | undefined)[]): Value {
    return rest.reduce<Value>((all, one) => (one === undefined ? all : this.multiply(all, one)), this.value(first));
  }

  /** A number as an `f32`. */
  value(operand: Operand): Value {
    return toValue(nodeOf(operand, f32));
  }

  negate(a: Value): Value {
    return toValue(unary("-", toNode(a)));
  }

  dot(a: Value, b: Value): Value {
    return this.math("dot", a, b);
  }

  /** Clamps to the range from 0 to 1. */
  saturate(a: Value): Value {
    return this.math("clamp", a, 0, 1);
  }

  /** An element of an array, a column of a matrix or a component of a vector. */
  element(of: Value, position: Operand): Value {
    return toValue(index(toNode(of), nodeOf(position, i32)));
  }

  call(callee: FunctionDeclaration, ...args: Value[]): Value {
    return toValue(call(callee, args.map(toNode)));
  }

  /** A depth texture gives one number, and any other four. */
  sample(image: Image, coordinates: Value, lookup: Lookup = {}): Value {
    const operands: Partial<Record<keyof Lookup, Expression>> = {};
    for (const [role, operand] of Object.entries(lookup)) {
      if (operand !== undefined) operands[role as keyof Lookup] = nodeOf(operand, f32);
    }
    return this.#ask("sample", image, {
      ...operands,
      sampler: toNode(image.sampler!),
      coordinates: toNode(coordinates),
    });
  }

  /** The texel at whole coordinates. `which` is the sample of a multisampled texture, and the level of any other. */
  load(image: Image, coordinates: Value, which: Operand = 0): Value {
    const role = (toNode(image.texture).type as TextureType).multisampled ? "sample" : "level";
    return this.#ask("load", image, { coordinates: convert(toNode(coordinates), "i32"), [role]: nodeOf(which, i32) });
  }

  /** In texels, as floats. */
  size(image: Image, level: Operand = 0): Value {
    const { multisampled } = toNode(image.texture).type as TextureType;
    return this.convert(this.#ask("size", image, multisampled ? {} : { level: nodeOf(level, i32) }), "f32");
  }

  #ask(operation: TextureCall["operation"], image: Image, operands: Partial<TextureOperands>): Value {
    return toValue(texture(operation, { ...operands, texture: toNode(image.texture) }));
  }
}

/** A function that returns what `formula` makes of its parameters, and computes each value once. */
export function buildFunction<Name extends string>(
  name: string,
  types: Partial<Record<Name, Type>>,
  formula: (parameters: Record<Name, Value>) => Value,
): FunctionDeclaration {
  const parameters = Object.entries<Type | undefined>(types).flatMap(([key, type]) =>
    type ? [variable(key, type, "parameter")] : [],
  );
  const values = Object.fromEntries(parameters.map((one) => [one.name, toValue(reference(one))]));
  const result = toNode(formula(values as Record<Name, Value>));
  const body = new StatementList();
  body.return(result);
  return { name, parameters, result: result.type, body: body.finish() };
}
