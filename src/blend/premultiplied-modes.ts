import type { BlendArithmetic, Operand, Value } from "./arithmetic.ts";
import { difference, product, type Color } from "./terms.ts";

/** Takes premultiplied colours, and gives one. */
type PremultipliedMode = (b: BlendArithmetic, s: Color, d: Color) => Value;

const totalAlpha = (b: BlendArithmetic, s: Color, d: Color): Value => b.math("min", b.add(s.a, d.a), 1);

function plusDarker(b: BlendArithmetic, s: Color, d: Color): Value {
  const alpha = totalAlpha(b, s, d);
  const ink = b.add(b.subtract(s.a, s.rgb), b.subtract(d.a, d.rgb));
  return b.vector(b.math("max", b.subtract(alpha, ink), 0), alpha);
}

function contrast(b: BlendArithmetic, s: Color, d: Color): Value {
  const middle = ({ a }: Color): Operand => product(b, a, 0.5);
  const grey = middle(d);
  const swing = b.multiply(b.subtract(d.rgb, grey), b.subtract(s.rgb, middle(s)));
  return b.vector(b.add(grey, b.multiply(swing, 2)), d.a);
}

function invertOvg(b: BlendArithmetic, s: Color, d: Color): Value {
  const uncovered = difference(b, 1, s.a);
  const rgb = b.add(b.multiply(s.a, b.subtract(1, d.rgb)), b.multiply(uncovered, d.rgb));
  return b.vector(rgb, b.add(s.a, product(b, uncovered, d.a)));
}

const oneChannel =
  (taken: string): PremultipliedMode =>
  (b, s, d) =>
    b.vector(...[..."rgba"].map((lane) => b.swizzle(lane === taken ? s.rgba : d.rgba, lane)));

/** The modes of NV_blend_equation_advanced that take no account of overlap. */
export const premultipliedModes = {
  plus: (b, s, d) => b.add(s.rgba, d.rgba),
  "plus-clamped": (b, s, d) => b.math("min", b.add(s.rgba, d.rgba), 1),
  "plus-clamped-alpha": (b, s, d) => b.math("min", b.add(s.rgba, d.rgba), totalAlpha(b, s, d)),
  "plus-darker": plusDarker,
  minus: (b, s, d) => b.subtract(d.rgba, s.rgba),
  "minus-clamped": (b, s, d) => b.math("max", b.subtract(d.rgba, s.rgba), 0),
  contrast,
  "invert-ovg": invertOvg,
  red: oneChannel("r"),
  green: oneChannel("g"),
  blue: oneChannel("b"),
} satisfies Record<string, PremultipliedMode>;
