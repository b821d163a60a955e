// Describes a target's merge: all that turns a fragment's colour and the stored one into the next stored one.
import {
  eitherMentions,
  hasFactors,
  ignoresFactors,
  isSame,
  linearForm,
  mentions,
  overOpaque,
  replace,
  type Component,
  type Factors,
} from "./factors.ts";
import { ALPHA, formatInfo, isFloatFormat, RGB, RGBA, type FormatInfo } from "./formats.ts";
import type { AdvancedBlend, CustomBlend, LogicOp, Target } from "./state.ts";

/** How a source joins one target, with all that cannot change the result taken out. */
export interface Merge {
  readonly format: FormatInfo;
  readonly attachment: FormatInfo;
  /** At most one of `logicOp` and `blend` is set. With neither, the source replaces the destination. */
  readonly logicOp?: LogicOp;
  readonly blend?: Factors | AdvancedBlend | CustomBlend;
  /** The format's channels that keep the destination, as write mask bits. */
  readonly kept: number;
}

export const hasLogicOps = (format: FormatInfo): boolean => !isFloatFormat(format) && !format.srgb;

/** A part that reaches no channel reads nothing of its own. Alpha follows colour, to make one vector operation. */
function simplify({ color, alpha }: Factors, format: FormatInfo, written: number): Factors | undefined {
  if (!(format.channels & ALPHA)) color = overOpaque(color, format.encoding === "unorm");
  if (!(written & ALPHA)) alpha = color;
  if (!(written & RGB)) color = replace;
  return isSame(color, replace) && isSame(alpha, replace) ? undefined : { color, alpha };
}

/** Takes a checked target. */
export function mergeOf(target: Target, logicOp: LogicOp | undefined, attachment: FormatInfo): Merge {
  const format = formatInfo(target.format);
  const isInteger = format.numericClass !== "float";
  const acts = logicOp && hasLogicOps(format);
  const written = acts && logicOp === "noop" ? 0 : format.channels & (target.writeMask ?? RGBA);
  const blend = logicOp || isInteger || !written ? undefined : target.blend;
  return {
    format,
    attachment,
    // An integer `copy` still cuts the source to the channel's width.
    logicOp: acts && written && (logicOp !== "copy" || isInteger) ? logicOp : undefined,
    blend: hasFactors(blend) ? simplify(blend as Factors, format, written) : blend,
    kept: format.channels & ~written,
  };
}

const needsDestination = (part: Component): boolean =>
  ignoresFactors(part) || part.dstFactor !== "zero" || mentions(part, "dst");

const sourceOnlyOps: readonly LogicOp[] = ["clear", "copy", "copy-inverted", "set"];

export function readsDestination({ format, logicOp, blend, kept }: Merge): boolean {
  if (kept) return true;
  if (logicOp) return !sourceOnlyOps.includes(logicOp);
  if (!blend) return false;
  if ("custom" in blend) return true;
  const hasAlpha = (format.channels & ALPHA) !== 0;
  if ("mode" in blend) {
    const linear = linearForm(blend);
    return !linear || needsDestination(hasAlpha ? linear : overOpaque(linear, false));
  }
  return (
    needsDestination(blend.color) || needsDestination(blend.alpha) || (hasAlpha && mentions(blend.color, "saturated"))
  );
}

export const readsConstant = ({ blend }: Merge): boolean => hasFactors(blend) && eitherMentions(blend, "constant");

export const readsSecondSource = ({ blend }: Merge): boolean => hasFactors(blend) && eitherMentions(blend, "src1");

const componentKey = ({ operation, srcFactor, dstFactor }: Component): string =>
  `${operation} ${srcFactor} ${dstFactor}`;

/** Tells apart any two merges that do some arithmetic of ours. Nothing for a plain write or a custom blend. */
export function mergeKey({ format, attachment, logicOp, blend, kept }: Merge): string | undefined {
  if (blend ? "custom" in blend : !logicOp) return undefined;
  const storage = `${format.name} ${attachment.name} ${kept}`;
  if (!blend) return `${storage} ${logicOp}`;
  if (!("mode" in blend))
    return `${storage} ${componentKey((blend as Factors).color)} ${componentKey((blend as Factors).alpha)}`;
  return `${storage} ${blend.mode} ${blend.overlap} ${blend.srcPremultiplied} ${blend.dstPremultiplied}`;
}
