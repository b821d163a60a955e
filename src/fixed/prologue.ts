// Puts generated code before a stage, to stand in for some of its inputs or outputs.
import { ShaderBuilder } from "../builder/shader-builder.ts";
import { swizzle } from "../ir/expressions.ts";
import type { Module, Port } from "../ir/module.ts";
import { assign } from "../ir/statements.ts";
import { isPlain } from "../ir/types.ts";

const named = (ports: readonly Port[], name: string): Port | undefined => ports.find((port) => port.name === name);

/**
 * What `build` outputs under the name of an input feeds that input, less any components that the input lacks. What
 * else it outputs takes the place of the stage's own output of that name. The two share their inputs and uniforms.
 */
export function withPrologue(module: Module, build: (b: ShaderBuilder) => void): Module {
  const b = new ShaderBuilder(module.stage, module.resources);
  build(b);
  const prologue = b.finish();

  const feeding = module.inputs.flatMap(({ name, place }) => {
    const source = (named(prologue.outputs, name) ?? named(prologue.inputs, name))?.place;
    if (!source) return [];
    return assign(place, isPlain(place.type) ? swizzle(source, [0, 1, 2, 3].slice(0, place.type.size)) : source);
  });
  const isLeft = ({ name }: Port): boolean => !named(prologue.outputs, name) && !named(prologue.inputs, name);
  return {
    ...module,
    inputs: [...module.inputs.filter(isLeft), ...prologue.inputs],
    outputs: [
      ...module.outputs.filter(({ name }) => !named(prologue.outputs, name)),
      ...prologue.outputs.filter(({ name }) => !named(module.inputs, name)),
    ],
    resources: [...new Set([...module.resources, ...prologue.resources])],
    functions: [...prologue.functions, ...module.functions],
    run: [...prologue.run, ...feeding, ...module.run],
  };
}
