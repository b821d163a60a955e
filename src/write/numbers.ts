import type { Expression } from "../ir/nodes.ts";
import { isFiniteValue } from "../ir/values.ts";

const LARGEST_FLOAT = 3.4028234663852886e38;

/** The fewest digits that read back as this `f32`. */
function shortest(value: number): number {
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 24) return value;
  for (let digits = 6; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

/** A finite float, as the user wrote it if that is known. */
export function floatText(value: number, written?: number): string {
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const number = written ?? shortest(value);
  if (number === (number | 0)) return `${number | 0}.0`;
  // Compilers refuse a literal above the largest float, even one that would round to it.
  const text = String(Math.abs(number) > LARGEST_FLOAT ? value : number);
  return text.includes(".") || text.includes("e") ? text : `${text}.0`;
}

export const nonFiniteBits = (value: number): number => (value > 0 ? 0x7f800000 : value < 0 ? 0xff800000 : 0x7fc00000);

/** Whether it prints as a constant expression. A float that is not finite does not, in either language. */
export const isConstant = ({ kind, value }: Expression): boolean =>
  value !== undefined && (kind !== "constant" || isFiniteValue(value));
