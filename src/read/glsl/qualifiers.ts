import type { Context } from "./context.ts";
import { readInteger } from "./expressions.ts";

/** The words before a type. Each field holds the word itself. */
export interface Qualifiers {
  precise?: string;
  invariant?: string;
  interpolation?: string;
  sampling?: string;
  constant?: string;
  storage?: string;
  precision?: string;
  readonly?: string;
  memory?: string;
  /** An identifier with no value maps to NaN. */
  layout?: Map<string, number>;
}

type Slot = Exclude<keyof Qualifiers, "layout">;

/** In the order that older versions demand. */
const slotWords: Record<Slot, string> = {
  precise: "precise",
  invariant: "invariant",
  interpolation: "smooth flat noperspective",
  sampling: "centroid sample",
  constant: "const",
  storage: "attribute varying uniform buffer in out inout",
  precision: "lowp mediump highp",
  readonly: "readonly",
  memory: "coherent volatile restrict writeonly",
};

const slots = new Map(
  Object.entries(slotWords).flatMap(([slot, words], rank) =>
    words.split(" ").map((word) => [word, { slot: slot as Slot, rank }] as const),
  ),
);

export const noQualifiers: Readonly<Qualifiers> = {};

export function readQualifiers(c: Context): Readonly<Qualifiers> {
  if (!c.sees("qualifier")) return noQualifiers;
  const qualifiers: Qualifiers = {};
  const isOrdered = !c.has("glsl420") && (c.dialect.es || !c.has("glsl130"));
  for (let lastRank = 0; c.sees("qualifier");) {
    const { text } = c.advance();
    if (text === "layout") {
      if (qualifiers.layout) c.need("glsl420", 'A second "layout"');
      readLayout(c, (qualifiers.layout ??= new Map<string, number>()));
      continue;
    }
    const { slot, rank } = slots.get(text)!;
    const isVaryingOut = text === "out" && qualifiers.storage === "varying" && c.stage === "fragment";
    if (isVaryingOut) c.need("gpuShader4", '"varying out"');
    else if (qualifiers[slot] && slot !== "memory") c.fail(`"${text}" cannot go with "${qualifiers[slot]}".`);
    if (isOrdered && rank < lastRank) c.fail(`"${text}" must come earlier among the qualifiers.`);
    qualifiers[slot] = text;
    lastRank = rank;
  }
  return qualifiers;
}

const valuedLayouts = ["location", "index", "set", "binding", "offset", "align", "constant_id"];
const LARGEST_LAYOUT_VALUE = 2 ** 20;

function readLayout(c: Context, layout: Map<string, number>): void {
  c.expect("(");
  do {
    const { text } = c.sees("reserved") ? c.advance() : c.expect("name");
    const name = c.dialect.es ? text : text.toLowerCase();
    let value = NaN;
    if (valuedLayouts.includes(name) ? c.expect("=") : !blockLayouts.includes(name) && c.accept("=")) {
      value = readInteger(c, `"${name}"`).value as number;
      if (value < 0 || value > LARGEST_LAYOUT_VALUE) c.fail(`"${name}" cannot be ${value}.`);
    }
    // The last of several that exclude one another counts, so the order is kept.
    layout.delete(name);
    layout.set(name, value);
  } while (c.accept(","));
  c.expect(")");
}

export const matrixLayouts = ["row_major", "column_major"];
export const blockLayouts = [...matrixLayouts, "std140", "std430", "shared", "packed"];

/** Refuses every qualifier that is not listed, by its field or by its name in `layout`. */
export function allowOnly(c: Context, qualifiers: Qualifiers, what: string, allowed: readonly string[]): void {
  if (qualifiers === noQualifiers) return;
  for (const slot in qualifiers) {
    if (slot !== "layout" && !allowed.includes(slot)) c.fail(`${what} cannot be "${qualifiers[slot as Slot]}".`);
  }
  if (!qualifiers.layout) return;
  for (const name of qualifiers.layout.keys()) {
    if (!allowed.includes(name)) c.fail(`The layout "${name}" is not supported on ${what.toLowerCase()}.`);
  }
}

export function isRowMajor({ layout }: Qualifiers, otherwise: boolean): boolean {
  const last = layout && [...layout.keys()].findLast((name) => matrixLayouts.includes(name));
  return last ? last === "row_major" : otherwise;
}
