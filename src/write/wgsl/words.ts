import { builtins, glslOnly } from "../../ir/builtins.ts";
import { memberNamer, words, type NameRules } from "../names.ts";

const keywords = words(`alias break case const const_assert continue continuing default diagnostic discard else enable
  false fn for if let loop override requires return struct switch true var while NULL Self abstract active alignas
  alignof as asm asm_fragment async attribute auto await become binding_array cast catch class co_await co_return
  co_yield coherent column_major common compile compile_fragment concept const_cast consteval constexpr constinit crate
  debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external
  fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements import inline
  instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil
  noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset
  partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless
  register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert
  static_cast std subroutine super target template this thread_local throw trait try type typedef typeid typename
  typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield`);

const shapes = ["vec2", "vec3", "vec4", ...[2, 3, 4].flatMap((c) => [2, 3, 4].map((r) => `mat${c}x${r}`))];

/** Only those that the output may use. */
const predeclared = new Set([
  ...words(`bool i32 u32 f32 f16 array atomic ptr sampler sampler_comparison bitcast function private uniform storage
    read write read_write textureSample textureSampleBias textureSampleLevel textureSampleGrad textureSampleCompare
    textureSampleCompareLevel textureSampleBaseClampToEdge textureGather textureGatherCompare textureLoad textureStore
    textureDimensions textureNumLayers textureNumLevels textureNumSamples`),
  ...shapes.flatMap((shape) => ["", "f", "h", "i", "u"].map((suffix) => shape + suffix)),
  ...[...builtins.keys()].filter((name) => !glslOnly.has(name)),
]);

/** Texture types and texel formats are predeclared too. */
const textureWord =
  /^(texture_((depth_|storage_)?(multisampled_)?([123]d|cube)(_array)?|external)|(r|rg|rgba?|bgra)\d\w*(norm|int|float))$/;

function spell(text: string): string {
  const name = /^[a-z]\w*$/i.test(text) ? text : respell(text);
  return textureWord.test(name) ? `${name}_` : name;
}

function respell(text: string): string {
  const name = text.replace(/\P{XID_Continue}+$/u, "").replace(/\P{XID_Continue}+/gu, "_");
  return /^(\p{XID_Start}|_[^_])/u.test(name) ? name : `v${name}`;
}

export const nameRules: NameRules = { spell, keywords, predeclared };

export const memberNames = memberNamer(nameRules);
