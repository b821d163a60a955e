import { resourceAt } from "../../ir/module.ts";
import type { Expression, Resource, Variable } from "../../ir/nodes.ts";
import { assign, declare, variable } from "../../ir/statements.ts";
import type { Type } from "../../ir/types.ts";
import type { Context } from "./context.ts";
import { areEqualConstants } from "./formulas.ts";
import { splitVariable } from "./handles.ts";
import { glslName } from "./keywords.ts";
import { addPort, directionOf, matchLength, type Direction } from "./ports.ts";
import { allowOnly, type Qualifiers } from "./qualifiers.ts";
import { isUnsized, symbolFor, variableOf, variableSymbol, type Storage, type VariableSymbol } from "./symbols.ts";
import type { Word } from "./words.ts";

/** One name in a declaration. */
export interface Declarator {
  readonly name: Word;
  readonly at: number;
  readonly type: Type;
  readonly qualifiers: Qualifiers;
  /** Already of `type`. */
  readonly value: Expression | undefined;
}

const plainQualifiers = ["precision", "precise"];
const constantQualifiers = [...plainQualifiers, "constant", "constant_id"];

/** Shader objects may each give a global a value only if it is the same constant. */
function noteInitialValue(c: Context, name: string, node: Expression): void {
  const earlier = c.linkage.initialValues.get(name);
  if (earlier && !areEqualConstants(earlier, node)) c.fail(`Another shader object gives "${name}" another value.`);
  c.linkage.initialValues.set(name, node);
}

function declareConstant(c: Context, { name, type, qualifiers, value }: Declarator): VariableSymbol {
  allowOnly(c, qualifiers, "A constant", constantQualifiers);
  if (!value) c.fail(`The constant "${name.text}" needs a value.`);
  if (value.value === undefined && (c.isGlobal || !c.has("glsl420"))) {
    c.fail(`The value of "${name.text}" must be a constant expression.`);
  }
  if (c.isGlobal) {
    noteInitialValue(c, name.text, value);
    return symbolFor(variable(name.text, type, "constant", { value: value.value, initial: value }), "const");
  }
  // One that is not known yet is a variable, which a switch can declare ahead of its cases.
  const local = variable(name.text, type, value.value === undefined ? "function" : "let", { value: value.value });
  c.out.add(declare(local, value));
  return symbolFor(local, "const");
}

function declareLocal(c: Context, { name, type, qualifiers, value }: Declarator): VariableSymbol {
  allowOnly(c, qualifiers, "A local variable", plainQualifiers);
  const local = variable(name.text, type, "function");
  c.out.add(declare(local, value));
  return symbolFor(local, "plain");
}

/** The global that other shader objects know by `key`, or else a new one. */
export function sharedGlobal(
  c: Context,
  key: string,
  type: Type,
  storage: Storage,
  create: () => VariableSymbol,
): VariableSymbol {
  const earlier = c.linkage.globals.get(key);
  if (earlier && (earlier.storage !== storage || !matchLength(c, earlier, type))) {
    c.fail(`"${earlier.name}" is already declared differently, as ${glslName(earlier.node.type)}.`);
  }
  const symbol = earlier ?? create();
  c.linkage.globals.set(key, symbol);
  return symbol;
}

export function slotOf({ layout }: Qualifiers, element = 0): Resource {
  const binding = layout?.get("binding");
  const group = layout?.get("set");
  if (binding !== undefined) return { group: group ?? 0, binding: binding + element };
  return group === undefined ? {} : { group };
}

function createUniform(c: Context, { name: { text }, type, qualifiers }: Declarator): VariableSymbol {
  const at = c.here();
  const add = (resource: Variable): Variable => (c.linkage.resources.push(resource), resource);
  const loose = (data: Type): Variable => add(variable(text, data, "loose", { at }));
  if (type.handleCount === 0) return symbolFor(loose(type), "uniform");

  // OpenGL gives an array's elements bindings in a row. Vulkan gives them all one, which the first keeps.
  const { group, binding } = slotOf(qualifiers);
  let count = 0;
  const node = splitVariable(c, text, type, loose, (name, handle, details) => {
    const hasBinding = binding !== undefined && !details.samplerOf && (count === 0 || !qualifiers.layout?.has("set"));
    const slot = hasBinding ? slotOf(qualifiers, count++) : group === undefined ? {} : { group };
    return add(variable(name, handle, "handle", { at, resource: resourceAt(slot, details) }));
  });
  return variableSymbol(text, node, "uniform");
}

function initializeGlobal(c: Context, symbol: VariableSymbol, value: Expression): void {
  if (symbol.storage === "in" || symbol.storage === "out") c.fail("An input or output cannot have an initial value.");
  noteInitialValue(c, symbol.name, value);
  if (value.value !== undefined) variableOf(symbol).initial = value;
  else if (symbol.storage === "uniform") c.fail("A uniform's initial value must be a constant expression.");
  else {
    // ES 1.00 forbids it too, but browsers allow it, and shaders rely on that.
    if (c.has("es300")) c.need("globalInitializers", "A global's initial value that is not constant");
    c.out.add(assign(symbol.node, value));
  }
}

const createPrivate = (c: Context, { name, type }: Declarator, storage: Storage): VariableSymbol =>
  symbolFor(variable(name.text, type, "private", { at: c.here() }), storage);

function declarePort(c: Context, declarator: Declarator, direction: Direction): VariableSymbol {
  const { name, type, qualifiers } = declarator;
  const spelling = `${qualifiers.invariant} ${qualifiers.sampling} ${qualifiers.interpolation ?? "smooth"}`;
  if ((c.linkage.portQualifiers.get(name.text) ?? spelling) !== spelling) {
    c.fail(`Another shader object gives "${name.text}" other qualifiers.`);
  }
  c.linkage.portQualifiers.set(name.text, spelling);
  return sharedGlobal(c, name.text, type, direction, () => {
    const created = createPrivate(c, declarator, direction);
    created.port = addPort(c, name.text, created.node, direction, qualifiers);
    return created;
  });
}

function declareGlobal(c: Context, declarator: Declarator): VariableSymbol {
  const { name, type, qualifiers, value } = declarator;
  const { storage = "plain" } = qualifiers;
  let symbol: VariableSymbol;
  if (storage === "plain") {
    allowOnly(c, qualifiers, "A global variable", plainQualifiers);
    symbol = sharedGlobal(c, name.text, type, storage, () => createPrivate(c, declarator, storage));
  } else if (storage === "uniform") {
    allowOnly(c, qualifiers, "A uniform", ["storage", "precision", "location", "set", "binding"]);
    if (value) c.need("conversions", "A uniform's initial value");
    symbol = sharedGlobal(c, name.text, type, storage, () => createUniform(c, declarator));
  } else {
    symbol = declarePort(c, declarator, directionOf(c, storage));
  }
  if (value) initializeGlobal(c, symbol, value);
  return symbol;
}

export function declareVariable(c: Context, declarator: Declarator): void {
  const { name, at, type, qualifiers, value } = declarator;
  const earlier = c.scopes.findHere(name);
  const mayGiveLength = earlier?.kind === "variable" && isUnsized(earlier.node.type);
  if (mayGiveLength && matchLength(c, earlier, type)) {
    if (value && c.isGlobal) initializeGlobal(c, earlier, value);
    else if (value) c.out.add(assign(earlier.node, value));
    return;
  }
  if (earlier) c.fail(`"${name.text}" is already declared in this scope.`);
  if (type.handleCount > 0 && (qualifiers.storage !== "uniform" || value)) {
    c.fail(`${glslName(type)} is opaque, so it can only be a parameter or a uniform with no initial value.`);
  }
  if (isUnsized(type) && c.dialect.es) c.fail("In GLSL ES, an array needs a length or an initial value.");

  const declare = qualifiers.constant ? declareConstant : c.isGlobal ? declareGlobal : declareLocal;
  const symbol = declare(c, declarator);
  if (isUnsized(type)) c.linkage.unsized.push(symbol);
  c.declare(name, symbol, at);
}
