import { constant, reference } from "../../ir/expressions.ts";
import { layoutOf } from "../../ir/layout.ts";
import { resourceAt } from "../../ir/module.ts";
import type { Expression, Variable } from "../../ir/nodes.ts";
import { blockExits, Exit, variable } from "../../ir/statements.ts";
import {
  isFloatScalar,
  isHandle,
  structType,
  typeName,
  voidType,
  type Member,
  type ScalarType,
} from "../../ir/types.ts";
import { fitScalar } from "../../ir/values.ts";
import { someNode } from "../../ir/walk.ts";
import { checkType } from "../guards.ts";
import { allowed, noAttributes, parseAttributes, type Attributes } from "./attributes.ts";
import { fits } from "./conversion.ts";
import { TEMPLATE_END, TEMPLATE_START } from "./words.ts";
import type { Outline } from "./outline.ts";
import { Unsupported, type Meaning, type Parser, type Routine } from "./parser.ts";
import { parseBody } from "./statements.ts";
import { forbidTraits, Trait, UNCOPYABLE } from "./traits.ts";
import { checkStorable, parseAddressSpace, parseType, parseTypeOrPointer, parseWritable } from "./types.ts";
import { measureInitial, moduleConstant, parseConst, parseConstAssert, parseTypeAndValue } from "./values.ts";

// Declarations at module scope. Each is read from after its keyword.

function parseAlias(p: Parser): Meaning {
  p.name();
  p.expect("=");
  const type = parseTypeOrPointer(p);
  return type.kind === "pointer-type" ? type : { kind: "type", type };
}

function checkMemberLayout(p: Parser, { type }: Member, attributes: Attributes): void {
  const [align, size] = [attributes.get("align"), attributes.get("size")];
  if (!align && !size) return;
  const natural = layoutOf(type, "wgsl");
  if (align && (align.value < natural.align || !Number.isInteger(Math.log2(align.value)))) {
    p.fail(align.at, `The alignment must be a power of 2, and at least ${natural.align}.`);
  }
  if (size) forbidTraits(p, type, Trait.runtimeSized, "A member with a size", size.at);
  if (size && size.value < natural.size) p.fail(size.at, `The size must be at least ${natural.size}.`);
}

function parseStruct(p: Parser): Meaning {
  const at = p.position;
  const name = p.name();
  const positions = new Map<string, number>();
  const memberAttributes: Attributes[] = [];
  p.expect("{");
  const members = p.list("}", (): Member => {
    const attributes = parseAttributes(p, allowed.member);
    const memberAt = p.position;
    const memberName = p.name();
    if (positions.has(memberName)) p.fail(memberAt, `"${name}" already has a member "${memberName}".`);
    positions.set(memberName, positions.size);
    p.expect(":");
    const type = parseType(p);
    const isLast = (p.tag === "," ? p.nextTag : p.tag) === "}";
    const mayGrow = isLast && type.kind === "array";
    forbidTraits(p, type, Trait.handle | (mayGrow ? 0 : Trait.runtimeSized), "This member", memberAt);
    const member = {
      name: memberName,
      type,
      align: attributes.get("align")?.value,
      size: attributes.get("size")?.value,
    };
    if (attributes !== noAttributes) checkMemberLayout(p, member, attributes);
    memberAttributes.push(attributes);
    return member;
  });
  if (members.length === 0) p.fail(at, "A struct needs at least one member.");
  const type = checkType(structType(name, members), () => p.span(at));
  p.structs.set(type, { positions, attributes: memberAttributes });
  return { kind: "type", type };
}

/** No variable can be named at module scope, so this leaves what is made of constants and overrides. */
function checkInitial(p: Parser, initial: Expression | undefined, at: number): void {
  const needsFunction =
    p.usage.fragmentOnly !== undefined || (initial && someNode(initial, ({ kind }) => kind === "call"));
  if (needsFunction) p.fail(at, `The value of "${p.textAt(at)}" calls a function that cannot be used at module scope.`);
}

function parseGlobalVar(p: Parser, attributes: Attributes): Meaning {
  const space = p.accept(TEMPLATE_START) ? parseAddressSpace(p) : "handle";
  const writable = space !== "handle" && parseWritable(p, space);
  if (space !== "handle") {
    p.accept(",");
    p.expect(TEMPLATE_END);
  }
  const at = p.position;
  const name = p.name();
  const { type, value: initial } = parseTypeAndValue(p);
  if (space === "function" || (space === "handle" && !isHandle(type))) {
    p.fail(at, `"${name}" needs an address space: private, uniform or storage.`);
  }
  if (space !== "handle") checkStorable(p, { space, type, writable }, at);
  const [group, binding] = [attributes.get("group")?.value, attributes.get("binding")?.value];
  if (space === "private") {
    if (attributes.size > 0) p.fail(at, "A private variable cannot have a group or a binding.");
    checkInitial(p, initial, at);
    return { kind: "reference", place: reference(variable(name, type, space, { initial, at: p.span(at) })) };
  }
  if (initial) p.fail(at, "A resource cannot have an initial value.");
  if (group === undefined || binding === undefined) p.fail(at, `"${name}" needs a @group and a @binding.`);
  const resource = resourceAt({ group, binding }, space === "handle" ? undefined : { rules: "wgsl", writable });
  const place = reference(variable(name, type, space, { resource, at: p.span(at) }));
  return space === "handle" ? place : { kind: "reference", place };
}

/** Converts a value from `constants` as WebGPU does. */
function givenValue(p: Parser, given: number | boolean, type: ScalarType, at: number): Expression {
  const { scalar } = type;
  const number = isFloatScalar(scalar) || scalar === "bool" ? Number(given) : Math.trunc(Number(given));
  if (scalar !== "bool" && !fits(number, scalar)) {
    p.fail(at, `The value ${String(given)} given for "${p.textAt(at)}" does not fit in ${scalar}.`);
  }
  return constant(type, fitScalar[scalar](number));
}

const LARGEST_OVERRIDE_ID = 65535;

function parseOverride(p: Parser, attributes: Attributes): Meaning {
  const at = p.position;
  const name = p.name();
  const { type, value: initial } = parseTypeAndValue(p);
  if (type.kind !== "scalar") p.fail(at, `An override must be a scalar, not ${typeName(type)}.`);
  checkInitial(p, initial, at);
  const id = attributes.get("id");
  if (id && (id.value > LARGEST_OVERRIDE_ID || p.overrideKeys.has(String(id.value)))) {
    p.fail(id.at, `An override's id must be its own, and at most ${LARGEST_OVERRIDE_ID}.`);
  }
  const keys = id ? [String(id.value), name] : [name];
  for (const key of keys) p.overrideKeys.add(key);
  const key = keys.find((candidate) => Object.hasOwn(p.constants, candidate));
  if (key !== undefined) return moduleConstant(p, at, givenValue(p, p.constants[key], type, at));
  const defined = variable(name, type, "override", { initial, overrideId: id?.value, at: p.span(at) });
  measureInitial(p, defined, at);
  return reference(defined);
}

function parseParameter(p: Parser): Variable {
  const at = p.position;
  const name = p.name();
  p.expect(":");
  const type = parseTypeOrPointer(p);
  if (type.kind === "pointer-type") {
    const resource = type.space === "storage" ? { writable: type.writable } : undefined;
    return variable(name, type.type, "parameter", { reference: type.space, resource, at: p.span(at) });
  }
  forbidTraits(p, type, UNCOPYABLE & ~Trait.handle, "A parameter", at);
  return variable(name, type, "parameter", { at: p.span(at) });
}

const MOST_PARAMETERS = 255;

function parseFunction(p: Parser, attributes: Attributes): Routine {
  const at = p.position;
  const name = p.name();
  const isEntryPoint = attributes.has("vertex") || attributes.has("fragment");
  const io = isEntryPoint ? allowed.parameter : [];
  const parameterAttributes: Attributes[] = [];
  const namesAt: number[] = [];
  p.expect("(");
  const parameters = p.list(")", () => {
    parameterAttributes.push(parseAttributes(p, io));
    namesAt.push(p.position);
    return parseParameter(p);
  });
  if (parameters.length > MOST_PARAMETERS) p.fail(at, `A function can have at most ${MOST_PARAMETERS} parameters.`);
  const returns = p.accept("->");
  const resultAttributes = returns ? parseAttributes(p, io) : noAttributes;
  const result = returns ? parseType(p) : voidType;
  if (returns) forbidTraits(p, result, UNCOPYABLE, "A function's result", at);
  else if (attributes.has("must_use")) p.fail(at, `"${name}" has "@must_use", but returns no value.`);

  p.scopes.open();
  parameters.forEach((parameter, i) => {
    const place = reference(parameter);
    p.declare(namesAt[i], parameter.reference ? { kind: "pointer", place } : place);
  });
  const body = parseBody(p, { result });
  p.scopes.close();
  if (returns && blockExits(body) & Exit.next) p.fail(p.position - 1, `"${name}" can end without returning a value.`);
  const declaration = { name, parameters, result, body, at: p.span(at) };
  const { variables, callees, fragmentOnly } = p.usage;
  return {
    kind: "function",
    variables,
    callees,
    fragmentOnly,
    declaration,
    attributes,
    parameterAttributes,
    resultAttributes,
  };
}

function parseDeclaration(p: Parser, { keyword, start, nameAt, attributeNames }: Outline): Meaning | undefined {
  if (keyword === "fn" && attributeNames.includes("compute"))
    throw new Unsupported(nameAt, "Compute shaders are not supported.");
  p.position = start;
  p.usage = { variables: new Map(), callees: new Set(), fragmentOnly: undefined };
  const attributes = parseAttributes(p, allowed[keyword]);
  p.expect(keyword);
  if (keyword === "fn") return parseFunction(p, attributes);
  if (keyword === "struct") return parseStruct(p);
  let meaning: Meaning | undefined;
  if (keyword === "var") meaning = parseGlobalVar(p, attributes);
  else if (keyword === "override") meaning = parseOverride(p, attributes);
  else if (keyword === "const") meaning = parseConst(p);
  else if (keyword === "alias") meaning = parseAlias(p);
  else parseConstAssert(p);
  p.expect(";");
  return meaning;
}

/** Reads one declaration, all of whose dependencies are read, into the module's scope. */
export function declareGlobal(p: Parser, outline: Outline): void {
  let meaning: Meaning | undefined;
  try {
    meaning = parseDeclaration(p, outline);
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    meaning = error;
    p.unwind();
  }
  if (meaning && outline.name) p.declare(outline.nameAt, meaning);
}
