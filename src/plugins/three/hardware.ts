// Asks the planner where hardware blending gives a mode exactly, and hands its factors to three.js.
import {
  AddEquation,
  CustomBlending,
  DstAlphaFactor,
  DstColorFactor,
  NoBlending,
  OneFactor,
  OneMinusDstAlphaFactor,
  OneMinusSrcAlphaFactor,
  OneMinusSrcColorFactor,
  ReverseSubtractEquation,
  SrcAlphaFactor,
  ZeroFactor,
  type Material,
} from "three";
import type { BlendState } from "../../blend/index.ts";
import { RGBA } from "../../state/formats.ts";
import type { Factor, Format, Mode } from "../../state/state.ts";
import { exactFactors } from "../hardware-factors.ts";
import type { Blend } from "./blend.ts";
import { needsEncoding, type Surface } from "./surface.ts";

/** The fields of a material that say how the hardware blends it. */
export type Blending = Partial<Record<keyof Material & `blend${string}`, number>>;

export const NO_BLENDING: Blending = { blending: NoBlending };

/** All that the planner gives for a mode. */
const factors: Partial<Record<Factor, number>> = {
  zero: ZeroFactor,
  one: OneFactor,
  "one-minus-src": OneMinusSrcColorFactor,
  "src-alpha": SrcAlphaFactor,
  "one-minus-src-alpha": OneMinusSrcAlphaFactor,
  dst: DstColorFactor,
  "dst-alpha": DstAlphaFactor,
  "one-minus-dst-alpha": OneMinusDstAlphaFactor,
};

function plan({ blend, writeMask = RGBA }: BlendState, format: Format): Blending | undefined {
  const exact = blend && "mode" in blend && writeMask === RGBA && exactFactors(blend.mode as Mode, format);
  if (!exact) return undefined;
  const [color, alpha] = [exact.color, exact.alpha].map((part) => ({
    src: factors[part.srcFactor],
    dst: factors[part.dstFactor],
    equation: part.operation === "add" ? AddEquation : ReverseSubtractEquation,
  }));
  return {
    blending: CustomBlending,
    blendSrc: color.src,
    blendDst: color.dst,
    blendEquation: color.equation,
    blendSrcAlpha: alpha.src,
    blendDstAlpha: alpha.dst,
    blendEquationAlpha: alpha.equation,
  };
}

const plans = new WeakMap<BlendState, Map<Format, Blending | undefined>>();

/** Nothing where only the shader gives the mode. The hardware blends the values that the target holds. */
export function hardwareBlending(blend: Blend, surface: Surface): Blending | undefined {
  const { format } = surface;
  if (!format || needsEncoding(surface, blend)) return undefined;
  if (!plans.has(blend.state)) plans.set(blend.state, new Map());
  const byFormat = plans.get(blend.state)!;
  if (!byFormat.has(format)) byFormat.set(format, plan(blend.state, format));
  return byFormat.get(format);
}

/** One material can be drawn to several kinds of target, so it has these fields only for a draw. */
export function withBlending(material: Material, blending: Blending, draw: () => void): void {
  const before = Object.keys(blending).map((name) => [name, Reflect.get(material, name) as unknown]);
  Object.assign(material, blending);
  try {
    draw();
  } finally {
    Object.assign(material, Object.fromEntries(before));
  }
}
