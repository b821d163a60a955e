// Builds a whole stage without a reader, for the shaders that the library makes itself.
import { openGlConventions } from "../ir/conventions.ts";
import { call, reference } from "../ir/expressions.ts";
import { newPort, resourceAt, type Module, type Port, type Stage } from "../ir/module.ts";
import type { BuiltinIo, Resource, Variable } from "../ir/nodes.ts";
import { evaluate, variable } from "../ir/statements.ts";
import * as types from "../ir/types.ts";
import type { TextureShape, Type } from "../ir/types.ts";
import { FormulaBuilder, type Image } from "./formula-builder.ts";
import type { Operand, Value } from "./pass.ts";
import { StatementList } from "./statement-list.ts";
import { toNode, toValue } from "./values.ts";

const builtinInputs = {
  "vertex-index": ["gl_VertexID", types.i32],
  "instance-index": ["gl_InstanceID", types.i32],
  "frag-coord": ["gl_FragCoord", types.vec4f],
  "front-facing": ["gl_FrontFacing", types.bool],
  "point-coord": ["gl_PointCoord", types.vec2f],
  "sample-index": ["gl_SampleID", types.i32],
} as const satisfies Partial<Record<BuiltinIo, readonly [string, Type]>>;

const builtinOutputs: Partial<Record<string, Partial<Port>>> = {
  gl_Position: { builtin: "position" },
  gl_PointSize: { builtin: "point-size" },
  gl_FragDepth: { builtin: "frag-depth" },
  gl_FragColor: { location: 0, broadcast: true },
};

/**
 * The stage follows GLSL's conventions and names, so it links with a GLSL stage. Asking for an input, a uniform or a
 * texture again gives the same one, and the module has only those that its outputs depend on.
 */
export class ShaderBuilder extends FormulaBuilder {
  readonly stage: Stage;
  readonly #body = new StatementList();
  readonly #variables = new Map<string, Variable>();
  readonly #inputs = new Map<Variable, Port>();
  readonly #outputs: Port[] = [];

  /** `shared` are the resources of a stage that this one will be joined to. */
  constructor(stage: Stage, shared: readonly Variable[] = []) {
    super();
    this.stage = stage;
    for (const resource of shared) this.#variables.set(resource.name, resource);
  }

  /** Every uniform, texture and sampler that has been asked for. */
  get resources(): Variable[] {
    return [...this.#variables.values()].filter(({ space }) => space !== "private");
  }

  #variable(name: string, type: Type, space: Variable["space"], resource?: Resource): Variable {
    let known = this.#variables.get(name);
    if (!known) this.#variables.set(name, (known = variable(name, type, space, { resource })));
    return known;
  }

  /** An attribute of a vertex stage, or a varying of a fragment stage. */
  input(name: string, type: Type, io?: Partial<Port>): Value {
    const input = this.#variable(name, type, "private");
    if (!this.#inputs.has(input)) this.#inputs.set(input, newPort(name, reference(input), undefined, io));
    return toValue(this.#inputs.get(input)!.place);
  }

  builtin(builtin: keyof typeof builtinInputs): Value {
    const [name, type] = builtinInputs[builtin];
    return this.input(name, type, { builtin });
  }

  /** A loose uniform of any type. Its name need not be an identifier. */
  uniform(name: string, type: Type): Value {
    return toValue(reference(this.#variable(name, type, "loose")));
  }

  /** As GLSL's combined sampler: the texture `name`, and the sampler `name_sampler`. The default is 2D, of floats. */
  texture(name: string, shape?: Partial<TextureShape> & { compares?: boolean; isUnfilterable?: boolean }): Image {
    const type = types.textureType({ dimension: "2d", sampled: "f32", ...shape });
    const samplerType = shape?.compares ? types.comparisonSampler : types.sampler;
    const texture = this.#variable(name, type, "handle", resourceAt({}, { isUnfilterable: shape?.isUnfilterable }));
    const sampler = this.#variable(`${name}_sampler`, samplerType, "handle", resourceAt({}, { samplerOf: name }));
    return { texture: toValue(reference(texture)), sampler: toValue(reference(sampler)) };
  }

  /** Sets a varying, `gl_Position`, `gl_PointSize`, `gl_FragDepth` or `gl_FragColor`. A colour may give a `location`. */
  output(name: string, value: Operand, io = builtinOutputs[name]): void {
    const node = toNode(this.value(value));
    const port = newPort(name, reference(variable(name, node.type, "private")), undefined, io);
    this.#outputs.push(port);
    this.#body.assign(port.place, node);
  }

  discardIf(condition: Value): void {
    this.#body.discardIf(toNode(condition));
  }

  finish(): Module {
    const main = { name: "main", parameters: [], result: types.voidType, body: this.#body.finish() };
    const used = [...this.#variables.values()].filter((one) => this.#body.reads.has(one));
    return {
      conventions: openGlConventions,
      stage: this.stage,
      name: main.name,
      inputs: used.flatMap((one) => this.#inputs.get(one) ?? []),
      outputs: this.#outputs,
      resources: used.filter(({ space }) => space !== "private"),
      functions: [main],
      run: [evaluate(call(main, []))],
    };
  }
}

export function buildShader(stage: Stage, build: (b: ShaderBuilder) => void): Module {
  const b = new ShaderBuilder(stage);
  build(b);
  return b.finish();
}
