import { formatInfo } from "../state/formats.ts";
import { mergeOf } from "../state/merge.ts";
import type { Format, LogicOp, Target } from "../state/state.ts";
import { mergeCode, type BlendCode } from "./code.ts";

/**
 * WGSL that puts one fragment on a checked target, from what the attachment loads before to what it would load after.
 * So it can be folded over the layers of a pixel.
 */
export const layerCode = (target: Target, logicOp: LogicOp | undefined, attachment: Format, name: string): BlendCode =>
  mergeCode(mergeOf(target, logicOp, formatInfo(attachment)), { language: "wgsl", name, rounded: true });
