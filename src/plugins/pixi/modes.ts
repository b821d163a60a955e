import type { BLEND_MODES } from "pixi.js";
import { failField } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";
import { mergeCode } from "../../blend/code.ts";
import type { ColorFunction } from "../../blend/color-functions.ts";
import { ratio } from "../../blend/terms.ts";
import type { Language } from "../../blend/text.ts";
import { formatInfo } from "../../state/formats.ts";
import { mergeOf } from "../../state/merge.ts";
import { logicOps, modes } from "../../state/names.ts";
import type { AdvancedBlend, CustomBlend, Format, LogicOp, Mode } from "../../state/state.ts";

/** Every name that `blendMode` can be set to, but those from `defineBlendMode`. */
export type BlendMode = BLEND_MODES | Mode | `logic-${LogicOp}`;

interface Definition {
  readonly blend?: AdvancedBlend | CustomBlend;
  readonly logicOp?: LogicOp;
  readonly colorFunction?: ColorFunction;
}

/** The modes that the hardware draws, as Pixi sets it up. */
const leftToPixi = ["inherit", "normal", "add", "erase", "none", "min", "max", "normal-npm", "add-npm", "screen-npm"];

/** The modes that only Pixi has. */
const pixiColorFunctions: Record<string, ColorFunction> = {
  subtract: (b, s, d) => b.math("max", b.subtract(d, s), 0),
  divide: (b, s, d) => b.math("min", ratio(b, d, s, 1), 1),
  negation: (b, s, d) => b.subtract(1, b.math("abs", b.subtract(b.subtract(1, d), s))),
};

const definitions = new Map<string, Definition>();
for (const mode of modes) definitions.set(mode, { blend: { mode } });
for (const logicOp of logicOps) definitions.set(`logic-${logicOp}`, { logicOp });
for (const [name, colorFunction] of Object.entries(pixiColorFunctions)) {
  definitions.set(name, { blend: { mode: "src-over" }, colorFunction });
}

export const isShaderMode = (name: string): boolean => definitions.has(name);

/** Checks a name, and gives it the type that Pixi's declarations ask for. */
export function blendMode(name: BlendMode): BLEND_MODES {
  const names = [...leftToPixi, ...definitions.keys()];
  if (names.includes(name)) return name as BLEND_MODES;
  failField("options", "blendMode", `There is no mode "${String(name)}".${didYouMean(String(name), names)}`);
}

/** Adds a mode from your own `blend(src, dst)` of premultiplied colours, in the language of each renderer you use. */
export function defineBlendMode(name: string, custom: CustomBlend["custom"]): BLEND_MODES {
  if (typeof name !== "string" || !name) failField("options", "name", "Expected the new mode's name.");
  if (definitions.has(name) || leftToPixi.includes(name)) {
    failField("options", "name", `There is already a mode "${name}".`);
  }
  const { glsl, wgsl } = custom ?? {};
  const texts = [glsl, wgsl].filter((text) => text !== undefined);
  if (texts.length === 0 || texts.some((text) => typeof text !== "string")) {
    failField("options", "custom", 'Expected "glsl" text for WebGL, "wgsl" text for WebGPU, or both.');
  }
  definitions.set(name, { blend: { custom: { glsl, wgsl } } });
  return name as BLEND_MODES;
}

/** The text of the function `unfixedBlend(src, dst)`. */
export function modeCode(name: string, language: Language, format: Format): string {
  const { blend, logicOp, colorFunction } = definitions.get(name)!;
  if (blend && "custom" in blend && blend.custom[language] === undefined) {
    failField("options", "blendMode", `On this renderer, the mode "${name}" needs "${language}" text.`);
  }
  const merge = mergeOf({ format, blend }, logicOp, formatInfo(format));
  return mergeCode(merge, { language, name: "unfixedBlend", colorFunction }).code;
}
