// Gives the lookups of a GLSL shader or an assembly program what their textures' samplers cannot do.
import { buildFunction } from "../builder/formula-builder.ts";
import { toNode, toValue } from "../builder/values.ts";
import { ShaderBuilder } from "../builder/shader-builder.ts";
import { call, swizzle } from "../ir/expressions.ts";
import type { Module } from "../ir/module.ts";
import { Has, type Expression, type TextureCall, type Variable } from "../ir/nodes.ts";
import { Rewriter } from "../ir/rewrite.ts";
import { f32, isHandle, vec4f, type TextureType } from "../ir/types.ts";
import { rootOf } from "../ir/walk.ts";
import { specialize } from "../legalize/specialize.ts";
import { SamplingKey, samplingOf, type Sampling } from "./sampling-key.ts";
import { declareTexture, lookUp } from "./sampling.ts";

const roles = ["coordinates", "compare", "bias", "level", "gradientX", "gradientY"] as const;

const isComparison = (node: Expression): node is TextureCall => node.kind === "texture" && !!node.operands.compare;

/** The readers give a comparison as a luminance: its result in three components, and 1. */
function comparisonIn(node: Expression): TextureCall | undefined {
  const gray = node.kind === "construct" && node.type === vec4f && node.args.length === 2 && node.args[0];
  return gray && gray.kind === "construct" && gray.args.length === 1 && isComparison(gray.args[0])
    ? gray.args[0]
    : undefined;
}

/** `keyOf` gives the `samplingKey` of a texture, by its name. */
export function withSampling(module: Module, keyOf: (texture: string) => number | undefined): Module {
  const changed = new Map<string, Sampling>();
  for (const { name, type } of module.resources) {
    const key = type.kind === "texture" ? keyOf(name) : undefined;
    if (key === undefined) continue;
    if (key & ~SamplingKey.target || (type as TextureType).sampled === "depth") changed.set(name, samplingOf(key));
  }
  if (changed.size === 0) return module;

  const b = new ShaderBuilder(module.stage);
  const isChanged = (handle: Variable): boolean =>
    handle.space === "handle" && changed.has(handle.resource?.samplerOf ?? handle.name);

  const enter = (node: Expression, rewriter: Rewriter): Expression | undefined => {
    if (node.kind === "variable" && isChanged(node.variable)) {
      return toNode(declareTexture(b, node.variable.name, changed.get(node.variable.name)!).texture);
    }
    const lookup = comparisonIn(node) ?? node;
    if (lookup.kind !== "texture" || lookup.operation !== "sample") return undefined;
    const { operands } = lookup;
    const texture = rootOf(operands.texture)!;
    if (!isChanged(texture)) return undefined;

    const given = roles.filter((role) => operands[role]);
    const types = Object.fromEntries(given.map((role) => [role, operands[role]!.type]));
    const callee = buildFunction("lookUp", types, ({ coordinates, ...rest }) => {
      // WGSL can compare at a given level only if that is the constant 0.
      const level = operands.level?.value === 0 ? toValue(operands.level) : rest.level;
      return lookUp(b, texture.name, changed.get(texture.name)!, coordinates, { ...rest, level });
    });
    const texel = call(
      callee,
      given.map((role) => rewriter.expression(operands[role]!)),
    );
    return node.type === f32 ? swizzle(texel, [0]) : texel;
  };

  // A function that takes a sampler is first copied for each one that it is given.
  const specialized = new Rewriter([specialize(({ type }) => isHandle(type))]).module(module);
  const rewritten = new Rewriter([{ concerns: Has.texture | Has.global, enter }]).module(specialized);
  return { ...rewritten, resources: [...module.resources.filter((one) => !isChanged(one)), ...b.resources] };
}
