// Quicker ways than typing to set some kinds of uniform.
import type { Uniform } from "unfixed";
import { isColor } from "./uniforms.ts";

interface Widget {
  fits(uniform: Uniform): boolean;
  type: string;
  read(input: HTMLInputElement, before: number[]): number[];
  show(numbers: number[], input: HTMLInputElement, uniform: Uniform): Partial<HTMLInputElement>;
}

const isSingle = ({ rows, columns, length }: Uniform) => rows * columns * length === 1;
const hexOf = (part: number) =>
  Math.round(255 * Math.max(0, Math.min(part, 1)))
    .toString(16)
    .padStart(2, "0");

/** The first that fits is used. */
export const widgets: Widget[] = [
  {
    fits: isColor,
    type: "color",
    read: ({ value }, before) => [
      ...[1, 3, 5].map((at) => Number((parseInt(value.slice(at, at + 2), 16) / 255).toFixed(3))),
      before[3] ?? 1,
    ],
    show: ([red, green = red, blue = red]) => ({ value: `#${[red, green, blue].map(hexOf).join("")}` }),
  },
  {
    fits: (uniform) => isSingle(uniform) && uniform.scalar === "bool",
    type: "checkbox",
    read: ({ checked }) => [Number(checked)],
    show: ([value]) => ({ checked: value !== 0 }),
  },
  {
    fits: isSingle,
    type: "range",
    read: ({ valueAsNumber }) => [valueAsNumber],
    // The range grows to hold a number that is typed.
    show([value], { min, max }, { scalar }) {
      const [step, firstMax] = scalar[0] === "f" ? ["0.01", 2] : ["1", 10];
      const [least, most] = [Number(min), Number(max || firstMax)];
      return {
        step,
        min: String(value < least ? 2 * value : least),
        max: String(value > most ? 2 * value : most),
        value: String(value),
      };
    },
  },
];
