import { mapped } from "../../base/lists.ts";
import { builtins, glslOnly, letterType, takesArguments, type Builtin, type BuiltinName } from "../../ir/builtins.ts";
import { builtin, splat } from "../../ir/expressions.ts";
import { Has, type Expression } from "../../ir/nodes.ts";
import type { Scalar, Type } from "../../ir/types.ts";
import { partsOf, zipValues } from "../../ir/values.ts";
import { rootOf } from "../../ir/walk.ts";
import { checkArgumentCount, type CallSite } from "./calls.ts";
import { commonScalar, defaultScalar, isAbstract, leafScalar, toScalar } from "./conversion.ts";
import { load } from "./expressions.ts";
import { noteUse, operandName } from "./memory.ts";
import { checkConstant } from "./operators.ts";
import type { Parser } from "./parser.ts";
import { spelledOut } from "./spelled-out.ts";
import { textureFunctions } from "./textures.ts";

export type BuiltinFunction = (p: Parser, site: CallSite) => Expression;

export function refuseArguments(p: Parser, { name, at, operands }: CallSite): never {
  return p.fail(at, `"${name}" does not take (${operands.map(operandName).join(", ")}).`);
}

/** The letters of a signature whose arguments all have one scalar. */
const SHARING_LETTERS = "TVXMQS";

/** The IR lets these take scalars, as GLSL does. */
const vectorsOnly: ReadonlySet<string> = new Set(["normalize", "reflect", "refract", "faceForward"]);

/** The scalar that abstract arguments take. It stays abstract only if the call is constant and has such an overload. */
function chooseScalar({ parameters, scalars }: Builtin, args: readonly Expression[]): Scalar | undefined {
  let scalar: Scalar | undefined;
  let staysAbstract = scalars !== "f32" && scalars !== "integer";
  for (let i = 0; i < args.length; i++) {
    if (SHARING_LETTERS.includes(parameters[i])) scalar = commonScalar(scalar, leafScalar(args[i].type));
    if (args[i].value === undefined) staysAbstract = false;
  }
  if (scalar === "abstract-int" && (scalars === "float" || scalars === "f32")) scalar = "abstract-float";
  return staysAbstract ? scalar : scalar && defaultScalar(scalar);
}

/** Arguments that WGSL refuses when they are constant, whether or not the others are. */
const constantRules: Partial<Record<BuiltinName, [number[], (a: number, b: number) => boolean, string]>> = {
  clamp: [[1, 2], (low, high) => low > high, "a low limit above its high one"],
  smoothstep: [[0, 1], (low, high) => low === high, "equal edges"],
  extractBits: [[1, 2], (offset, count) => offset + count > 32, "bits past the 32nd"],
  insertBits: [[2, 3], (offset, count) => offset + count > 32, "bits past the 32nd"],
  ldexp: [[1], (exponent) => exponent > 128, "an exponent above 128"],
};

function checkConstantArguments(p: Parser, name: BuiltinName, args: readonly Expression[], at: number): void {
  const rule = constantRules[name];
  if (!rule) return;
  const [positions, isBad, fault] = rule;
  const values = mapped(positions, (i) => args[i].value);
  if (!values.every((value) => value !== undefined)) return;
  if (partsOf(zipValues(values, (a, b) => Number(isBad(a, b)))).includes(1)) p.fail(at, `"${name}" has ${fault}.`);
}

/** Gives abstract arguments the types that the signature asks for. */
function convertArguments(p: Parser, signature: Builtin, args: Expression[], starts: readonly number[]): void {
  const { parameters } = signature;
  const scalar = chooseScalar(signature, args);
  for (let i = 0; i < args.length; i++) {
    const follows = SHARING_LETTERS.includes(parameters[i]) && parameters[0] !== "A";
    args[i] = toScalar(p, args[i], follows ? scalar : leafScalar(letterType(parameters[i], args[0].type)), starts[i]);
  }
}

const isConstant = ({ value }: Expression): boolean => value !== undefined;

const hasAbstractType = ({ value, type }: Expression): boolean => value !== undefined && isAbstract(leafScalar(type));

/** A built-in that the IR has too. */
function callBuiltin(p: Parser, name: BuiltinName, signature: Builtin, site: CallSite): Expression {
  const { at, operands, starts } = site;
  const { parameters } = signature;
  checkArgumentCount(p, site, parameters.length);
  const takesPointer = parameters[0] === "A" || parameters[0] === "R";
  const args = mapped(operands, (operand, i) => {
    if (i > 0 || !takesPointer) return load(p, operand, starts[i]);
    return operand.kind === "pointer" ? operand.place : refuseArguments(p, site);
  });
  if (args.some(hasAbstractType)) convertArguments(p, signature, args, starts);
  const first = args[0].type;
  if (name === "mix" && first.kind === "vector") args[2] = splat(args[2], first.size);
  if (!takesArguments(signature, args) || (first.kind === "scalar" && vectorsOnly.has(name))) refuseArguments(p, site);
  if (args.some(isConstant)) checkConstantArguments(p, name, args, at);
  if (signature.has & Has.derivative) {
    p.usage.fragmentOnly ??= at;
    // The IR would fold this to 0, but in WGSL it is never a constant expression.
    if (args[0].value !== undefined) args[0] = p.helpers.call("identity", [args[0]], (operand) => operand);
  }
  if (parameters[0] === "A") noteUse(p, rootOf(args[0])!, name !== "atomicLoad");
  return checkConstant(p, builtin(name, args, p.span(at)), at);
}

/** WGSL cannot name the struct that `atomicCompareExchangeWeak` gives, so output must never need a declaration of it. */
export const isExchangeResult = (p: Parser, type: Type): boolean =>
  type.kind === "struct" && !p.structs.has(type) && type.members[1].name === "exchanged";

export const builtinFunctions = new Map<string, BuiltinFunction>([...spelledOut, ...textureFunctions]);
for (const [name, signature] of builtins) {
  if (!glslOnly.has(name)) builtinFunctions.set(name, (p, site) => callBuiltin(p, name, signature, site));
}

export const isUnsupportedFunction = (name: string): boolean =>
  name.endsWith("Barrier") || ["subgroup", "quad", "workgroupUniformLoad"].some((start) => name.startsWith(start));
