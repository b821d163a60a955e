// Finds what a stage's code really uses, since a layout must hold that and nothing else.
import type { Module } from "../ir/module.ts";
import { Has, type Expression, type TextureOperands, type Variable } from "../ir/nodes.ts";
import { Rewriter } from "../ir/rewrite.ts";
import { isHandle, type TextureType } from "../ir/types.ts";
import { zeroValue, scalarsOf } from "../ir/values.ts";
import { rootOf } from "../ir/walk.ts";

/** What a stage's code reaches. */
export interface Usage {
  /** Its private variables and, as they are after linking, its resources. */
  readonly variables: Set<Variable>;
  /** Textures that may be filtered, and samplers that must not filter. */
  readonly filtered: Set<Variable>;
  readonly unfiltered: Set<Variable>;
  /** Textures with a lookup that WGSL can make at their first level only. */
  readonly singleLevel: Set<Variable>;
  /** The samplers that each texture is looked up with. Either may be a parameter. */
  readonly samplers: Map<Variable, Set<Variable>>;
  /** The textures and samplers that calls give to each parameter. */
  readonly handedOn: Map<Variable, Set<Variable>>;
  hasVerticalDerivative: boolean;
}

export const isVerticalDerivative = (node: Expression): boolean =>
  node.kind === "builtin" && node.name.startsWith("dpdy");

function needsSingleLevel({ texture, compare, bias, level, gradientX }: TextureOperands): boolean {
  const { sampled, dimension } = texture.type as TextureType;
  const leavesFirstLevel = level ? level.value !== 0 : !compare || !!(bias ?? gradientX);
  return leavesFirstLevel && (!!compare || (dimension === "cube" && (sampled === "i32" || sampled === "u32")));
}

function relate(map: Map<Variable, Set<Variable>>, from: Variable, to: Variable): void {
  if (!map.get(from)?.add(to)) map.set(from, new Set([to]));
}

/** Each texture resource with each sampler resource that may meet it. */
export function sampledPairs({ samplers, handedOn }: Usage): [Variable, Variable][] {
  const resourcesOf = (handle: Variable): Variable[] => {
    const reached = new Set([handle]);
    for (const one of reached) handedOn.get(one)?.forEach((argument) => reached.add(argument));
    return [...reached].filter(({ resource }) => resource);
  };
  return [...samplers].flatMap(([texture, used]) => {
    const all = [...used].flatMap(resourcesOf);
    return resourcesOf(texture).flatMap((one) => all.map((sampler): [Variable, Variable] => [one, sampler]));
  });
}

/** Puts the linked resources in place and notes what is used, in one walk. */
export function bindModule(
  module: Module,
  replacements: ReadonlyMap<Variable, Expression>,
): { module: Module; usage: Usage } {
  const usage: Usage = {
    variables: new Set(),
    filtered: new Set(),
    unfiltered: new Set(),
    singleLevel: new Set(),
    samplers: new Map(),
    handedOn: new Map(),
    hasVerticalDerivative: false,
  };

  const expression = (node: Expression): Expression | undefined => {
    if (node.kind === "variable") {
      const replacement = replacements.get(node.variable);
      usage.variables.add(replacement ? rootOf(replacement)! : node.variable);
      return replacement;
    }
    if (node.kind === "texture" && node.operands.sampler) {
      const { texture, sampler } = node.operands;
      usage.filtered.add(rootOf(texture)!);
      relate(usage.samplers, rootOf(texture)!, rootOf(sampler)!);
      if ((texture.type as TextureType).sampled !== "f32") usage.unfiltered.add(rootOf(sampler)!);
      if (node.operation === "sample" && needsSingleLevel(node.operands)) usage.singleLevel.add(rootOf(texture)!);
    } else if (node.kind === "call") {
      node.args.forEach((arg, i) => {
        if (arg.type.kind === "texture") usage.filtered.add(rootOf(arg)!);
        if (isHandle(arg.type)) relate(usage.handedOn, node.callee.parameters[i], rootOf(arg)!);
      });
    } else if (isVerticalDerivative(node)) {
      usage.hasVerticalDerivative = true;
    }
    return undefined;
  };
  const concerns = Has.global | Has.texture | Has.derivative;
  return { module: new Rewriter([{ concerns, expression }]).module(module), usage };
}

/** Whether the code may give a value to a member of the struct that a WGSL entry point returns. */
export function setsMember(module: Module, { operand, member }: Expression & { kind: "member" }): boolean {
  const struct = operand.type;
  const zero = scalarsOf(zeroValue(struct)).join();
  let found = false;

  const expression = (node: Expression): undefined => {
    if (node.kind === "member" && node.operand.type === struct) found ||= node.member === member;
    else if (node.type !== struct) return;
    else if (node.value !== undefined) found ||= scalarsOf(node.value).join() !== zero;
    else found ||= node.kind === "construct" || rootOf(node)?.resource !== undefined || !!rootOf(node)?.initial;
  };
  new Rewriter([{ expression }]).module(module);
  return found;
}
