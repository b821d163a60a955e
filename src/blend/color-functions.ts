import type { BlendArithmetic, Operand, Value } from "./arithmetic.ts";
import { nonzero, ratio } from "./terms.ts";

/** The colour where source and destination overlap, from their straight colours: f(s, d) in the specifications. */
export type ColorFunction = (b: BlendArithmetic, s: Value, d: Value) => Value;

/** Mesa's allowance for two 8-bit colours whose sum should be 1. */
const HARD_MIX_EDGE = 1 - 0.5 / 255;
/** Below any colour that matters, and far enough above 0 that no device flushes it. */
const TINY = 1e-30;

const oneMinus = (b: BlendArithmetic, x: Value): Value => b.subtract(1, x);
const twice = (b: BlendArithmetic, x: Value): Value => b.add(x, x);

function hardLight(b: BlendArithmetic, s: Value, d: Value): Value {
  const dark = twice(b, b.multiply(s, d));
  // 1 - 2(1 - s)(1 - d), with the product that the dark half already has.
  const light = b.subtract(b.subtract(twice(b, b.add(s, d)), dark), 1);
  return b.select(b.compare("less-equal", s, 0.5), dark, light);
}

/** 0 where x is not positive; else 1 where y is not positive; else min(1, x / y). */
const cappedRatio = (b: BlendArithmetic, x: Value, y: Value): Value =>
  b.divide(b.math("max", x, 0), b.math("max", b.math("max", x, y), TINY));

/** All three pieces are d + (2s - 1) times something of d. */
function softLight(b: BlendArithmetic, s: Value, d: Value): Value {
  const cubic = b.multiply(d, b.add(b.multiply(b.subtract(b.multiply(d, 16), 12), d), 3));
  const root = b.subtract(b.math("sqrt", b.math("max", d, 0)), d);
  const light = b.select(b.compare("less-equal", d, 0.25), cubic, root);
  const slope = b.select(b.compare("less-equal", s, 0.5), b.multiply(d, oneMinus(b, d)), light);
  return b.add(d, b.multiply(b.subtract(twice(b, s), 1), slope));
}

/** The dark half burns and the light half dodges, by one division between them. */
function vividLight(b: BlendArithmetic, s: Value, d: Value): Value {
  const isDark = b.compare("less", s, 0.5);
  const room = twice(b, b.math("min", s, oneMinus(b, s)));
  const amount = b.math("min", ratio(b, b.select(isDark, oneMinus(b, d), d), room, 1), 1);
  return b.select(isDark, oneMinus(b, amount), amount);
}

function pinLight(b: BlendArithmetic, s: Value, d: Value): Value {
  const ceiling = twice(b, s);
  const floor = b.subtract(ceiling, 1);
  return b.select(b.compare("less", d, floor), b.math("max", floor, 0), b.math("min", ceiling, d));
}

/** A colour with its least and greatest channel. */
interface Spread {
  readonly color: Value;
  readonly low: Operand;
  readonly high: Value;
}

function spreadOf(b: BlendArithmetic, color: Value): Spread {
  const [red, green, blue] = [..."rgb"].map((lane) => b.swizzle(color, lane));
  const extreme = (name: "min" | "max"): Value => b.math(name, b.math(name, red, green), blue);
  return { color, low: extreme("min"), high: extreme("max") };
}

const luminosity = (b: BlendArithmetic, c: Value): Value => b.math("dot", c, b.constant(c.type, [0.3, 0.59, 0.11]));

/** `c` with the saturation of `model`, and 0 as its least channel. Grey gives black. */
function withSaturation(b: BlendArithmetic, c: Value, model: Value): Spread {
  const own = spreadOf(b, c);
  const wanted = spreadOf(b, model);
  const range = b.subtract(own.high, own.low);
  const scale = b.divide(b.subtract(wanted.high, wanted.low), nonzero(b, range));
  return { color: b.multiply(b.subtract(c, own.low), scale), low: 0, high: b.multiply(range, scale) };
}

/** The colour with the luminosity of `model`. Each of the two clips to 0..1 scales its distance from that grey. */
function withLuminosity(b: BlendArithmetic, { color, low, high }: Spread, model: Value): Value {
  const own = luminosity(b, color);
  const grey = luminosity(b, model);
  const clip = (room: Value, reach: Value): Value =>
    b.select(b.compare("less", room, reach), ratio(b, room, reach, 0), 1);
  const below = clip(grey, low === 0 ? own : b.subtract(own, low));
  const above = clip(oneMinus(b, grey), b.subtract(high, own));
  return b.add(grey, b.multiply(b.subtract(color, own), b.multiply(below, above)));
}

/** NV_blend_equation_advanced, table X.2 and the HSL table after it. */
export const colorFunctions = {
  invert: (b, _, d) => oneMinus(b, d),
  "invert-rgb": (b, s, d) => b.multiply(s, oneMinus(b, d)),
  multiply: (b, s, d) => b.multiply(s, d),
  screen: (b, s, d) => b.subtract(b.add(s, d), b.multiply(s, d)),
  overlay: (b, s, d) => hardLight(b, d, s),
  darken: (b, s, d) => b.math("min", s, d),
  lighten: (b, s, d) => b.math("max", s, d),
  "color-dodge": (b, s, d) => cappedRatio(b, d, oneMinus(b, s)),
  "color-burn": (b, s, d) => oneMinus(b, cappedRatio(b, oneMinus(b, d), s)),
  "hard-light": hardLight,
  "soft-light": softLight,
  difference: (b, s, d) => b.math("abs", b.subtract(d, s)),
  exclusion: (b, s, d) => b.subtract(b.add(s, d), twice(b, b.multiply(s, d))),
  "linear-dodge": (b, s, d) => b.math("min", b.add(s, d), 1),
  "linear-burn": (b, s, d) => b.math("max", b.subtract(b.add(s, d), 1), 0),
  "linear-light": (b, s, d) => b.math("clamp", b.subtract(b.add(twice(b, s), d), 1), 0, 1),
  "vivid-light": vividLight,
  "pin-light": pinLight,
  "hard-mix": (b, s, d) => b.convert(b.compare("less-equal", HARD_MIX_EDGE, b.add(s, d)), "f32"),
  hue: (b, s, d) => withLuminosity(b, withSaturation(b, s, d), d),
  saturation: (b, s, d) => withLuminosity(b, withSaturation(b, d, s), d),
  color: (b, s, d) => withLuminosity(b, spreadOf(b, s), d),
  luminosity: (b, s, d) => withLuminosity(b, spreadOf(b, d), s),
} satisfies Record<string, ColorFunction>;
