// Asks the planner where hardware gives a mode exactly, on the targets that the engines draw to.
import type { Factors } from "../state/factors.ts";
import { formatInfo } from "../state/formats.ts";
import { modeAsFactors } from "../state/hardware-blend.ts";
import type { Format, Mode } from "../state/state.ts";

/** Every device that can draw to these can blend them. Others need features that an engine may not have asked for. */
const blendable = /8unorm|16float/;

/** For premultiplied colours. Nothing where only a shader gives the mode. */
export function exactFactors(mode: Mode, format: Format): Factors | undefined {
  if (!blendable.test(format)) return undefined;
  const blend = modeAsFactors({ mode, srcPremultiplied: true, dstPremultiplied: true }, formatInfo(format));
  return typeof blend === "object" ? blend.factors : undefined;
}
