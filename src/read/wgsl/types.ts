import {
  arrayType,
  atomicType,
  comparisonSampler,
  isFloatScalar,
  matrixType,
  plainType,
  sampler,
  textureType,
  typeName,
  type MatrixType,
  type PlainType,
  type Scalar,
  type TextureShape,
  type Type,
} from "../../ir/types.ts";
import { limits } from "../../base/limits.ts";
import { checkType } from "../guards.ts";
import { leafScalar } from "./conversion.ts";
import { integerConstant, parseValue } from "./expressions.ts";
import { TEMPLATE_END, TEMPLATE_START } from "./words.ts";
import { Unsupported, type Parser, type PointerType } from "./parser.ts";
import { forbidTraits, Trait, UNCOPYABLE } from "./traits.ts";
import { words } from "../../base/wgsl-words.ts";

/** Reads what is between the brackets of a template list. */
export type Template = (p: Parser) => Type | PointerType;

/** Every type that WGSL declares. */
export const predeclaredTypes = new Map<string, Type | Template>([
  ["sampler", sampler],
  ["sampler_comparison", comparisonSampler],
  ["texture_external", textureType({ dimension: "external", sampled: "f32" })],
  ["atomic", (p) => atomicType(parseScalar(p, ["i32", "u32"]))],
  ["array", parseArray],
  ["ptr", parsePointer],
]);

/** The shapes that `vec3(...)` and `mat2x2(...)` make, where the arguments decide the scalar. */
export const inferredShapes = new Map<string, PlainType | MatrixType>();

const scalars = ["bool", "i32", "u32", "f32", "f16"] as const;

function declareShape(
  name: string,
  allowed: readonly Scalar[],
  make: (scalar: Scalar) => PlainType | MatrixType,
): void {
  predeclaredTypes.set(name, (p) => make(parseScalar(p, allowed)));
  inferredShapes.set(name, make(allowed.includes("i32") ? "abstract-int" : "abstract-float"));
  for (const scalar of allowed) {
    if (scalar !== "bool") predeclaredTypes.set(name + (scalar === "f16" ? "h" : scalar[0]), make(scalar));
  }
}

for (const scalar of scalars) predeclaredTypes.set(scalar, plainType(scalar));
for (const size of [2, 3, 4]) {
  declareShape(`vec${size}`, scalars, (scalar) => plainType(scalar, size));
  for (const rows of [2, 3, 4]) {
    declareShape(`mat${size}x${rows}`, scalars.filter(isFloatScalar), (scalar) => matrixType(scalar, size, rows));
  }
}

for (const name of words("1d 2d 2d_array 3d cube cube_array multisampled_2d")) {
  const multisampled = name === "multisampled_2d";
  const [dimension, arrayed] = (multisampled ? "2d" : name).split("_");
  const shape = { dimension: dimension as TextureShape["dimension"], arrayed: !!arrayed, multisampled };
  predeclaredTypes.set(`texture_${name}`, (p) =>
    textureType({ ...shape, sampled: parseScalar(p, ["f32", "i32", "u32"]) }),
  );
  if (dimension === "2d" || dimension === "cube") {
    predeclaredTypes.set(`texture_depth_${name}`, textureType({ ...shape, sampled: "depth" }));
  }
  if (dimension !== "cube" && !multisampled) {
    predeclaredTypes.set(`texture_storage_${name}`, (p) => textureType({ ...shape, ...parseStorageFormat(p) }));
  }
}

const texelFormats = words("8unorm 8snorm 8uint 8sint 16unorm 16snorm 16uint 16sint 16float 32uint 32sint 32float")
  .flatMap((encoding) => ["r", "rg", "rgba"].map((channels) => channels + encoding))
  .concat(words("bgra8unorm rgb10a2uint rgb10a2unorm rg11b10ufloat"));

/** Reads a predeclared word such as `uniform` or `read`, which a declaration of the same name hides. */
function parseEnumerant<Word extends string>(p: Parser, options: readonly Word[], what: string): Word {
  const at = p.position;
  const word = p.oneOf(options, what);
  return p.find(at) ? p.fail(at, `"${word}" is declared as something else, so it is not ${what}.`) : word;
}

function parseStorageFormat(p: Parser): Pick<TextureShape, "sampled" | "storage"> {
  const format = parseEnumerant(p, texelFormats, "a texel format");
  p.expect(",");
  const access = parseEnumerant(p, ["read", "write", "read_write"], "an access mode");
  const sampled = format.endsWith("uint") ? "u32" : format.endsWith("sint") ? "i32" : "f32";
  return { sampled, storage: { format, access } };
}

function parseScalar<Allowed extends Scalar>(p: Parser, allowed: readonly Allowed[]): Allowed {
  const at = p.position;
  const type = parseType(p);
  if (type.kind === "scalar" && allowed.includes(type.scalar as Allowed)) return type.scalar as Allowed;
  return p.fail(at, `Expected one of ${allowed.join(", ")}, but found ${typeName(type)}.`);
}

/** Goes past a comma, and says whether the template list has another argument. */
const hasAnother = (p: Parser): boolean => p.accept(",") && p.tag !== TEMPLATE_END;

export function checkedArray(p: Parser, element: Type, length: number, at: number): Type {
  forbidTraits(p, element, Trait.runtimeSized | Trait.handle, "An array", at);
  // A compute shader's buffer may well be this large, and must not stand in the way of the other stages.
  if (element.scalarCount * length > limits.typeSize) {
    throw new Unsupported(at, `The type holds more than ${limits.typeSize} values.`);
  }
  return checkType(arrayType(element, length), () => p.span(at));
}

function parseArray(p: Parser): Type {
  const at = p.position;
  const element = parseType(p);
  if (!hasAnother(p)) return checkedArray(p, element, 0, at);
  const lengthAt = p.position;
  const length = parseValue(p);
  if (length.value === undefined && p.scopes.depth === 0) {
    throw new Unsupported(lengthAt, "Only a compute shader can use an array whose length is not constant.");
  }
  return checkedArray(p, element, integerConstant(p, length, 1, lengthAt), at);
}

export function parseAddressSpace(p: Parser): PointerType["space"] {
  const at = p.position;
  const space = parseEnumerant(
    p,
    ["function", "private", "uniform", "storage", "workgroup", "immediate"],
    "an address space",
  );
  if (space === "workgroup") throw new Unsupported(at, "Only a compute shader can use workgroup memory.");
  if (space === "immediate") throw new Unsupported(at, "Immediate data is not supported. Use a uniform buffer.");
  return space;
}

/** Reads the access mode that may follow, and says whether the memory can be written. */
export function parseWritable(p: Parser, space: PointerType["space"]): boolean {
  if (!hasAnother(p)) return space === "function" || space === "private";
  if (space !== "storage") p.fail(p.position, "Only the storage address space takes an access mode.");
  return parseEnumerant(p, ["read", "read_write"], "an access mode of a buffer") === "read_write";
}

/** Refuses a type that a variable in the address space cannot have. */
export function checkStorable(p: Parser, { space, type, writable }: Omit<PointerType, "kind">, at: number): void {
  const isBuffer = space === "uniform" || space === "storage";
  const forbidden = space === "storage" ? Trait.handle | (writable ? 0 : Trait.atomic) : UNCOPYABLE;
  const holder = space === "storage" && !writable ? "Read-only storage" : `The ${space} address space`;
  forbidTraits(p, type, forbidden | (isBuffer ? Trait.bool : 0), holder, at);
}

function parsePointer(p: Parser): PointerType {
  const space = parseAddressSpace(p);
  p.expect(",");
  const at = p.position;
  const type = parseType(p);
  const pointer: PointerType = { kind: "pointer-type", space, type, writable: parseWritable(p, space) };
  checkStorable(p, pointer, at);
  return pointer;
}

export function parseTypeOrPointer(p: Parser): Type | PointerType {
  const at = p.position;
  const name = p.name();
  const meaning = p.find(at);
  if (meaning?.kind === "type") return meaning.type;
  if (meaning?.kind === "pointer-type") return meaning;
  if (meaning) p.fail(at, `"${name}" is not a type.`);
  const known = (p.words[at].type ??= predeclaredTypes.get(name)) ?? p.undeclared(at, predeclaredTypes.keys());
  if (typeof known !== "function") {
    if (leafScalar(known) === "f16") p.requireExtension("f16", at);
    return known;
  }
  if (!p.accept(TEMPLATE_START)) p.fail(at, `"${name}" needs its arguments, between "<" and ">".`);
  p.nesting.enter();
  const type = known(p);
  p.nesting.leave();
  p.accept(",");
  p.expect(TEMPLATE_END);
  return type;
}

export function parseType(p: Parser): Type {
  const at = p.position;
  const type = parseTypeOrPointer(p);
  return type.kind === "pointer-type" ? p.fail(at, "Only a parameter or a let can be a pointer.") : type;
}
