// Checks a mode and its options.
import { blendCode, type BlendState } from "../../blend/index.ts";
import { failField } from "../../base/error.ts";
import type { Language } from "../../blend/text.ts";
import { boolean, checkOptions, expected, integer, oneOf, record, string, type Check } from "../../state/fields.ts";
import { RGBA } from "../../state/formats.ts";
import { vocabularies } from "../../state/spelling.ts";
import type { CssMode, CustomBlend, LogicOp, Mode } from "../../state/state.ts";

/** A mode, a logic op, or the text of your own `blend(src, dst)` in the language of each renderer that you use. */
export type BlendMode = Mode | CssMode | `logic-${LogicOp}` | CustomBlend["custom"];

const splits = ["none", "instances", "primitives"] as const;

export interface BlendOptions {
  /** Which parts of one object see the parts before them. By default, points and instances do. */
  readonly split?: (typeof splits)[number];
  /** Blends sRGB values even in a linear render target, as a canvas would. */
  readonly srgb?: boolean;
  /** The channels to change: 1 red, 2 green, 4 blue and 8 alpha. The default is 15. */
  readonly writeMask?: number;
}

/** A checked mode with its options. */
export interface Blend extends Omit<BlendOptions, "writeMask"> {
  readonly state: BlendState;
}

const checkCustom = record<CustomBlend["custom"]>({ glsl: string, wgsl: string });

const checkMode: Check<BlendState> = (value, path) => {
  // The shader clamps for the targets that need it, so one format serves them all.
  const format = "rgba32float";
  if (typeof value === "object") {
    const custom = checkCustom(value, path);
    return custom.glsl || custom.wgsl ? { format, blend: { custom } } : expected('"glsl" or "wgsl" text', value, path);
  }
  if (typeof value === "string" && value.startsWith("logic-")) {
    return { format: "rgba8unorm", logicOp: oneOf(vocabularies.logicOp)(value.slice("logic-".length), path) };
  }
  return {
    format,
    blend: { mode: oneOf(vocabularies.mode)(value, path) },
  };
};

const checkBlendOptions = record<BlendOptions>({
  split: (value, path) =>
    splits.find((split) => split === value) ?? expected('"none", "instances" or "primitives"', value, path),
  srgb: boolean,
  writeMask: integer(0, RGBA),
});

export function checkBlend(mode: BlendMode, options: BlendOptions): Blend {
  const { split, srgb, writeMask } = checkOptions(checkBlendOptions, options);
  const blend = { state: { ...checkOptions(checkMode, mode, "mode"), writeMask }, split, srgb };
  // A fault in custom text is better found now than in the middle of a frame.
  for (const language of ["glsl", "wgsl"] as const) if (speaks(blend, language)) modeCode(blend, language);
  return blend;
}

const speaks = ({ state: { blend } }: Blend, language: Language): boolean =>
  !blend || !("custom" in blend) || Boolean(blend.custom[language]);

export function requireLanguage(blend: Blend, language: Language): void {
  if (!speaks(blend, language))
    failField("options", "mode", `On this renderer, a custom blend needs "${language}" text.`);
}

/** The text of the function `unfixedBlend(src, dst)`. */
export const modeCode = ({ state }: Blend, language: Language): string =>
  blendCode(state, { language, name: "unfixedBlend" }).code;
