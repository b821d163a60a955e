import { mapped } from "../../base/lists.ts";
import { binary, constant, convert, index, member, reference } from "../../ir/expressions.ts";
import type { Case, Expression, Resource, Variable } from "../../ir/nodes.ts";
import { assign, switchOn, variable } from "../../ir/statements.ts";
import {
  arrayType,
  comparisonSampler,
  i32,
  structType,
  textureType,
  voidType,
  type ArrayType,
  type StructType,
  type Type,
} from "../../ir/types.ts";
import { nothing, type Context } from "./context.ts";
import { glslName } from "./keywords.ts";
import { opaqueTypes } from "./opaque-types.ts";

// The IR has no combined samplers, and no handles in arrays or structs. So a value with handles in it is split into
// its plain data and a flat list of handles, and the parsers pass a stand-in node for it.

export interface Split {
  /** What is left without the handles, if anything is. */
  readonly data: Expression | undefined;
  /** The handles, in order. After an index that is not constant there is a list for each value of `selector`. */
  readonly choices: readonly (readonly Variable[])[];
  readonly selector: Expression | undefined;
}

/** No device has nearly as many, and a switch has a case for each. */
const MOST_HANDLES = 512;
/** Over a whole stage. It bounds the code that a short text can stand for. */
const MOST_HANDLES_LISTED = 100_000;

interface StandIn extends Variable {
  split?: Split;
}

export const splitOf = (node: Expression): Split | undefined =>
  node.kind === "variable" && node.type.handleCount > 0 ? (node.variable as StandIn).split : undefined;

function standIn(c: Context, type: Type, split: Split): Expression {
  if (type.handleCount === 0) return split.data!;
  c.linkage.handlesListed += split.choices.length * type.handleCount;
  if (c.linkage.handlesListed > MOST_HANDLES_LISTED) c.fail("The shader picks from arrays of samplers too many times.");
  const holder: StandIn = variable("", type, "handle");
  holder.split = split;
  return reference(holder);
}

const dataTypes = new WeakMap<Type, Type | undefined>();

function dataType(type: Type): Type | undefined {
  if (type.handleCount === 0) return type;
  if (type.scalarCount === type.handleCount) return undefined;
  if (type.kind === "array") {
    const element = dataType(type.element);
    return element && arrayType(element, type.length);
  }
  if (type.kind === "struct" && !dataTypes.has(type)) {
    const members = type.members.flatMap(({ name, type: whole }) => {
      const data = dataType(whole);
      return data ? [{ name, type: data }] : [];
    });
    dataTypes.set(type, members.length > 0 ? structType(type.name, members) : undefined);
  }
  return dataTypes.get(type);
}

type MakeHandle = (name: string, type: Type, resource: Resource) => Variable;

function handlesIn(name: string, type: Type, make: MakeHandle): Variable[] {
  if (type.handleCount === 0) return [];
  if (type.kind === "array") {
    return Array.from({ length: type.length }, (_, i) => handlesIn(`${name}[${i}]`, type.element, make)).flat();
  }
  const { members } = type as StructType;
  const opaque = opaqueTypes.get(type);
  if (!opaque) return members.flatMap((part) => handlesIn(`${name}.${part.name}`, part.type, make));
  const isReshaped = opaque.shape.size === 1 || opaque.shape.name === "2DRect";
  return mapped(members, (part, i) =>
    i === 0
      ? make(name, part.type, isReshaped ? { declaredAs: glslName(type) } : {})
      : make(`${name}_sampler`, part.type, { samplerOf: name }),
  );
}

/** Makes the variables for a uniform or a parameter with handles in it, and gives its stand-in. */
export function splitVariable(
  c: Context,
  name: string,
  type: Type,
  makeData: (type: Type) => Variable,
  makeHandle: MakeHandle,
): Expression {
  if (type.handleCount > MOST_HANDLES) c.fail(`"${name}" holds more than ${MOST_HANDLES} textures and samplers.`);
  const rest = dataType(type);
  const data = rest && reference(makeData(rest));
  return standIn(c, type, { data, choices: [handlesIn(name, type, makeHandle)], selector: undefined });
}

export function splitMember(
  c: Context,
  { members }: StructType,
  { data, choices, selector }: Split,
  position: number,
): Expression {
  const { type } = members[position];
  const earlier = members.slice(0, position);
  const first = earlier.reduce((sum, part) => sum + part.type.handleCount, 0);
  return standIn(c, type, {
    data: dataType(type) && member(data!, earlier.filter((part) => dataType(part.type)).length),
    choices: choices.map((handles) => handles.slice(first, first + type.handleCount)),
    selector,
  });
}

export function splitElement(c: Context, type: ArrayType, split: Split, position: Expression): Expression {
  const count = type.element.handleCount;
  const element = (handles: readonly Variable[], i: number): Variable[] => handles.slice(i * count, (i + 1) * count);
  let { choices, selector } = split;
  if (position.value === undefined) {
    position = c.out.keep(convert(position, "i32"), "index");
    choices = choices.flatMap((handles) => Array.from({ length: type.length }, (_, i) => element(handles, i)));
    selector = selector ? binary("+", binary("*", selector, constant(i32, type.length)), position) : position;
  } else {
    choices = choices.map((handles) => element(handles, position.value as number));
  }
  return standIn(c, type.element, { data: split.data && index(split.data, position), choices, selector });
}

/**
 * Calls `use` with operands whose handles are known. Where an index that is not constant picks them, that happens
 * once in each case of a switch.
 */
export function withKnownHandles(
  c: Context,
  operands: readonly Expression[],
  use: (operands: readonly Expression[]) => Expression,
): Expression {
  const position = operands.findIndex((operand) => splitOf(operand)?.selector);
  if (position < 0) return use(operands);
  const combinations = operands.reduce((product, operand) => product * (splitOf(operand)?.choices.length ?? 1), 1);
  if (combinations > MOST_HANDLES) c.fail(`The indices choose among more than ${MOST_HANDLES} sets of samplers.`);

  const { data, choices, selector } = splitOf(operands[position])!;
  const kept = c.out.repeatable(operands);
  let result: Expression | undefined;
  const cases = choices.map((handles, i): Case => {
    const chosen = standIn(c, operands[position].type, { data, choices: [handles], selector: undefined });
    const mark = c.out.mark;
    const value = withKnownHandles(c, kept.with(position, chosen), use);
    if (value.type === voidType) c.out.drop(value);
    const before = c.out.take(mark);
    if (value.type !== voidType) result ??= c.out.temporary("chosen", value.type);
    const isDefault = i === choices.length - 1;
    return { values: isDefault ? [] : [i], isDefault, body: result ? [...before, assign(result, value)] : before };
  });
  c.out.add(switchOn(selector!, cases));
  return result ?? nothing;
}

/** What a call passes for an argument whose handles are known. */
export function flattened(node: Expression): Expression[] {
  const split = splitOf(node);
  const handles = split ? mapped(split.choices[0], reference) : [node];
  return split?.data ? [split.data, ...handles] : handles;
}

/** Vulkan GLSL says only at the lookup that a texture holds depth, or that a sampler compares. */
function forComparison(c: Context, handle: Variable): Variable {
  if (handle.type === comparisonSampler) return handle;
  if (handle.space !== "handle") c.fail("A shadow sampler can be made only of uniforms, not of parameters.");
  let twin = c.linkage.comparisonTwins.get(handle);
  if (!twin) {
    const type = handle.type.kind === "texture" ? textureType({ ...handle.type, sampled: "depth" }) : comparisonSampler;
    c.linkage.comparisonTwins.set(handle, (twin = { ...handle, type }));
  }
  return twin;
}

/** Vulkan's `sampler2D(texture, sampler)`. Gives nothing for other arguments. */
export function combine(c: Context, type: StructType, args: readonly Expression[]): Expression | undefined {
  const { shape, isShadow } = opaqueTypes.get(type)!;
  const [image, filter] = args.map((arg) => opaqueTypes.get(arg.type));
  if (args.length !== 2 || image?.role !== "texture" || filter?.role !== "sampler" || image.shape !== shape) return;
  const [textures, samplers] = args.map((arg) => splitOf(arg)!);
  if (textures.choices.length * samplers.choices.length > MOST_HANDLES) return;

  const pair = (handles: Variable[]): Variable[] =>
    handles.slice(0, type.members.length).map((handle) => {
      if (!isShadow) c.linkage.plainlyUsed.add(handle);
      return isShadow ? forComparison(c, handle) : handle;
    });
  const choices = textures.choices.flatMap(([texture]) => samplers.choices.map(([one]) => pair([texture, one])));
  if (choices[0].some((handle, i) => handle.type !== type.members[i].type)) return;
  const selector =
    textures.selector && samplers.selector
      ? binary("+", binary("*", textures.selector, constant(i32, samplers.choices.length)), samplers.selector)
      : (textures.selector ?? samplers.selector);
  return standIn(c, type, { data: undefined, choices, selector });
}
