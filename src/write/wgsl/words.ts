import { wgslReserved } from "../../base/wgsl-words.ts";
import { builtins, glslOnly } from "../../ir/builtins.ts";
import { memberNamer, words, type NameRules } from "../names.ts";

const keywords = new Set(wgslReserved).add("binding_array");

const shapes = ["vec2", "vec3", "vec4", ...[2, 3, 4].flatMap((c) => [2, 3, 4].map((r) => `mat${c}x${r}`))];

/** Of the predeclared names, only those that the output may use. */
const reserved = new Set([
  ...keywords,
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

/** An ASCII identifier that does not even start like one of those. */
const plainWord = /^(?!texture_|(r|rg|rgba?|bgra)\d)([a-z]|_[a-z\d])\w*$/i;

function spell(text: string): string {
  if (plainWord.test(text)) return text;
  const name = respell(text);
  return textureWord.test(name) ? `${name}_` : name;
}

function respell(text: string): string {
  // Unicode's tables take a while to load, and few names need them.
  const [others, start] = /[^\0-\x7f]/.test(text) ? ["\\P{XID_Continue}+", "\\p{XID_Start}"] : ["\\W+", "[A-Za-z]"];
  const name = text.replace(new RegExp(`${others}$`, "u"), "").replace(new RegExp(others, "gu"), "_");
  return new RegExp(`^(${start}|_[^_])`, "u").test(name) ? name : `v${name}`;
}

export const nameRules: NameRules = { spell, keywords, reserved };

export const memberNames = memberNamer(nameRules);
