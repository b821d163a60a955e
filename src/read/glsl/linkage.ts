import { openGlConventions } from "../../ir/conventions.ts";
import { fail } from "../../base/error.ts";
import { mapped } from "../../base/lists.ts";
import type { Span } from "../../base/source.ts";
import { call } from "../../ir/expressions.ts";
import { Helpers } from "../../ir/helpers.ts";
import type { Module, Port, Stage } from "../../ir/module.ts";
import type { Expression, FunctionDeclaration, Variable } from "../../ir/nodes.ts";
import { evaluate } from "../../ir/statements.ts";
import { structType, voidType, type Member, type StructType, type Type } from "../../ir/types.ts";
import { orderCalls } from "../call-graph.ts";
import { builtinPorts, checkBuiltinOutputs } from "./builtin-variables.ts";
import type { Context } from "./context.ts";
import { Emitter } from "./emitter.ts";
import { isUnsized, setLength, variableOf, type UserFunction, type Uses, type VariableSymbol } from "./symbols.ts";

const calleesOf = ({ callees }: Uses): Set<UserFunction> => callees;

/** What the shader objects of one stage share. They are read into it one after another. */
export class Linkage {
  readonly stage: Stage;
  /** Between functions, it holds the initialisers of globals that are not constant. */
  readonly out = new Emitter();
  readonly helpers = new Helpers();
  readonly equalities = new Map<Type, FunctionDeclaration>();
  /** By name and parameter types. */
  readonly functions = new Map<string, UserFunction>();
  /** The functions that may assign a global, which is any that has no body yet, and those with `out` parameters. */
  readonly globalWriters = new Set<FunctionDeclaration>();
  readonly argumentWriters = new Set<FunctionDeclaration>();
  readonly globals = new Map<string, VariableSymbol>();
  readonly initialValues = new Map<string, Expression>();
  readonly portQualifiers = new Map<string, string>();
  readonly builtins = new Map<string, VariableSymbol>();
  readonly globalUses: Uses = { callees: new Set(), builtins: new Set() };
  readonly inputs: Port[] = [];
  readonly outputs: Port[] = [];
  readonly resources: Variable[] = [];
  /** Arrays that were declared with no length. */
  readonly unsized: VariableSymbol[] = [];
  /** Vulkan's textures and samplers as they are when they compare, and those that are also used without. */
  readonly comparisonTwins = new Map<Variable, Variable>();
  readonly plainlyUsed = new Set<Variable>();
  handlesListed = 0;
  isAllInvariant = false;
  /** Set when a shader with no `#version` turns out to have `in`, `out` or `layout`. */
  needsModernDialect = false;
  readonly #structs = new Map<string, { readonly type: StructType; readonly owner: Context }>();

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** A global struct is the same type as one that another shader object defines alike. */
  struct(c: Context, name: string, members: readonly Member[]): StructType {
    if (!c.isGlobal) return structType(name, members);
    const key = [name, ...members.map((member) => `${member.name} ${member.type.id}`)].join();
    const earlier = this.#structs.get(key);
    const type = earlier && earlier.owner !== c ? earlier.type : structType(name, members);
    this.#structs.set(key, { type, owner: c });
    return type;
  }

  /** `start` is where a fault of the whole stage is reported. */
  module(entry: UserFunction | undefined, start: Span): Module {
    orderCalls(this.functions.values(), calleesOf);
    if (!entry?.isDefined) fail(start, `The ${this.stage} shader has no main function.`);
    const reached = orderCalls([...this.globalUses.callees, entry], calleesOf);
    const functions: FunctionDeclaration[] = mapped(reached, ({ name, at, isDefined, declaration }) =>
      isDefined ? declaration : fail(at, `"${name}" is declared and called, but never defined.`),
    );
    for (const symbol of this.unsized) if (isUnsized(symbol.node.type)) setLength(symbol, symbol.reach || 1);

    const run = [evaluate(call(entry.declaration, []))];
    const body = this.out.take(0);
    if (body.length > 0) {
      const initializer = { name: "initializeGlobals", parameters: [], result: voidType, body };
      functions.push(initializer);
      run.unshift(evaluate(call(initializer, [])));
    }

    checkBuiltinOutputs(this, start);
    const resources = mapped(this.resources, (resource) => this.#asUsed(resource));
    const { stage, inputs, outputs } = this;
    for (const symbol of this.builtins.values()) {
      if (!this.globalUses.builtins.has(symbol) && !reached.some(({ builtins }) => builtins.has(symbol))) continue;
      if (symbol.storage === "uniform") resources.push(variableOf(symbol));
      else if (symbol.port) (symbol.storage === "in" ? inputs : outputs).push(...builtinPorts(symbol, this));
    }
    return { conventions: openGlConventions, stage, name: entry.name, inputs, outputs, resources, functions, run };
  }

  #asUsed(resource: Variable): Variable {
    const twin = this.comparisonTwins.get(resource);
    if (twin && this.plainlyUsed.has(resource)) {
      fail(resource.at, `"${resource.name}" is used both in a shadow sampler and in another kind.`);
    }
    return twin ?? resource;
  }
}
