import { linearForm, onBoth } from "../state/factors.ts";
import type { AdvancedBlend, Overlap } from "../state/state.ts";
import { isValue, type BlendArithmetic, type Operand, type Value } from "./arithmetic.ts";
import { colorFunctions, type ColorFunction } from "./color-functions.ts";
import { blendFactors } from "./factors.ts";
import { premultipliedModes } from "./premultiplied-modes.ts";
import { colorOf, difference, join, nonzero, product, ratio, sum, type Color } from "./terms.ts";

/** The shares of a pixel that both cover, the source alone, and the destination alone: p0, p1 and p2. */
type Areas = readonly [both: Operand, source: Operand, destination: Operand];

const remainders = (b: BlendArithmetic, both: Operand, s: Operand, d: Operand): Areas => [
  both,
  difference(b, s, both),
  difference(b, d, both),
];

const areas: Record<Overlap, (b: BlendArithmetic, s: Operand, d: Operand) => Areas> = {
  uncorrelated: (b, s, d) => (d === 1 ? [s, 0, b.subtract(1, s)] : remainders(b, b.multiply(s, d), s, d)),
  conjoint: (b, s, d) => remainders(b, b.math("min", s, d), s, d),
  // Not as remainders: the rounding in s + d - 1 would leave a sliver where an area must be exactly 0.
  disjoint: (b, s, d) => [
    b.math("max", b.subtract(b.add(s, d), 1), 0),
    b.math("min", s, difference(b, 1, d)),
    b.math("min", d, b.subtract(1, s)),
  ],
};

/** What shows in each area: f(s, d) where both cover, and 1 where an area of one colour alone is kept. */
type Equation = readonly [both: ColorFunction | undefined, source: number, destination: number];

const source: ColorFunction = (_, s) => s;
const destination: ColorFunction = (_, _s, d) => d;

/** Any other mode has its own colour function, and keeps all three areas. */
const partialEquations: Record<string, Equation | undefined> = {
  "src-over": [source, 1, 1],
  "dst-over": [destination, 1, 1],
  "src-in": [source, 0, 0],
  "dst-in": [destination, 0, 0],
  "src-out": [undefined, 1, 0],
  "dst-out": [undefined, 0, 1],
  "src-atop": [source, 0, 1],
  "dst-atop": [destination, 1, 0],
  xor: [undefined, 1, 1],
  invert: [colorFunctions.invert, 0, 1],
  "invert-rgb": [colorFunctions["invert-rgb"], 0, 1],
};

/** The colour functions that jump at 1, where a device's division may land just beside it. */
const jumpsAtOne: readonly string[] = ["color-dodge", "color-burn", "vivid-light"];

/** The colour, but black where its alpha is 0. */
const blackIfClear = (b: BlendArithmetic, color: Value, alpha: Value): Value =>
  b.select(b.compare("equal", alpha, 0), 0, color);

function straightColor(b: BlendArithmetic, { rgb, a }: Color, overlap: Overlap, exactOne: boolean): Value {
  if (!isValue(a)) return rgb;
  const quotient = b.multiply(rgb, b.divide(1, nonzero(b, a)));
  const color = exactOne ? b.select(b.compare("equal", rgb, a), 1, quotient) : quotient;
  // With uncorrelated coverage, a colour whose alpha is 0 has no area at all.
  return overlap === "uncorrelated" ? color : blackIfClear(b, color, a);
}

function premultiply(b: BlendArithmetic, color: Color): Color {
  if (!isValue(color.a)) return color;
  const rgb = b.multiply(color.rgb, color.a);
  return { rgba: b.vector(rgb, color.a), rgb, a: color.a };
}

function withoutHiddenColor(b: BlendArithmetic, color: Color): Color {
  return isValue(color.a) ? colorOf(b, blackIfClear(b, color.rgba, color.a), color.a) : color;
}

function blendByAreas(b: BlendArithmetic, blend: AdvancedBlend, src: Color, dst: Color, own?: ColorFunction): Value {
  const { mode, overlap = "uncorrelated", srcPremultiplied = true, dstPremultiplied = true } = blend;
  const [f, y, z] = own
    ? [own, 1, 1]
    : (partialEquations[mode] ?? [colorFunctions[mode as keyof typeof colorFunctions], 1, 1]);
  const exactOne = own !== undefined || jumpsAtOne.includes(mode);
  const s = srcPremultiplied ? straightColor(b, src, overlap, exactOne) : src.rgb;
  const d = dstPremultiplied ? straightColor(b, dst, overlap, exactOne) : dst.rgb;

  const [both, sourceOnly, destinationOnly] = areas[overlap](b, src.a, dst.a);
  const [p0, p1, p2] = [f ? both : 0, y && sourceOnly, z && destinationOnly];
  const rgb = sum(b, sum(b, product(b, f?.(b, s, d) ?? 0, p0), product(b, s, p1)), product(b, d, p2));
  // p0 + p1 is the source's alpha, and p0 + p2 the destination's.
  if (f && z) return join(b, src.rgba, rgb, sum(b, dst.a, p1));
  return join(b, src.rgba, rgb, f && y ? src.a : sum(b, sum(b, p0, p1), p2));
}

function premultipliedResult(b: BlendArithmetic, blend: AdvancedBlend, src: Color, dst: Color): Value {
  const { mode, srcPremultiplied = true, dstPremultiplied = true } = blend;
  const linear = linearForm(blend);
  if (!linear && !(mode in premultipliedModes)) return blendByAreas(b, blend, src, dst);

  // These modes need no division.
  const prepare = (color: Color, isPremultiplied: boolean): Color => {
    if (!isPremultiplied) return premultiply(b, color);
    return linear ? withoutHiddenColor(b, color) : color;
  };
  const s = prepare(src, srcPremultiplied);
  const d = prepare(dst, dstPremultiplied);
  if (linear) return blendFactors(b, onBoth(linear), { src: s, dst: d });
  return premultipliedModes[mode as keyof typeof premultipliedModes](b, s, d);
}

/**
 * NV_blend_equation_advanced and VK_EXT_blend_operation_advanced. `own` takes the place of the mode's colour
 * function, with all three areas kept.
 */
export function blendAdvanced(
  b: BlendArithmetic,
  blend: AdvancedBlend,
  src: Color,
  dst: Color,
  own?: ColorFunction,
): Value {
  const result = own ? blendByAreas(b, blend, src, dst, own) : premultipliedResult(b, blend, src, dst);
  if (blend.dstPremultiplied !== false) return result;
  const alpha = b.swizzle(result, "a");
  return b.vector(ratio(b, b.swizzle(result, "rgb"), alpha, 0), alpha);
}
