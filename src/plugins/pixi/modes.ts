// The names of the modes, what each computes, and which of them the plugin draws.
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
import type { AdvancedBlend, CssMode, CustomBlend, Format, LogicOp, Mode } from "../../state/state.ts";

/** Every name that `blendMode` can be set to, but those from `defineBlendMode`. */
export type BlendMode = BLEND_MODES | Mode | CssMode | `logic-${LogicOp}`;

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

/** The names in CSS and Canvas2D that are not ours with "source" and "destination" in full. */
const cssNames: Partial<Record<Mode, CssMode>> = {
  zero: "clear",
  src: "copy",
  plus: "lighter",
  "plus-clamped": "plus-lighter",
};

const definitions = new Map<string, Definition>();
for (const mode of modes) {
  const blend = { mode };
  const longName = mode.replace("src", "source").replace("dst", "destination");
  for (const name of [mode, cssNames[mode] ?? longName]) definitions.set(name, { blend });
}
for (const logicOp of logicOps) definitions.set(`logic-${logicOp}`, { logicOp });
for (const [name, colorFunction] of Object.entries(pixiColorFunctions)) {
  definitions.set(name, { blend: { mode: "src-over" }, colorFunction });
}

type Choice = (name: BlendMode) => boolean;

let isChosen: Choice = () => true;
let revision = 0;

/** Changes whenever the set of modes that the plugin draws does. */
export const modesRevision = (): number => revision;

export const isTakenOver = (name: string): boolean => definitions.has(name) && isChosen(name as BlendMode);

const allNames = (): string[] => [...leftToPixi, ...definitions.keys()];

function checkName(name: unknown, field: string): void {
  if (allNames().includes(name as string)) return;
  failField("options", field, `There is no mode "${String(name)}".${didYouMean(String(name), allNames())}`);
}

/** Checks a name, and gives it the type that Pixi's declarations ask for. */
export function blendMode(name: BlendMode): BLEND_MODES {
  checkName(name, "blendMode");
  return name as BLEND_MODES;
}

/** Chooses the modes that the plugin draws, by a list or by a test of each name. Pixi draws the rest, as it would alone. */
export function takeOverBlendModes(modes: readonly BlendMode[] | Choice): void {
  if (typeof modes === "function") {
    isChosen = modes;
  } else {
    if (!Array.isArray(modes)) failField("options", "modes", "Expected a list of names, or a function of a name.");
    const names = new Set<unknown>(modes);
    for (const name of names) checkName(name, "modes");
    isChosen = (name) => names.has(name);
  }
  revision++;
}

const warnedOf = new Set<string>();

/** Takes a name for which neither the plugin nor the renderer has a blend. Pixi would say nothing. */
export function warnOfUndrawn(name: string): void {
  if (leftToPixi.includes(name) || warnedOf.has(name)) return;
  warnedOf.add(name);
  const advice = definitions.has(name)
    ? " Add it to takeOverBlendModes()."
    : `${didYouMean(String(name), allNames())} A mode of your own needs defineBlendMode().`;
  console.warn(`unfixed/pixi: Nothing draws the blend mode "${name}" here, so it is drawn as "normal".${advice}`);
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
  revision++;
  return name as BLEND_MODES;
}

/** Which of the 46 modes a name stands for, if any. */
export function standardModeOf(name: string): Mode | undefined {
  const { blend, colorFunction } = definitions.get(name)!;
  return blend && "mode" in blend && !colorFunction ? (blend.mode as Mode) : undefined;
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
