import { ALPHA, RGBA } from "../state/formats.ts";
import type { Merge } from "../state/merge.ts";
import type { CustomBlend } from "../state/state.ts";
import { blendAdvanced } from "./advanced.ts";
import type { BlendArithmetic, Value } from "./arithmetic.ts";
import type { ColorFunction } from "./color-functions.ts";
import { blendFactors } from "./factors.ts";
import { applyLogicOp } from "./logic.ts";
import { clampToRange, load, mixChannels, store } from "./storage.ts";
import { colorOf, type Color } from "./terms.ts";

/** Each has four components. One that is left out is 0, which does where the result does not depend on it. */
export interface MergeInputs {
  readonly src: Value;
  /** As the attachment loads it. */
  readonly dst?: Value;
  readonly src1?: Value;
  readonly constant?: Value;
}

export interface MergeOptions {
  /** Calls the user's function. */
  readonly callCustom: (text: CustomBlend["custom"], src: Value, dst: Value) => Value;
  /** Takes the place of the colour function of the merge's mode. */
  readonly colorFunction?: ColorFunction;
  /** Rounds the result even where the attachment would, so that it can be the next layer's destination. */
  readonly rounded?: boolean;
}

function combine(b: BlendArithmetic, merge: Merge, inputs: MergeInputs, options: MergeOptions): Value {
  const { format, logicOp, blend } = merge;
  if (!logicOp && !blend) return inputs.src;
  const destination = inputs.dst ? load(b, merge, inputs.dst) : b.constant(inputs.src.type, 0);
  if (!blend) return applyLogicOp(b, logicOp!, format, inputs.src, destination);

  const clamped = (color: Value): Color => colorOf(b, clampToRange(b, color, format));
  const src = clamped(inputs.src);
  if ("custom" in blend) return options.callCustom(blend.custom, src.rgba, destination);
  const dst = colorOf(b, destination, format.channels & ALPHA ? undefined : 1);
  if ("mode" in blend) return blendAdvanced(b, blend, src, dst, options.colorFunction);
  const src1 = inputs.src1 && clamped(inputs.src1);
  return blendFactors(b, blend, { src, dst, src1, constant: inputs.constant && clamped(inputs.constant) });
}

/** What the attachment must receive: the logic op or blend, the format's own storage, then the write mask. */
export function applyMerge(b: BlendArithmetic, merge: Merge, inputs: MergeInputs, options: MergeOptions): Value {
  const { format, kept } = merge;
  if (kept === format.channels) return inputs.dst!;
  const result = store(b, merge, combine(b, merge, inputs, options), options.rounded ?? false);
  return mixChannels(b, RGBA & ~kept, result, inputs.dst);
}
