import { newPort, type Port } from "../../ir/module.ts";
import type { Expression, Io } from "../../ir/nodes.ts";
import { partCount, partType, type Type } from "../../ir/types.ts";
import { findBuiltinVariable } from "./builtin-variables.ts";
import type { Context } from "./context.ts";
import { isInteger, isNumeric } from "./conversions.ts";
import { glslName } from "./keywords.ts";
import { allowOnly, type Qualifiers } from "./qualifiers.ts";
import { isUnsized, setLength, type Mutable, type VariableSymbol } from "./symbols.ts";
import { baseOf } from "./types.ts";
import { quoted, type Word } from "./words.ts";

// The rules for a stage's inputs and outputs.

export type Direction = "in" | "out";

/** Which way a global with this storage qualifier crosses the stage's boundary. */
export function directionOf(c: Context, storage: string): Direction {
  if (storage === "varying") return c.stage === "vertex" ? "out" : "in";
  if (storage === "attribute" && c.stage === "vertex") return "in";
  if (storage !== "in" && storage !== "out") c.fail(`A ${c.stage} shader's global cannot be "${storage}".`);
  c.linkage.needsModernDialect ||= c.dialect.guessed;
  if (!c.has("layouts")) c.need("glsl130", `"${storage}" on a global`);
  return storage;
}

const isVarying = (c: Context, direction: Direction): boolean => (c.stage === "vertex") === (direction === "out");

function contains(type: Type, test: (part: Type) => boolean): boolean {
  if (type.kind === "struct") return type.members.some((member) => test(member.type) || contains(member.type, test));
  return type.kind === "array" && (test(type.element) || contains(type.element, test));
}

const isOrHolds = (type: Type, test: (part: Type) => boolean): boolean => test(type) || contains(type, test);
const isAggregate = (type: Type): boolean => !isNumeric(type);

function mayCross(c: Context, type: Type, direction: Direction): boolean {
  if (type.handleCount > 0 || isOrHolds(type, (part) => isNumeric(part) && part.scalar === "bool")) return false;
  if (!c.has("glsl130") && isOrHolds(type, isInteger)) return false;
  const base = baseOf(type);
  if (isVarying(c, direction)) {
    return base.kind !== "struct" || (c.has("glsl150") && !(c.dialect.es && contains(type, isAggregate)));
  }
  if (base.kind === "struct") return false;
  return direction === "out" ? base.kind !== "matrix" : type === base || (c.has("glsl150") && !c.dialect.es);
}

function qualify(io: Mutable<Port>, { interpolation, sampling, invariant }: Qualifiers): void {
  if (interpolation === "smooth") io.smooth = true;
  if (interpolation === "flat") io.interpolation = "flat";
  if (interpolation === "noperspective") io.interpolation = "linear";
  if (sampling) io.sampling = sampling as Io["sampling"];
  if (invariant) io.invariant = true;
}

function checkInvariant(c: Context, direction: Direction): void {
  if (direction === "in" && (c.stage === "vertex" || c.has("es300"))) c.fail("This input cannot be invariant.");
}

export function addPort(
  c: Context,
  name: string,
  place: Expression,
  direction: Direction,
  qualifiers: Qualifiers,
  location = qualifiers.layout?.get("location"),
): Mutable<Port> {
  const { type } = place;
  const varies = isVarying(c, direction);
  const what = `A ${c.stage} ${direction}put`;
  const own = varies ? ["interpolation", "sampling"] : direction === "out" ? ["index"] : [];
  const hasLocation = !(varies && c.dialect.es && c.dialect.version < 310);
  allowOnly(c, qualifiers, what, [
    "storage",
    "precision",
    "precise",
    "invariant",
    hasLocation ? "location" : "",
    ...own,
  ]);
  if (qualifiers.invariant) checkInvariant(c, direction);
  if (!mayCross(c, type, direction)) c.fail(`${what} cannot be ${glslName(type)}.`);

  const blendSource = qualifiers.layout?.get("index");
  if (blendSource! > 1) c.fail('"index" must be 0 or 1.');
  const port = newPort(name, place, c.here());
  qualify(port, qualifiers);
  port.location = location;
  if (blendSource) port.blendSource = blendSource;
  if (varies && port.interpolation !== "flat" && isOrHolds(type, isInteger)) {
    if (c.stage === "fragment" || c.dialect.es) c.fail(`"${name}" holds integers, so it must be flat.`);
    port.interpolation = "flat";
  }
  (direction === "in" ? c.linkage.inputs : c.linkage.outputs).push(port);
  return port;
}

export function locationCount(type: Type): number {
  if (type.kind === "struct") return type.members.reduce((sum, member) => sum + locationCount(member.type), 0);
  return type.kind === "array" || type.kind === "matrix" ? partCount(type) * locationCount(partType(type)) : 1;
}

/** `invariant name;` */
export function makeInvariant(c: Context, name: Word): void {
  const symbol = c.scopes.find(name) ?? findBuiltinVariable(c, name) ?? c.undeclared(name, c.blamed);
  if (symbol.kind !== "variable" || !symbol.port || !c.isGlobal) {
    c.fail("Only an input or output can be made invariant, and only outside functions.");
  }
  checkInvariant(c, symbol.storage as Direction);
  if (symbol.isUsed) c.fail(`${quoted(name)} must be made invariant before it is used.`);
  symbol.port.invariant = true;
}

/** Declares again an array that has no length, or that another shader object has declared. */
export function matchLength(c: Context, symbol: VariableSymbol, type: Type): boolean {
  const earlier = symbol.node.type;
  if (earlier === type) return true;
  if (earlier.kind !== "array" || type.kind !== "array" || earlier.element !== type.element) return false;
  if (!isUnsized(earlier)) return isUnsized(type);
  if (type.length < symbol.reach || type.length > symbol.limit) {
    c.fail(`"${symbol.name}" cannot have ${type.length} elements, given how it is used.`);
  }
  setLength(symbol, type.length);
  return true;
}

const builtinLayouts: Record<string, readonly string[]> = {
  "frag-coord": ["origin_upper_left", "pixel_center_integer"],
  "frag-depth": ["depth_any", "depth_greater", "depth_less", "depth_unchanged"],
};

/** Gives a built-in input or output a length, qualifiers or a layout. */
export function redeclareBuiltin(c: Context, name: Word, type: Type, qualifiers: Qualifiers): void {
  const symbol = findBuiltinVariable(c, name);
  const direction = qualifiers.storage && directionOf(c, qualifiers.storage);
  const mayChange = type.kind === "array" || c.has("glsl130") || c.has("layouts") || qualifiers.invariant;
  if (!symbol?.port || !mayChange || direction !== symbol.storage || !c.isGlobal) {
    c.fail(`${quoted(name)} cannot be declared here: names that start with "gl_" are reserved.`);
  }
  if (!matchLength(c, symbol, type)) c.fail(`${quoted(name)} is ${glslName(symbol.node.type)}.`);
  const layouts = builtinLayouts[symbol.port.builtin!] ?? [];
  allowOnly(c, qualifiers, quoted(name), [
    "storage",
    "precision",
    "invariant",
    "interpolation",
    "sampling",
    ...layouts,
  ]);
  qualify(symbol.port, qualifiers);
  if (qualifiers.layout?.has("origin_upper_left")) symbol.port.originUpperLeft = true;
  if (qualifiers.layout?.has("pixel_center_integer")) symbol.port.pixelCenterInteger = true;
}
