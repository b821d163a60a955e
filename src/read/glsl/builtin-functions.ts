import { mapped } from "../../base/lists.ts";
import { builtins, takesArguments, type Builtin, type BuiltinName } from "../../ir/builtins.ts";
import {
  binary,
  bitcast,
  builtin,
  constant,
  convert,
  literal,
  part,
  splat,
  unary,
  zero,
} from "../../ir/expressions.ts";
import { Has, type BinaryOperator, type Expression } from "../../ir/nodes.ts";
import { binaryType } from "../../ir/operators.ts";
import { f32, i32, isPlain, matrixType, plainType, vec2f, type PlainType, type Scalar } from "../../ir/types.ts";
import { useBuiltinVariable } from "./builtin-variables.ts";
import type { Context } from "./context.ts";
import { isNumeric, promote, promoteToMatch } from "./conversions.ts";
import type { Feature } from "./dialect.ts";
import { byColumns, matrixOf, spellOut } from "./formulas.ts";
import { applyLookup, lookupNamed } from "./lookups.ts";

/** Gives nothing for arguments that the function does not take. */
type Apply = (c: Context, args: readonly Expression[]) => Expression | undefined;

/** The arguments that may together be scalars while the others are vectors. */
const broadcasts: Partial<Record<BuiltinName, readonly number[]>> = {
  mod: [1],
  min: [1],
  max: [1],
  clamp: [1, 2],
  mix: [2],
  step: [0],
  smoothstep: [0, 1],
};

function broadcast(name: BuiltinName, args: Expression[]): void {
  const positions = broadcasts[name];
  if (!positions?.every((i) => args[i].type.kind === "scalar")) return;
  const { type } = args[positions[0] === 0 ? args.length - 1 : 0];
  if (type.kind === "vector") for (const i of positions) args[i] = splat(args[i], type.size);
}

/** The scalar type that the arguments are promoted to. */
function commonScalar(
  c: Context,
  name: BuiltinName,
  { parameters, scalars }: Builtin,
  args: readonly Expression[],
): Scalar {
  if (parameters === "u") return "u32";
  const takesIntegers = scalars === "integer" || scalars === "number" || scalars === "signed";
  // Mesa lends 1.10 and 1.20 the integer functions of 1.30.
  if (!takesIntegers || name === "dot" || (c.has("es") && !c.has("glsl130"))) return "f32";
  const has = (scalar: Scalar): boolean => args.some(({ type }) => isNumeric(type) && type.scalar === scalar);
  return has("f32") ? "f32" : has("u32") ? "u32" : "i32";
}

/** A function of the IR's table, with GLSL's conversions and broadcasts. */
function fromTable(c: Context, name: BuiltinName, args: readonly Expression[]): Expression | undefined {
  const signature = builtins.get(name)!;
  // Floats need no conversion.
  if (args[0]?.type.scalar === "f32" && takesArguments(signature, args)) return builtin(name, args, c.here());
  const { parameters } = signature;
  if (args.length !== parameters.length) return undefined;
  const scalar = commonScalar(c, name, signature, args);
  const operands = mapped(args, (arg, i) => {
    if (parameters[i] === "u" && i > 0) return arg.type === i32 ? convert(arg, "u32") : arg;
    return parameters[i] === "I" ? arg : promote(c, arg, scalar);
  });
  if ((operands[0].type as PlainType).scalar !== scalar) return undefined;
  broadcast(name, operands);
  return exactly(c, name, operands);
}

function exactly(c: Context, name: BuiltinName, args: readonly Expression[]): Expression | undefined {
  return takesArguments(builtins.get(name)!, args) ? builtin(name, args, c.here()) : undefined;
}

/** Two arguments, brought to one scalar type. */
const paired =
  (apply: (c: Context, a: Expression, b: Expression) => Expression | undefined): Apply =>
  (c, args) =>
    args.length === 2 ? apply(c, promoteToMatch(c, args[0], args[1]), promoteToMatch(c, args[1], args[0])) : undefined;

const single =
  (apply: (c: Context, operand: Expression, type: PlainType) => Expression | undefined): Apply =>
  (c, args) =>
    args.length === 1 && isPlain(args[0].type) ? apply(c, args[0], args[0].type) : undefined;

const comparison = (operator: BinaryOperator): Apply =>
  paired((_, a, b) =>
    a.type.kind === "vector" && binaryType(operator, a.type, b.type) ? binary(operator, a, b) : undefined,
  );

const ofBools = (apply: (operand: Expression) => Expression): Apply =>
  single((_, operand, { scalar, size }) => (scalar === "bool" && size > 1 ? apply(operand) : undefined));

const reinterpret = (from: Scalar, to: Scalar): Apply =>
  single((c, operand, { size }) => {
    const promoted = promote(c, operand, from);
    return promoted.type === plainType(from, size) ? bitcast(promoted, plainType(to, size)) : undefined;
  });

const signedResult =
  (name: BuiltinName): Apply =>
  (c, args) => {
    const result = fromTable(c, name, args);
    return result && convert(result, "i32");
  };

/** The specification lets noise be 0, as Mesa has it. */
const noise = (size: number): Apply =>
  single((c, operand) => {
    if ((promote(c, operand, "f32").type as PlainType).scalar !== "f32") return undefined;
    c.out.drop(operand);
    return zero(plainType("f32", size));
  });

const mix: Apply = (c, args) => {
  if (args.length !== 3 || args[2].type.scalar !== "bool") return fromTable(c, "mix", args);
  const [a, b, choice] = args;
  const values = c.has("glsl400") ? [promoteToMatch(c, a, b), promoteToMatch(c, b, a)] : [a, b];
  const operands = c.has("glsl400") ? values : values.map((value) => promote(c, value, "f32"));
  const fits = c.has("glsl130") && (a.type as PlainType).size === (choice.type as PlainType).size;
  return fits ? exactly(c, "select", [...operands, choice]) : undefined;
};

const outerProduct: Apply = (c, args) => {
  const operands = args.map((arg) => promote(c, arg, "f32"));
  if (args.length !== 2 || operands.some(({ type }) => type.kind !== "vector" || type.scalar !== "f32")) return;
  const [rows, columns] = operands.map(({ type }) => (type as PlainType).size);
  return spellOut(c, "outerProduct", operands, (column, row) =>
    matrixOf(matrixType("f32", columns, rows), (i) => binary("*", column, part(row, i))),
  );
};

const dot: Apply = (c, args) => {
  if (args.length !== 2 || args[0].type.kind !== "scalar") return fromTable(c, "dot", args);
  const [a, b] = args.map((arg) => promote(c, arg, "f32"));
  return a.type === f32 && b.type === f32 ? binary("*", a, b) : undefined;
};

/** Drivers compute log(x + sqrt(x * x + 1)), which cancels to nothing for a large negative x. */
const asinh: Apply = (c, args) =>
  fromTable(c, "asinh", args) &&
  spellOut(c, "signedAsinh", [convert(args[0], "f32")], (x) =>
    binary("*", builtin("sign", [x]), builtin("asinh", [builtin("abs", [x])])),
  );

/** A number too large for 16 bits packs as an infinity, whose bits follow the largest one's. WGSL leaves that open. */
const packHalf2x16: Apply = (c, args) =>
  fromTable(c, "pack2x16float", args) &&
  spellOut(c, "packHalves", [convert(args[0], "f32")], (x) => {
    const isTooLarge = binary(">=", builtin("abs", [x]), literal(vec2f, 65520));
    const largest = binary("*", builtin("sign", [x]), literal(f32, 65504));
    const carries = builtin("dot", [convert(isTooLarge, "u32"), constant(plainType("u32", 2), [1, 2 ** 16])]);
    return binary("+", builtin("pack2x16float", [builtin("select", [x, largest, isTooLarge])]), carries);
  });

const ftransform: Apply = (c, args) =>
  args.length === 0
    ? binary("*", useBuiltinVariable(c, "gl_ModelViewProjectionMatrix"), useBuiltinVariable(c, "gl_Vertex"))
    : undefined;

/** What the IR's table lacks, or has in another form. */
const particular: Record<string, Apply> = {
  atan: (c, args) => fromTable(c, args.length === 2 ? "atan2" : "atan", args),
  round: (c, args) => fromTable(c, "round", args),
  truncate: (c, args) => fromTable(c, "trunc", args),
  asinh,
  packHalf2x16,
  mix,
  dot,
  outerProduct,
  ftransform,
  // It needs to know what its argument is a part of, so calls.ts has it.
  modf: () => undefined,
  matrixCompMult: paired((c, a, b) =>
    a.type.kind === "matrix" && a.type === b.type ? byColumns(c, "*", a, b) : undefined,
  ),
  lessThan: comparison("<"),
  lessThanEqual: comparison("<="),
  greaterThan: comparison(">"),
  greaterThanEqual: comparison(">="),
  equal: comparison("=="),
  notEqual: comparison("!="),
  all: ofBools((operand) => builtin("all", [operand])),
  any: ofBools((operand) => builtin("any", [operand])),
  not: ofBools((operand) => unary("!", operand)),
  floatBitsToInt: reinterpret("f32", "i32"),
  floatBitsToUint: reinterpret("f32", "u32"),
  intBitsToFloat: reinterpret("i32", "f32"),
  uintBitsToFloat: reinterpret("u32", "f32"),
  bitCount: signedResult("countOneBits"),
  findMSB: signedResult("firstLeadingBit"),
  findLSB: signedResult("firstTrailingBit"),
  noise1: noise(1),
  noise2: noise(2),
  noise3: noise(3),
  noise4: noise(4),
};

/** The functions that not every version has. */
const laterFunctions: Partial<Record<Feature, string>> = {
  desktop: "noise1 noise2 noise3 noise4 ftransform",
  glsl120: "transpose outerProduct",
  glsl130: "sinh cosh tanh asinh acosh atanh trunc round roundEven modf isnan isinf",
  glsl140: "determinant inverse",
  bitEncoding: "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat",
  packing: "packSnorm2x16 packUnorm2x16 packHalf2x16 unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16",
  glsl400:
    "fma ldexp bitCount bitfieldReverse bitfieldExtract bitfieldInsert findMSB findLSB " +
    "packSnorm4x8 packUnorm4x8 unpackSnorm4x8 unpackUnorm4x8",
  gpuShader4: "truncate",
  derivativeControl: "dFdxCoarse dFdyCoarse fwidthCoarse dFdxFine dFdyFine fwidthFine",
};

interface BuiltinFunction {
  readonly apply: Apply;
  feature: Feature;
  stage?: string;
}

const functions = new Map<string, BuiltinFunction>();
for (const [name, { glsl, has }] of builtins) {
  const stage = has & Has.derivative ? "fragment" : undefined;
  if (glsl) functions.set(glsl, { apply: (c, args) => fromTable(c, name, args), feature: "always", stage });
}
for (const [name, apply] of Object.entries(particular)) {
  functions.set(name, { apply, feature: "always", stage: apply === ftransform ? "vertex" : undefined });
}
for (const [feature, names] of Object.entries(laterFunctions)) {
  for (const name of names.split(" ")) functions.get(name)!.feature = feature as Feature;
}

/** How to apply the built-in function of this name, if this dialect and stage have one. */
export function builtinFunction(c: Context, name: string): Apply | undefined {
  const found = functions.get(name);
  if (found) {
    const isThere = (found.feature === "always" || c.has(found.feature)) && (found.stage ?? c.stage) === c.stage;
    return isThere ? found.apply : undefined;
  }
  const lookup = lookupNamed(name);
  if (!lookup || !c.has(lookup.feature) || (lookup.shape && c.has("es300"))) return undefined;
  return (c, args) => applyLookup(c, lookup, args);
}

/** Explains a built-in function that this dialect or stage lacks. */
export function refuseUnavailable(c: Context, name: string): void {
  const found = functions.get(name) ?? lookupNamed(name);
  if (!found) return;
  c.need(found.feature, `"${name}"`);
  c.fail("apply" in found ? `"${name}" is for the ${found.stage} stage only.` : `GLSL ES 3 has no "${name}".`);
}
