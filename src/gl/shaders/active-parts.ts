// Cuts a GLSL stage down to the ports and uniforms that it uses.
import { reference } from "../../ir/expressions.ts";
import type { Module } from "../../ir/module.ts";
import { Has, type Block, type Expression, type Statement, type Variable } from "../../ir/nodes.ts";
import { Rewriter } from "../../ir/rewrite.ts";
import { variable } from "../../ir/statements.ts";
import type { StructType } from "../../ir/types.ts";
import { operandsOf, rootOf } from "../../ir/walk.ts";

/** The name of a built-in uniform, or of a member or element of one that constants pick. */
function pathOf(node: Expression): string | undefined {
  if (node.kind === "variable") {
    const { name, space } = node.variable;
    return space === "loose" && name.startsWith("gl_") ? name : undefined;
  }
  const isElement = node.kind === "index" && node.operand.type.kind === "array" && node.index.value !== undefined;
  if (node.kind !== "member" && !isElement) return undefined;
  const path = pathOf(node.operand);
  if (!path) return undefined;
  if (node.kind === "index") return `${path}[${node.index.value as number}]`;
  return `${path}.${(node.operand.type as StructType).members[node.member].name}`;
}

/**
 * `gl_LightSource[0].position` becomes a uniform of its own, so that the rest of the lights take no room and no time.
 * `reach` is told how many elements of each uniform array can be read.
 */
export function activeParts(module: Module, reach: Map<string, number>): Module {
  const used = new Set<Variable | undefined>();
  const builtIn = new Map<string, Variable>();
  const enter = (node: Expression): Expression | undefined => {
    const path = pathOf(node);
    if (!path) {
      const isElement = node.kind === "index" && node.index.value !== undefined;
      const whole = isElement ? node.operand : node;
      if (whole.kind !== "variable") return undefined;
      const { name, space, type } = whole.variable;
      used.add(whole.variable);
      if (space === "loose" && type.kind === "array") {
        reach.set(name, Math.max(reach.get(name) ?? 0, isElement ? (node.index.value as number) + 1 : type.length));
      }
      return node;
    }
    if (!builtIn.has(path)) builtIn.set(path, variable(path, node.type, "loose"));
    return reference(builtIn.get(path)!);
  };
  const rewritten = new Rewriter([{ concerns: Has.global, enter }]).module(module);
  return {
    ...rewritten,
    inputs: module.inputs.filter(({ place }) => used.has(rootOf(place))),
    outputs: module.outputs.filter(({ place }) => used.has(rootOf(place))),
    resources: [...module.resources.filter((one) => used.has(one)), ...builtIn.values()],
  };
}

const variablesIn = (node: Expression): Variable[] =>
  node.kind === "variable" ? [node.variable] : operandsOf(node).flatMap(variablesIn);

const liveByModule = new WeakMap<Module, Set<Variable | undefined>>();

/** The variables whose values may reach an output, or steer the code. */
export function liveVariables(module: Module): Set<Variable | undefined> {
  if (liveByModule.has(module)) return liveByModule.get(module)!;
  const sources = new Map<Variable | undefined, Expression[]>();
  const statement = (node: Statement): Block | undefined => {
    if ((node.kind !== "assign" && node.kind !== "declare") || !node.value) return undefined;
    const target = node.kind === "assign" ? rootOf(node.target) : node.variable;
    if (target?.reference) return undefined;
    if (!sources.get(target)?.push(node.value)) sources.set(target, [node.value]);
    return [];
  };
  const live = new Set(module.outputs.map(({ place }) => rootOf(place)));
  const expression = (node: Expression): undefined => void (node.kind === "variable" && live.add(node.variable));
  new Rewriter([{ expression }]).module(new Rewriter([{ statement }]).module(module));
  for (const one of live) for (const source of sources.get(one)?.flatMap(variablesIn) ?? []) live.add(source);
  liveByModule.set(module, live);
  return live;
}
