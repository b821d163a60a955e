import type { Span } from "../../base/source.ts";
import { reference } from "../../ir/expressions.ts";
import type { Port } from "../../ir/module.ts";
import type { Expression, FunctionDeclaration, Reference, Variable } from "../../ir/nodes.ts";
import type { Mutable } from "../../ir/shapes.ts";
import { arrayType, type ArrayType, type Type } from "../../ir/types.ts";

// What names stand for. The reader makes one pass, so it changes a few of its own nodes when it learns more: the
// length of an array that had none, the space of a parameter that is assigned, and a function's body.

export type { Mutable };

export type Storage = "plain" | "const" | "uniform" | "buffer" | "in" | "out";

export interface VariableSymbol {
  readonly kind: "variable";
  readonly name: string;
  /** Every use of the name shares this node. */
  readonly node: Expression;
  readonly storage: Storage;
  isWritable: boolean;
  isUsed: boolean;
  isAssigned: boolean;
  /** One more than the highest constant index so far. */
  reach: number;
  /** A bit for each of the first 32 elements that may be reached. */
  elements: number;
  /** The most elements that a built-in array may have. */
  limit: number;
  port: Mutable<Port> | undefined;
  isBuiltin: boolean;
}

export interface TypeSymbol {
  readonly kind: "type";
  readonly type: Type;
}

export interface Parameter {
  readonly type: Type;
  readonly direction: "in" | "out" | "inout";
  readonly isConst: boolean;
}

/** What a body, or the initialisers of the globals, refer to. */
export interface Uses {
  readonly callees: Set<UserFunction>;
  /** The built-in inputs and uniforms that it reads, and the built-in outputs that it assigns. */
  readonly builtins: Set<VariableSymbol>;
}

export interface UserFunction extends Uses {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly declaration: Mutable<FunctionDeclaration>;
  at: Span;
  isDefined: boolean;
}

export interface Overloads {
  readonly kind: "function";
  readonly functions: UserFunction[];
}

export type Meaning = VariableSymbol | TypeSymbol | Overloads;

export const variableSymbol = (name: string, node: Expression, storage: Storage): VariableSymbol => ({
  kind: "variable",
  name,
  node,
  storage,
  isWritable: storage === "plain" || storage === "out",
  isUsed: false,
  isAssigned: false,
  reach: 0,
  elements: 0,
  limit: Infinity,
  port: undefined,
  isBuiltin: false,
});

export const symbolFor = (variable: Variable, storage: Storage): VariableSymbol =>
  variableSymbol(variable.name, reference(variable), storage);

export const variableOf = ({ node }: VariableSymbol): Mutable<Variable> => (node as Reference).variable;

export const isUnsized = (type: Type): boolean => type.kind === "array" && type.length === 0;

/** Gives its length to an array that was declared without one. Until then it can only have been indexed. */
export function setLength(symbol: VariableSymbol, length: number): void {
  const node = symbol.node as Mutable<Reference>;
  node.type = variableOf(symbol).type = arrayType((node.type as ArrayType).element, length);
}
