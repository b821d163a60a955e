// What the builders of the two entry points share: inputs, outputs, uniforms, and the pass that is running.
import { failField } from "../base/error.ts";
import { didYouMean } from "../base/nearest.ts";
import { callFormula } from "../builder/formulas.ts";
import type { FormulaArguments, Operand, Pass, Value, ValueType } from "../builder/pass.ts";
import { StatementList } from "../builder/statement-list.ts";
import { ValueBuilder, toNode, toType, toValue } from "../builder/values.ts";
import { construct, convert, index, literal, reference, texture } from "../ir/expressions.ts";
import type { EntryPoint } from "../ir/module.ts";
import type { BuiltinIo, Expression, Io, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { arrayType, i32, textureType, typeName, vec2f, type Type } from "../ir/types.ts";
import type { State } from "../state/state.ts";
import { checkedNumbers } from "./added-uniforms.ts";
import type { ActivePass, Draft } from "./draft.ts";

/** A pass's part of the state, or nothing if that switches the pass off. */
export function configOf(pass: Pass, state: State): unknown {
  const config = (state as unknown as Record<string, unknown>)[pass.name];
  return config == null || config === false ? pass.fallback : config;
}

/** A variant keeps this function. One made in a method would keep the whole builder alive too. */
const uniformSource =
  (pass: Pass, numbersOf: NonNullable<Pass["uniforms"]>[string]) =>
  (state: State): number | ArrayLike<number> =>
    numbersOf(
      configOf(pass, state) ?? failField("state", pass.name, "This variant needs it, and the state lacks it."),
      state,
    );

export class EntryBuilder<OutputName extends string> extends ValueBuilder {
  readonly statements = new StatementList();
  /** The names of the passes that made a difference. */
  readonly changedBy = new Set<string>();
  readonly draft: Draft;
  /** The values so far of the outputs that passes may see. */
  protected readonly values = new Map<OutputName, Expression>();
  protected readonly inputs: Variable[] = [];
  protected readonly outputs: Variable[] = [];
  protected callsFunctions = false;
  #pass: Pass | undefined;

  constructor(draft: Draft) {
    super();
    this.draft = draft;
  }

  protected enter({ pass }: ActivePass): void {
    this.#pass = pass;
    this.passName = pass.name;
  }

  /** Declares a built-in input on first use. */
  protected builtin(name: BuiltinIo, type: Type): Expression {
    let input = this.inputs.find(({ io }) => io!.builtin === name);
    if (!input)
      this.inputs.push((input = variable(name.replaceAll("-", "_"), type, "input", { io: { builtin: name } })));
    return reference(input);
  }

  protected declareOutput(name: string, type: Type, io: Io): Expression {
    const output = variable(name, type, "output", { io });
    this.outputs.push(output);
    return reference(output);
  }

  protected emit(name: string, io: Io, value: Expression): void {
    this.statements.assign(this.declareOutput(name, value.type, io), value);
  }

  /**
   * Only once both stages are built, since they share the added block. Built-in inputs that nothing reads are left out,
   * since some change how the stage runs.
   */
  entryPoint(): EntryPoint {
    const inputs = this.inputs.filter((input) => !input.io!.builtin || this.statements.reads.has(input));
    const isPlain = !this.callsFunctions && !this.draft.addedResources.uniforms.hasPaddedArray;
    return { inputs, outputs: this.outputs, body: this.statements.finish(), isPlain };
  }

  /** Takes a value that the running pass gives to the stage. */
  protected accept(value: Value, type: Type, name: string): Expression {
    this.changedBy.add(this.passName);
    return this.expectType(value, type, name);
  }

  protected expectType(value: Value, type: Type, name: string): Expression {
    const node = toNode(value);
    if (node.type !== type)
      this.refuse(`"${name}" is ${typeName(type)}, and the pass gives it ${typeName(node.type)}.`);
    return node;
  }

  output(name: OutputName): Value | undefined {
    const node = this.values.get(name);
    return node && toValue(node);
  }

  formula<Args extends FormulaArguments>(name: string, key: string, args: Args, build: (args: Args) => Value): Value {
    const node = callFormula(this.#pass!, name, key, args as never, build as never);
    return toValue(node ?? this.refuse(`The formula "${name}" may use its arguments only.`));
  }

  #uniform(name: string, element: ValueType, length?: number): Expression {
    const pass = this.#pass!;
    const { addedResources, settings, context } = this.draft;
    const numbersOf =
      pass.uniforms?.[name] ??
      this.refuse(`The pass has no uniform "${name}".${didYouMean(name, Object.keys(pass.uniforms ?? {}))}`);
    const numbers = uniformSource(pass, numbersOf);
    const type = length === undefined ? toType(element) : arrayType(toType(element), length);
    if (!settings.bake) return addedResources.uniform(pass.name, name, type, numbers);

    const all = Array.from(checkedNumbers(numbers(context.state), element.size * (length ?? 1), pass.name));
    const at = (i: number): Expression =>
      toNode(this.constant(element, all.slice(i * element.size, (i + 1) * element.size)));
    return length === undefined
      ? at(0)
      : construct(
          type,
          Array.from({ length }, (_, i) => at(i)),
        );
  }

  uniform(name: string, type: ValueType): Value {
    return toValue(this.#uniform(name, type));
  }

  uniformElement(name: string, type: ValueType, length: number, position: Operand): Value {
    const at = typeof position === "number" ? literal(i32, position) : toNode(position);
    this.expect(at.type.kind === "scalar", "uniformElement", at);
    return toValue(index(this.#uniform(name, type, length), convert(at, "i32")));
  }

  texel(name: string, coordinate: Value): Value {
    this.expectType(coordinate, vec2f, "coordinate");
    const image = this.draft.addedResources.resource(name, textureType({ dimension: "2d", sampled: "f32" }), "texture");
    const level = literal(i32, 0);
    const size = this.convert(toValue(texture("size", { texture: image, level })), "f32");
    const nearest = this.math("clamp", this.multiply(coordinate, size), 0, this.subtract(size, 1));
    return toValue(texture("load", { texture: image, coordinates: toNode(this.convert(nearest, "i32")), level }));
  }
}
