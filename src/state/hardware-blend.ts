// Finds hardware factors that give exactly a target's blend, or says why there are none.
import { missingAbility, missingFor, type DeviceFeatures } from "./device.ts";
import {
  component,
  eitherMentions,
  ignoresFactors,
  linearForm,
  mapFactors,
  mentions,
  onBoth,
  overOpaque,
  replace,
  type Component,
  type Factors,
} from "./factors.ts";
import { ALPHA, keepsAlphaInRed, RGB, roundsAlike, type FormatInfo } from "./formats.ts";
import type { Merge } from "./merge.ts";
import type { AdvancedBlend } from "./state.ts";

export interface HardwareBlend {
  readonly factors: Factors;
  /** What the shader does to the source first. It never reads the destination or changes alpha. */
  readonly prepare?: AdvancedBlend;
}

/** Why the shader must blend. */
type Obstacle = string;

const sum = component("one", "one");
const difference = component("one", "one", "reverse-subtract");

/** The modes of premultiplied colours that factors give. A unorm target supplies the clamp. */
function sumForm({ mode }: AdvancedBlend, { encoding }: FormatInfo): Component | undefined {
  const unclamped = encoding === "unorm" ? mode.replace(/-clamped$/, "") : mode;
  if (unclamped === "plus") return sum;
  return unclamped === "minus" ? difference : undefined;
}

/** `multiply` also shows the source where the destination is clear, so factors give it only where that cannot be. */
function opaqueForm({ mode }: AdvancedBlend, { channels, encoding }: FormatInfo): Component | undefined {
  const isOpaque = !(channels & ALPHA) && encoding === "unorm";
  return isOpaque && mode === "multiply" ? component("dst", "one-minus-src-alpha") : undefined;
}

/** The factors that give a mode in a format, whatever the device, or why there are none. */
export function modeAsFactors(blend: AdvancedBlend, format: FormatInfo): HardwareBlend | Obstacle {
  const { mode, srcPremultiplied, dstPremultiplied } = blend;
  const linear = linearForm(blend) ?? opaqueForm(blend, format);
  const part = linear ?? sumForm(blend, format);
  if (!part || !dstPremultiplied) return `No hardware factors give this "${mode}" for every alpha.`;
  // Factors would let that colour show, where the mode takes it as black.
  if (linear && linear.dstFactor !== "zero" && format.bits[3] > 0 && format.bits[3] < format.bits[0]) {
    return `"${format.name}" can round alpha to 0 and keep a colour.`;
  }
  const factors = onBoth(part);
  if (part.srcFactor === "zero" || (srcPremultiplied && !linear)) return { factors };
  if (!srcPremultiplied && part.srcFactor === "one" && mode !== "screen") {
    return { factors: { color: { ...part, srcFactor: "src-alpha" }, alpha: part } };
  }
  // The mode `src` premultiplies a straight colour, and makes a premultiplied one black where its alpha is 0.
  return { factors, prepare: { mode: "src", srcPremultiplied } };
}

/** The same factors for an attachment whose channels are not the format's. Those that it adds must get 0, 0, 0, 1. */
function onAttachment({ color, alpha }: Factors, { format, attachment }: Merge): Factors | undefined {
  if (format.channels === attachment.channels) return { color, alpha };
  if (keepsAlphaInRed(format, attachment)) {
    const inRed = mapFactors(alpha, (factor) =>
      factor === "src-alpha-saturated"
        ? "one"
        : factor.replace("dst-alpha", "dst").replace(/constant$|src1$/, "$&-alpha"),
    );
    return { color: inRed, alpha: replace };
  }
  if (format.channels === ALPHA) return { color: replace, alpha };
  const opaque = overOpaque(color, true);
  return format.channels === RGB && !mentions(opaque, "src-alpha") ? { color: opaque, alpha: replace } : undefined;
}

/** WebGPU wants `one` for the factors that `min` and `max` ignore, and has only one name for the constant's alpha. */
function inApiTerms({ color, alpha }: Factors): Factors {
  const tidy = (part: Component): Component => (ignoresFactors(part) ? mapFactors(part, () => "one") : part);
  return {
    color: tidy(color),
    alpha: mapFactors(tidy(alpha), (factor) => factor.replace("constant-alpha", "constant")),
  };
}

function obstacleIn(
  factors: Factors,
  { format }: Merge,
  device: DeviceFeatures,
  targetCount: number,
): Obstacle | undefined {
  const { srcFactor, dstFactor } = factors.color;
  if (mentions(factors.color, "constant-alpha")) {
    if (device.target === "wgsl") return "WebGPU has no constant alpha factor for colour.";
    if (device.target === "glsl" && (srcFactor.endsWith("constant") || dstFactor.endsWith("constant"))) {
      return "WebGL cannot pair constant colour with constant alpha.";
    }
  }
  if (eitherMentions(factors, "src1")) {
    const feature = missingAbility(device, "dualSource");
    if (feature) return `Hardware takes a second source only with "${feature}".`;
    if (targetCount > 1) return "Hardware takes a second source only with one target.";
  }
  if (format.encoding === "snorm" && eitherMentions(factors, "one-minus")) {
    return "Hardware may clamp a factor above 1 on a snorm format.";
  }
  return undefined;
}

/** How hardware can do a merge's blend exactly, or why it cannot. */
export function hardwareBlend(merge: Merge, device: DeviceFeatures, targetCount: number): HardwareBlend | Obstacle {
  const { format, attachment } = merge;
  const blend = merge.blend!;
  if ("custom" in blend) return "A custom blend is shader code.";
  const form = "mode" in blend ? modeAsFactors(blend, format) : { factors: blend };
  if (typeof form === "string") return form;
  if (!roundsAlike(format, attachment)) return `"${attachment.name}" does not round as "${format.name}" does.`;
  if (missingFor(device, "render", attachment) ?? missingFor(device, "blend", attachment)) {
    return `The device's features do not let it blend "${attachment.name}".`;
  }
  const placed = onAttachment(form.factors, merge);
  if (!placed) return `Hardware would also blend the channels that "${format.name}" lacks.`;
  const factors = inApiTerms(placed);
  return obstacleIn(factors, merge, device, targetCount) ?? { ...form, factors };
}
