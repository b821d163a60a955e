import { Has } from "./nodes.ts";
import {
  bool,
  i32,
  isFloatScalar,
  isIntegerScalar,
  isPlain,
  matrixType,
  plainType,
  structType,
  u32,
  vec2f,
  vec4f,
  voidType,
  type Scalar,
  type Type,
} from "./types.ts";

const scalarClasses = {
  float: isFloatScalar,
  f32: (scalar: Scalar) => scalar === "f32",
  integer: isIntegerScalar,
  number: (scalar: Scalar) => scalar !== "bool",
  signed: (scalar: Scalar) => scalar !== "bool" && scalar !== "u32",
  bool: (scalar: Scalar) => scalar === "bool",
  any: () => true,
};

/**
 * One letter for each parameter, and one for the result. The first argument's type is T, and must be what its letter
 * says: T scalar or vector, V vector, X three-vector, M matrix, Q square matrix, A atomic place, R runtime-sized
 * array place. Later letters: T the same; S its scalar; B bool and I i32, in its shape; C either B or one bool;
 * N transposed; E the outcome of an exchange; and the fixed types in `letters`.
 */
export interface Builtin {
  readonly parameters: string;
  readonly result: string;
  readonly scalars: keyof typeof scalarClasses;
  readonly takes: (scalar: Scalar) => boolean;
  /** Bits of `Has`. */
  readonly has: number;
  /** Its name in GLSL, if any version has one. The key is its name in WGSL, but for those in `glslOnly`. */
  readonly glsl: string | undefined;
}

/** Each name is `wgsl`, `wgsl=glsl` where GLSL's differs, or `wgsl=` where GLSL has none. */
const signatures = [
  ["T>T", "float", "acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract log log2"],
  ["T>T", "float", "radians sin sinh sqrt tan tanh trunc normalize"],
  ["T>T", "float", "inverseSqrt=inversesqrt round=roundEven saturate="],
  ["T>T", "f32", "dpdx=dFdx dpdy=dFdy fwidth quantizeToF16="],
  ["T>T", "f32", "dpdxCoarse=dFdxCoarse dpdyCoarse=dFdyCoarse fwidthCoarse"],
  ["T>T", "f32", "dpdxFine=dFdxFine dpdyFine=dFdyFine fwidthFine"],
  ["TT>T", "float", "atan2=atan pow step mod reflect"],
  ["TTT>T", "float", "fma mix smoothstep faceForward=faceforward"],
  ["TTS>T", "float", "refract"],
  ["TI>T", "float", "ldexp"],
  ["T>B", "float", "isnan isinf"],
  ["T>S", "float", "length"],
  ["TT>S", "float", "distance"],
  ["XT>T", "float", "cross"],
  ["VT>S", "number", "dot"],
  ["T>T", "number", "abs"],
  ["T>T", "signed", "sign"],
  ["TT>T", "number", "min max"],
  ["TTT>T", "number", "clamp"],
  ["M>N", "float", "transpose"],
  ["Q>S", "float", "determinant"],
  ["Q>T", "float", "inverse"],
  ["T>S", "bool", "all any"],
  ["TTC>T", "any", "select="],
  ["T>T", "integer", "countOneBits=bitCount reverseBits=bitfieldReverse countLeadingZeros= countTrailingZeros="],
  ["T>T", "integer", "firstLeadingBit=findMSB firstTrailingBit=findLSB"],
  ["Tuu>T", "integer", "extractBits=bitfieldExtract"],
  ["TTuu>T", "integer", "insertBits=bitfieldInsert"],
  ["4>u", "any", "pack4x8snorm=packSnorm4x8 pack4x8unorm=packUnorm4x8"],
  ["2>u", "any", "pack2x16snorm=packSnorm2x16 pack2x16unorm=packUnorm2x16 pack2x16float=packHalf2x16"],
  ["u>4", "any", "unpack4x8snorm=unpackSnorm4x8 unpack4x8unorm=unpackUnorm4x8"],
  ["u>2", "any", "unpack2x16snorm=unpackSnorm2x16 unpack2x16unorm=unpackUnorm2x16 unpack2x16float=unpackHalf2x16"],
  ["R>u", "any", "arrayLength="],
  ["A>S", "any", "atomicLoad="],
  ["AS>-", "any", "atomicStore="],
  ["AS>S", "any", "atomicAdd= atomicSub= atomicMin= atomicMax= atomicAnd= atomicOr= atomicXor= atomicExchange="],
  ["ASS>E", "any", "atomicCompareExchangeWeak="],
] as const;

type Names<List extends string> = List extends `${infer First} ${infer Rest}`
  ? Names<First> | Names<Rest>
  : List extends `${infer Name}=${string}`
    ? Name
    : List;

/** As in WGSL: `select(ifFalse, ifTrue, condition)` is eager, `round` goes to even, and nothing broadcasts. */
export type BuiltinName = Names<(typeof signatures)[number][2]>;

/** GLSL's functions that WGSL lacks. `mod` floors. */
export const glslOnly: ReadonlySet<string> = new Set(["mod", "isnan", "isinf", "inverse"]);

export const builtins: ReadonlyMap<BuiltinName, Builtin> = new Map(
  signatures.flatMap(([signature, scalars, names]) =>
    names.split(" ").map((entry): [BuiltinName, Builtin] => {
      const [name, glsl = name] = entry.split("=");
      const [parameters, result] = signature.split(">");
      const has = parameters[0] === "A" ? Has.effect : /^(dpd|fwidth)/.test(name) ? Has.derivative : 0;
      const takes = scalarClasses[scalars];
      return [name as BuiltinName, { parameters, result, scalars, takes, has, glsl: glsl || undefined }];
    }),
  ),
);

const firstLetters: Record<string, (type: Type) => boolean> = {
  V: (type) => type.kind === "vector",
  X: (type) => type.kind === "vector" && type.size === 3,
  M: (type) => type.kind === "matrix",
  Q: (type) => type.kind === "matrix" && type.columns === type.rows,
  A: (type) => type.kind === "atomic",
  R: (type) => type.kind === "array" && type.length === 0,
};

const shaped = (scalar: Scalar, type: Type): Type => plainType(scalar, isPlain(type) ? type.size : 1);

/** WGSL has no name for these structs, so its writer must never need to spell one. */
const [signedOutcome, unsignedOutcome] = [i32, u32].map((type) =>
  structType("ExchangeResult", [
    { name: "old_value", type },
    { name: "exchanged", type: bool },
  ]),
);

const letters: Record<string, (first: Type) => Type> = {
  S: (first) => plainType(first.scalar ?? "f32"),
  B: (first) => shaped("bool", first),
  C: (first) => shaped("bool", first),
  I: (first) => shaped("i32", first),
  N: (first) => (first.kind === "matrix" ? matrixType(first.scalar, first.rows, first.columns) : first),
  E: (first) => (letters.S(first) === u32 ? unsignedOutcome : signedOutcome),
  u: () => u32,
  2: () => vec2f,
  4: () => vec4f,
  "-": () => voidType,
};

/** The type that a letter of a signature stands for, given the type of the first argument. */
export const letterType = (letter: string, first: Type): Type =>
  letter === "T" ? first : (letters[letter]?.(first) ?? first);

/** Whether the built-in takes exactly the types of these arguments. */
export function takesArguments({ parameters, takes }: Builtin, args: readonly { readonly type: Type }[]): boolean {
  if (args.length !== parameters.length) return false;
  const first = args[0].type;
  if (parameters[0] === "T" ? !isPlain(first) : firstLetters[parameters[0]]?.(first) === false) return false;
  for (let i = 0; i < args.length; i++) {
    const { type } = args[i];
    if (type !== letterType(parameters[i], first) && !(parameters[i] === "C" && type === bool)) return false;
  }
  return !first.scalar || takes(first.scalar);
}
