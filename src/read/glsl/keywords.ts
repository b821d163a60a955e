import { matrixType, plainType, voidType, type Type } from "../../ir/types.ts";
import { builtinStruct } from "./builtin-uniforms.ts";
import type { Feature } from "./dialect.ts";
import { opaqueTypes } from "./opaque-types.ts";
import type { Preprocessed } from "./preprocess.ts";

interface Keyword {
  readonly kind: string;
  /** It is a keyword where the dialect has all of these. */
  readonly features: readonly Feature[];
  readonly type?: Type;
}

const keywords = new Map<string, Keyword>();
const typeNames = new Map<Type, string>();

function addType(name: string, type: Type, features: readonly Feature[], kind = "type"): void {
  keywords.set(name, { kind, features, type });
  typeNames.set(type, name);
}

addType("void", voidType, []);
for (const [scalar, name, prefix] of [
  ["f32", "float", ""],
  ["i32", "int", "i"],
  ["u32", "uint", "u"],
  ["bool", "bool", "b"],
] as const) {
  for (const size of [1, 2, 3, 4]) {
    addType(size > 1 ? `${prefix}vec${size}` : name, plainType(scalar, size), scalar === "u32" ? ["glsl130"] : []);
  }
}
for (const columns of [2, 3, 4]) {
  for (const rows of [2, 3, 4]) addType(`mat${columns}x${rows}`, matrixType("f32", columns, rows), ["glsl120"]);
  addType(`mat${columns}`, matrixType("f32", columns, columns), []);
}
// The first word of `unsigned int`.
keywords.set("unsigned", { kind: "type", features: ["gpuShader4"], type: plainType("u32") });
// Vulkan's `sampler` and `texture2D` stay names, since OpenGL's shaders of the same versions use them as such.
for (const { type, role, features } of opaqueTypes.values()) {
  addType(type.name, type, features, role === "combined" ? "type" : "name");
}

const statementWords: Partial<Record<Feature, string>> = {
  always: "break continue do for while if else discard return struct true false",
  glsl130: "switch case default",
  precision: "precision",
};

const qualifierWords: Partial<Record<Feature, string>> = {
  always: "const uniform attribute varying in out inout",
  after110: "invariant",
  glsl120: "centroid",
  precision: "lowp mediump highp",
  glsl130: "flat smooth",
  noperspective: "noperspective",
  layouts: "layout",
  glsl400: "precise",
  sampleShading: "sample",
  buffers: "buffer coherent volatile restrict readonly writeonly",
};

/** Each is reserved where the dialect has the feature, unless it is a keyword there. */
const reservedWords: Partial<Record<Feature, string>> = {
  always:
    "asm class union enum typedef template this goto switch default inline noinline volatile public static extern " +
    "external interface long short double half fixed unsigned input output sizeof cast namespace using " +
    "hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler3DRect",
  glsl120: "lowp mediump highp precision",
  es: "flat superp sampler1D sampler3D sampler1DShadow sampler2DShadow sampler2DRect sampler2DRectShadow",
  es300:
    "coherent restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine common " +
    "partition active filter",
};

function* listed(table: Partial<Record<Feature, string>>): Generator<[string, Feature]> {
  for (const [feature, names] of Object.entries(table)) {
    for (const name of names.split(" ")) yield [name, feature as Feature];
  }
}

for (const [name, feature] of listed(statementWords)) keywords.set(name, { kind: name, features: [feature] });
for (const [name, feature] of listed(qualifierWords)) keywords.set(name, { kind: "qualifier", features: [feature] });
const reserved = new Map(listed(reservedWords));

/** What a name is in a dialect, if it is no ordinary name there. */
function keywordIn(text: string, features: ReadonlySet<Feature>, version: number): Keyword | undefined {
  const keyword = keywords.get(text);
  if (keyword?.features.length === 0) return keyword;
  const isEs300 = features.has("es300");
  if (isEs300 && (text === "attribute" || text === "varying")) return reservedWord;
  if (keyword?.features.every((feature) => features.has(feature))) return keyword;
  const isReserved = features.has(reserved.get(text)!) || (isEs300 && keyword?.kind === "type");
  return isReserved || (text === "packed" && version < 130) ? reservedWord : undefined;
}

const reservedWord: Keyword = { kind: "reserved", features: [], type: undefined };
const candidates = new Set([...keywords.keys(), ...reserved.keys(), "packed"]);

/** Gives each name that is a keyword in this dialect its kind. */
export function markKeywords({ names, features, dialect }: Preprocessed): void {
  for (const word of names) {
    const { text } = word;
    const keyword = candidates.has(text) && keywordIn(text, features, dialect.version);
    if (keyword) {
      word.kind = keyword.kind;
      word.type = keyword.type;
    } else if (text.startsWith("gl_")) word.type = builtinStruct(text);
  }
}

/** The feature that a dialect lacks for this name to be a keyword, if any dialect has it as one. */
export const missingFeature = (name: string, features: ReadonlySet<Feature>): Feature | undefined =>
  keywords.get(name)?.features.find((feature) => !features.has(feature));

/** A type as GLSL spells it. */
export function glslName(type: Type): string {
  let sizes = "";
  for (; type.kind === "array"; type = type.element) sizes += `[${type.length || ""}]`;
  return (type.kind === "struct" ? type.name : typeNames.get(type)) + sizes;
}
