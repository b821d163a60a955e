// The value of each uniform. It is kept as text: some numbers, or a word for something that the page supplies.
import type { Uniform } from "unfixed";
import { SIZE, type Sketch } from "../sketch.ts";
import type { Moment } from "../ui/clock.ts";

export interface Live extends Moment {
  /** In pixels from the lower left. */
  pointer: number[];
}

const words = new Map<string, (live: Live) => number[]>([
  ["time", ({ seconds }) => [seconds]],
  ["frame", ({ frame }) => [frame]],
  ["size", () => [SIZE, SIZE, 1, 1]],
  ["pointer", ({ pointer }) => [...pointer, 0, 0]],
]);

export const isMoving = (text: string) => text === "time" || text === "frame";

export const isColor = ({ name, rows, columns, length, scalar }: Uniform) =>
  scalar === "f32" &&
  rows > 2 &&
  columns * length === 1 &&
  /colou?r|tint|albedo|diffuse|ambient|specular|emissi/i.test(name);

/** The first pattern that fits the name gives the value, for uniforms of the sizes that it makes sense for. */
const guesses: [pattern: RegExp, rows: number[], text: string][] = [
  [/time_?delta|delta_?time|(^|_)dt$/i, [1], "0.016"],
  [/frame_?rate/i, [1], "60"],
  [/time|seconds|elapsed|(^|[._])t$/i, [1], "time"],
  [/frame(_?(count|index|number))?$/i, [1], "frame"],
  [/texel|pixel_?size|inv.*(size|res)/i, [1, 2], (1 / SIZE).toPrecision(4)],
  [/resolution|(^|[._])u?res$|viewport|size$|dimensions/i, [2, 3], "size"],
  [/resolution|(screen|canvas|view).*(width|height)/i, [1, 4], "size"],
  [/mouse|pointer|cursor/i, [2, 3, 4], "pointer"],
  [/dir|light.*pos/i, [3], "0.4 0.5 0.77"],
  [/(eye|camera|view).*pos/i, [3], "0 0 3"],
  [/offset|translat|shift|angle|rotation|bias|pos(ition)?$/i, [1, 2, 3, 4], "0"],
  [/amount|progress|threshold|cutoff|mix|radius|center|centre/i, [1, 2], "0.5"],
];

const countOf = ({ rows, columns, length }: Uniform) => rows * columns * length;

function firstText(uniform: Uniform): string {
  const { name, initial, rows, columns, scalar } = uniform;
  if (initial) return initial.map((number) => Number(Number(number).toPrecision(7))).join(" ");
  if (columns > 1)
    return Array.from({ length: rows * columns }, (_, i) => Number(i % rows === Math.floor(i / rows))).join(" ");
  const fits = ([pattern, sizes, text]: (typeof guesses)[number]) =>
    pattern.test(name) && sizes.includes(rows) && (scalar[0] === "f" || !text.includes("."));
  const text = (!isColor(uniform) && scalar !== "bool" && guesses.find(fits)?.[2]) || "1";
  return words.has(text) || text.includes(" ") ? text : Array(rows).fill(text).join(" ");
}

export const uniformKey = ({ name }: Uniform) => `uniform ${name}`;

export const textOf = (uniform: Uniform, inputs: Sketch["inputs"]) =>
  inputs[uniformKey(uniform)]?.trim() || firstText(uniform);

/** The numbers in a text that is not one of the words, or nothing if they do not suit the uniform. */
export function parseNumbers(uniform: Uniform, text: string): number[] | undefined {
  const numbers = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  const suits = [1, uniform.rows * uniform.columns, countOf(uniform)].includes(numbers.length);
  return suits && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** One number fills a vector, and one value fills an array. */
export function valueOf(uniform: Uniform, text: string, live: Live): number[] {
  const numbers = words.get(text)?.(live).slice(0, uniform.rows) ?? parseNumbers(uniform, text);
  if (numbers) return Array.from({ length: countOf(uniform) }, (_, i) => numbers[i % numbers.length]);
  const count = countOf(uniform) > 1 ? `${countOf(uniform)} numbers` : "a number";
  throw new Error(`The uniform ${uniform.name} takes ${count}, or one of the words ${[...words.keys()].join(", ")}.`);
}
