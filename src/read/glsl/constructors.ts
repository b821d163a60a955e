import { mapped } from "../../base/lists.ts";
import { constant, construct, convert, part, swizzle } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import {
  arrayType,
  f32,
  partCount,
  partType,
  plainType,
  type MatrixType,
  type PlainType,
  type Type,
} from "../../ir/types.ts";
import { checkType } from "../guards.ts";
import type { Context } from "./context.ts";
import { coerce, isNumeric, typeList } from "./conversions.ts";
import { matrixOf, spellOut, times } from "./formulas.ts";
import { combine } from "./handles.ts";
import { glslName } from "./keywords.ts";
import { opaqueTypes } from "./opaque-types.ts";

const firstLanes = (node: Expression, count: number): Expression => swizzle(node, [0, 1, 2, 3].slice(0, count));

const componentsOf = (node: Expression): Expression[] =>
  node.type.kind === "scalar" ? [node] : times(partCount(node.type), (i) => componentsOf(part(node, i))).flat();

/** Takes the first components of the arguments, whatever their shapes. */
function fromComponents(type: PlainType | MatrixType, args: readonly Expression[]): Expression {
  const components = args.flatMap(componentsOf).map((component) => convert(component, type.scalar));
  if (type.kind !== "matrix") return construct(type, components.slice(0, type.size));
  return matrixOf(type, (i) => construct(partType(type), components.slice(i * type.rows, (i + 1) * type.rows)));
}

/** `surplus` is how many components of the last argument are not used. */
function plain(c: Context, type: PlainType, args: readonly Expression[], surplus: number): Expression {
  if (args.some((arg) => arg.type.kind === "matrix")) {
    return spellOut(c, `to_${glslName(type)}`, args, (...operands) => fromComponents(type, operands));
  }
  const parts = mapped(args, (arg, i) => {
    const used = surplus > 0 && i === args.length - 1 ? firstLanes(arg, partCount(arg.type) - surplus) : arg;
    return convert(used, type.scalar);
  });
  return construct(type, parts);
}

const identityColumn = (type: MatrixType, column: number, diagonal: Expression): Expression[] =>
  times(type.rows, (row) => (row === column ? diagonal : constant(f32, 0)));

/** What the source lacks comes from the identity. */
function resized(type: MatrixType, source: Expression): Expression {
  const { columns, rows } = source.type as MatrixType;
  return matrixOf(type, (i) => {
    const identity = identityColumn(type, i, constant(f32, 1));
    const parts = i < columns ? [firstLanes(part(source, i), Math.min(rows, type.rows))] : [];
    return construct(partType(type), [...parts, ...identity.slice(i < columns ? rows : 0)]);
  });
}

function matrix(c: Context, type: MatrixType, args: readonly Expression[]): Expression {
  const name = `to_${glslName(type)}`;
  const [first] = args;
  if (args.length === 1 && first.type.kind === "matrix") {
    c.need("after110", "Making a matrix from a matrix");
    return first.type === type ? first : spellOut(c, name, args, (source) => resized(type, source));
  }
  if (args.length === 1 && first.type.kind === "scalar") {
    return spellOut(c, name, [convert(first, "f32")], (diagonal) =>
      matrixOf(type, (i) => construct(partType(type), identityColumn(type, i, diagonal))),
    );
  }
  if (args.some((arg) => arg.type.kind === "matrix")) c.fail("A matrix that makes a matrix must be the only argument.");
  return fromWholeColumns(type, args) ?? spellOut(c, name, args, (...operands) => fromComponents(type, operands));
}

/** Gives nothing if an argument lies across two columns, and so would be used twice. */
function fromWholeColumns(type: MatrixType, args: readonly Expression[]): Expression | undefined {
  const columns: Expression[] = [];
  let parts: Expression[] = [];
  let filled = 0;
  for (const arg of args) {
    parts.push(convert(arg, "f32"));
    filled += (arg.type as PlainType).size;
    if (filled > type.rows) return undefined;
    if (filled < type.rows) continue;
    columns.push(construct(plainType("f32", type.rows), parts));
    [parts, filled] = [[], 0];
  }
  return construct(type, columns);
}

const componentCount = (type: Type): number => (type.kind === "matrix" ? type.scalarCount : (type as PlainType).size);

function numeric(c: Context, type: PlainType | MatrixType, args: readonly Expression[]): Expression | undefined {
  const needed = componentCount(type);
  let given = 0;
  for (const arg of args) {
    if (!isNumeric(arg.type)) return undefined;
    if (given >= needed) c.fail(`${glslName(type)} is given too many arguments.`);
    given += componentCount(arg.type);
  }
  const fillsAll = given === 1 || (type.kind === "matrix" && args[0]?.type.kind === "matrix");
  if (given < needed && !fillsAll) c.fail(`${glslName(type)} needs ${needed} components, and is given ${given}.`);
  return type.kind === "matrix" ? matrix(c, type, args) : plain(c, type, args, given - needed);
}

/** A composite from exactly its parts, as an array's or a struct's constructor and an initialiser list make it. */
export function fromParts(c: Context, type: Type, parts: readonly Expression[]): Expression {
  if (type.kind === "array" && type.length === 0) type = checkType(arrayType(type.element, parts.length), c.here);
  if (parts.length === 0 || parts.length !== partCount(type)) {
    c.fail(`${glslName(type)} cannot be made of ${parts.length} values.`);
  }
  const converted = parts.map((node, i) => coerce(c, node, partType(type, i), "Each value"));
  return construct(type, converted);
}

export function applyConstructor(c: Context, type: Type, args: readonly Expression[]): Expression {
  let result: Expression | undefined;
  if (isNumeric(type)) result = numeric(c, type, args);
  else if (type.kind === "struct" && opaqueTypes.has(type)) result = combine(c, type, args);
  else if (type.kind !== "void" && type.handleCount === 0) result = fromParts(c, type, args);
  return result ?? c.fail(`${glslName(type)} cannot be made of ${typeList(args)}.`);
}
