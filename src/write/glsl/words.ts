import { builtins } from "../../ir/builtins.ts";
import { memberNamer, words, type NameRules } from "../names.ts";

const keywords =
  words(`const uniform layout centroid flat smooth break continue do for while switch case default if else
  in out inout float int uint void bool true false invariant discard return lowp mediump highp precision struct
  attribute varying coherent volatile restrict readonly writeonly resource atomic_uint noperspective patch sample
  subroutine common partition active asm class union enum typedef template this goto inline noinline public static
  extern external interface long short double half fixed unsigned superp input output filter sizeof cast namespace using
  buffer shared packed precise sampler samplerShadow yuvCscStandardEXT length`);

/** GLSL ES cannot overload or hide a built-in function, even one that the output does not use. */
const reserved = new Set([
  ...keywords,
  ...words(`main round modf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat matrixCompMult outerProduct
    lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual not textureSize texelFetch texelFetchOffset`),
  // glslang declares an extension's functions in every version.
  ...words(`average averageRounded absoluteDifference addSaturate subtractSaturate countLeadingZeros countTrailingZeros
    multiply32x16`),
  ...["", "Proj"].flatMap((projective) =>
    ["", "Lod", "Grad"].flatMap((level) => [`texture${projective}${level}`, `texture${projective}${level}Offset`]),
  ),
  ...[...builtins.values()].flatMap(({ glsl }) => glsl ?? []),
]);

const typeWord = /^([biudhf]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image)([123]D|Cube|Buffer|External)[A-Za-z]*)$/;

/** WebGL allows 1,024 characters, and a suffix may follow. */
const LONGEST_NAME = 1000;

function spell(text: string): string {
  if (/^[a-z][a-z\d]{0,99}$/i.test(text)) return typeWord.test(text) ? `${text}_` : text;
  const name = text
    .replace(/[^\0-\x7f]/gu, (letter) => `u${letter.codePointAt(0)!.toString(16)}`)
    .replace(/]$/, "")
    .replace(/[\W_]+/g, "_")
    .replace(/^(gl|GL|_?webgl)_/, "$1")
    .slice(0, LONGEST_NAME);
  return /^\D/.test(name) ? name : `v${name}`;
}

export const nameRules: NameRules = { spell, keywords, reserved };

export const memberNames = memberNamer(nameRules);

/** Stages link by name, so an input's or output's depends on nothing else. */
export function interfaceName(name: string): string {
  const isLegal = spell(name) === name && !reserved.has(name);
  return isLegal ? name : spell(`io_${name}`);
}
