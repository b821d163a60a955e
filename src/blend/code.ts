import { failField } from "../base/error.ts";
import type { FormatInfo } from "../state/formats.ts";
import { readsConstant, readsDestination, readsSecondSource, type Merge } from "../state/merge.ts";
import type { Scalar } from "./arithmetic.ts";
import { applyMerge, type MergeInputs, type MergeOptions } from "./merge.ts";
import { call, named, printFunction, textArithmetic, type Language } from "./text.ts";

export type Parameter = "src" | "dst" | "src1" | "constant";

export interface BlendCode {
  /** The function, after the text of a custom blend if there is one. */
  readonly code: string;
  readonly name: string;
  /** In order: always `src` and `dst`, then `src1` and `constant` if the factors use them. */
  readonly parameters: readonly Parameter[];
  /** False where any value will do for `dst`. */
  readonly readsDestination: boolean;
}

export interface CodeOptions extends Omit<MergeOptions, "callCustom"> {
  readonly language: Language;
  readonly name: string;
}

const scalars = { float: "f32", uint: "u32", sint: "i32" } as const;

export const scalarOf = ({ numericClass }: FormatInfo): Scalar => scalars[numericClass];

/** The whole of a merge as one function that needs nothing else. */
export function mergeCode(merge: Merge, options: CodeOptions): BlendCode {
  const { language, name } = options;
  const type = { scalar: scalarOf(merge.format), size: 4 };
  const parameters: Parameter[] = ["src", "dst"];
  if (readsSecondSource(merge)) parameters.push("src1");
  if (readsConstant(merge)) parameters.push("constant");
  const inputs = Object.fromEntries(parameters.map((parameter) => [parameter, named(type, parameter)]));

  let customText = "";
  const callCustom: MergeOptions["callCustom"] = (texts, ...colors) => {
    const text =
      texts[language] ?? failField("state", "blend.custom", `Without the compiler, this needs "${language}" text.`);
    if (!/\bblend\s*\(/.test(text)) failField("state", `blend.custom.${language}`, 'There is no function "blend".');
    // Every word "blend" changes alike, so the text means what it did, and several can share a shader.
    const customName = `${name}Custom`;
    customText = `${text.replace(/^\uFEFF|\0+$/g, "").replace(/\bblend\b/g, customName)}\n\n`;
    return call(type, customName, colors);
  };
  const result = applyMerge(textArithmetic(language), merge, inputs as unknown as MergeInputs, {
    ...options,
    callCustom,
  });
  const code = customText + printFunction(language, name, parameters, result);
  return { code, name, parameters, readsDestination: readsDestination(merge) };
}
