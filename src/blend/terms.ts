import { isValue, sizeOf, type BlendArithmetic, type Operand, type Value } from "./arithmetic.ts";

// A term is a value, or a number that is known when the code is built: a factor `zero`, or the alpha of a format that
// has none. Sums and products of terms leave out what such a number makes needless.

export function sum(b: BlendArithmetic, x: Operand, y: Operand): Operand {
  if (x === 0 || y === 0) return x === 0 ? y : x;
  return isValue(x) || isValue(y) ? b.add(x, y) : x + y;
}

export function difference(b: BlendArithmetic, x: Operand, y: Operand): Operand {
  if (y === 0) return x;
  return isValue(x) || isValue(y) ? b.subtract(x, y) : x - y;
}

export function product(b: BlendArithmetic, x: Operand, y: Operand): Operand {
  if (x === 0 || y === 0) return 0;
  if (x === 1 || y === 1) return x === 1 ? y : x;
  return isValue(x) || isValue(y) ? b.multiply(x, y) : x * y;
}

/** A divisor that is safe where the quotient does not matter at 0. */
export const nonzero = (b: BlendArithmetic, x: Value): Value => b.select(b.compare("equal", x, 0), 1, x);

/** x / y, or `otherwise` where y is not positive. */
export function ratio(b: BlendArithmetic, x: Operand, y: Value, otherwise: number): Value {
  const isPositive = b.compare("less", 0, y);
  return b.select(isPositive, b.divide(x, b.select(isPositive, y, 1)), otherwise);
}

/** A colour, whole and in parts. */
export interface Color {
  readonly rgba: Value;
  readonly rgb: Value;
  readonly a: Operand;
}

export const colorOf = (b: BlendArithmetic, rgba: Value, a: Operand = b.swizzle(rgba, "a")): Color => ({
  rgba,
  rgb: b.swizzle(rgba, "rgb"),
  a,
});

/** Makes four components like those of `like`. A scalar `rgb` fills three. */
export function join(b: BlendArithmetic, like: Value, rgb: Operand, a: Operand): Value {
  if (!isValue(rgb) && !isValue(a)) return b.constant(like.type, [rgb, rgb, rgb, a]);
  return sizeOf(rgb) === 3 ? b.vector(rgb, a) : b.vector(rgb, rgb, rgb, a);
}
