// The names of the state's values, and the other spellings that are accepted for them.
import { formats } from "./formats.ts";
import {
  bitmapChannels,
  compares,
  factors,
  fogModes,
  logicOps,
  modes,
  operations,
  overlaps,
  pointOrigins,
  pointShapes,
  polygonModes,
} from "./names.ts";

/** The values of one kind of field, and what other APIs call them. */
export interface Vocabulary<Name extends string = string> {
  readonly noun: string;
  readonly names: readonly Name[];
  /** Other names for a value, where they differ by more than `fold` ignores. */
  readonly aliases?: (name: string) => readonly string[];
}

export const vendorSuffixes = ["khr", "nv", "ext", "oes", "arb", "webgl"];

const ignored = new RegExp(`^gl_|_(${vendorSuffixes.join("|")})$|[-_]`, "g");

/** Drops letter case, separators, and OpenGL's prefix and vendor suffixes. */
export const fold = (word: string): string => word.toLowerCase().replace(ignored, "");

const irregularModes: Record<string, string[]> = {
  zero: ["clear"],
  src: ["copy"],
  "src-over": ["normal"],
  plus: ["lighter"],
  "plus-clamped": ["plus-lighter"],
  hue: ["hsl-hue"],
  saturation: ["hsl-saturation"],
  color: ["hsl-color"],
  luminosity: ["hsl-luminosity"],
};

const irregularFormats: Record<string, string> = {
  "rgba8unorm-srgb": "srgb8-alpha8",
  rg11b10ufloat: "r11f-g11f-b10f",
  rgb9e5ufloat: "rgb9-e5",
  rgbx8unorm: "rgb8",
  a8unorm: "alpha8",
};

const glSuffixes: Record<string, string> = { unorm: "", float: "f", uint: "ui", sint: "i" };

export const vocabularies = {
  format: {
    noun: "colour format",
    names: formats,
    aliases: (name) => [irregularFormats[name] ?? name.replace(/(unorm|float|[us]int)$/, (end) => glSuffixes[end])],
  },
  operation: { noun: "blend operation", names: operations, aliases: (name) => [`func-${name}`] },
  factor: {
    noun: "blend factor",
    names: factors,
    aliases: (name) => [name.replace(/(src1?|dst|constant)$/, "$1-color").replace("saturated", "saturate")],
  },
  mode: {
    noun: "blend mode",
    names: modes,
    aliases: (name) => [name.replace("src", "source").replace("dst", "destination"), ...(irregularModes[name] ?? [])],
  },
  overlap: { noun: "kind of overlap", names: overlaps },
  logicOp: { noun: "logic op", names: logicOps },
  compare: { noun: "comparison", names: compares, aliases: (name) => [name.replace(/(ess|reater)-/, "")] },
  channel: { noun: "bitmap channel", names: bitmapChannels, aliases: (name) => [name === "r" ? "red" : "alpha"] },
  polygonMode: { noun: "polygon mode", names: polygonModes },
  pointShape: { noun: "shape of point", names: pointShapes },
  pointOrigin: { noun: "corner of a point", names: pointOrigins },
  fogMode: { noun: "fog mode", names: fogModes },
} as const satisfies Record<string, Vocabulary>;

const folded = new Map<Vocabulary, Map<string, string>>();

/** Each folded spelling, with our name for it. It is built on first use: most states never need it. */
export function spellingsOf<Name extends string>(vocabulary: Vocabulary<Name>): ReadonlyMap<string, Name> {
  if (!folded.has(vocabulary)) {
    const spellings = new Map<string, string>();
    for (const name of vocabulary.names) {
      for (const word of [name, ...(vocabulary.aliases?.(name) ?? [])]) spellings.set(fold(word), name);
    }
    folded.set(vocabulary, spellings);
  }
  return folded.get(vocabulary) as Map<string, Name>;
}
