// Writes state.schema.json from the tables that the checker uses: `npx tsx scripts/state-schema.ts`.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format } from "prettier";
import { RGBA } from "../src/state/formats.ts";
import {
  maxAlphaBits,
  maxClipPlanes,
  maxColorPairs,
  maxStippleFactor,
  maxTargets,
  stippleRows,
} from "../src/state/names.ts";
import { spellingsOf, vendorSuffixes, vocabularies, type Vocabulary } from "../src/state/spelling.ts";

type Schema = Record<string, unknown>;

export const schemaPath = fileURLToPath(new URL("../state.schema.json", import.meta.url));

/** JSON Schema's patterns have no flag for letter case. */
const eitherCase = (letter: string): string => (/[a-z]/.test(letter) ? `[${letter}${letter.toUpperCase()}]` : letter);

const anyOf = (words: readonly string[], between: string): string =>
  `(${words.map((word) => [...word].map(eitherCase).join(between)).join("|")})`;

/** Editors offer the names in `enum`. The pattern lets every other accepted spelling through. */
function spellings(vocabulary: Vocabulary): Schema {
  const words = anyOf([...spellingsOf(vocabulary).keys()], "[-_]*");
  const pattern = `^([gG][lL]_)?[-_]*${words}[-_]*(_${anyOf(vendorSuffixes, "")})?$`;
  return { type: "string", anyOf: [{ enum: vocabulary.names }, { pattern }] };
}

const named = (name: string): Schema => ({ $ref: `#/definitions/${name}` });

/** Draft 7 ignores whatever stands beside a `$ref`. */
const about = (description: string, schema: Schema): Schema =>
  "$ref" in schema ? { description, allOf: [schema] } : { description, ...schema };

const object = (properties: Record<string, Schema>, required?: string[]): Schema => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

const list = (items: Schema, maxItems: number, minItems?: number): Schema => ({
  type: "array",
  items,
  minItems,
  maxItems,
});
const integer = (minimum: number, maximum: number): Schema => ({ type: "integer", minimum, maximum });
const [boolean, number, string] = ["boolean", "number", "string"].map((type) => ({ type }));
const vector4 = list(number, 4, 4);

const component = object({
  operation: about('The default is "add".', named("operation")),
  srcFactor: about('The default is "one".', named("factor")),
  dstFactor: about('The default is "zero".', named("factor")),
});

const factorFields = { color: named("component"), alpha: named("component") };

const modeFields = {
  mode: about("An advanced blend mode. It wins over factors.", named("mode")),
  overlap: about(
    'How the coverages of source and destination relate. The default is "uncorrelated".',
    named("overlap"),
  ),
  srcPremultiplied: about("The default is true.", boolean),
  dstPremultiplied: about("The default is true.", boolean),
};

const custom = about("The text of a function blend(src, dst) of premultiplied colours.", {
  ...object({ wgsl: string, glsl: string }),
  anyOf: ["wgsl", "glsl"].map((language) => ({ required: [language], properties: { [language]: { minLength: 1 } } })),
});

const target = object(
  {
    format: about("The format that the draw behaves as having.", named("format")),
    storedAs: about("The real attachment, where the device has no such format.", named("format")),
    writeMask: about("Red 1, green 2, blue 4 and alpha 8. The default is 15.", integer(0, RGBA)),
    blend: {
      anyOf: [
        object(factorFields, ["color", "alpha"]),
        object({ ...modeFields, ...factorFields }, ["mode"]),
        object({ custom }, ["custom"]),
      ],
    },
  },
  ["format"],
);

const alphaTest = object(
  {
    compare: named("compare"),
    reference: number,
    bits: about("Rounds both sides to this many bits.", integer(1, maxAlphaBits)),
  },
  ["compare", "reference"],
);

const colorPairs = list(object({ front: string, back: string }, ["front", "back"]), maxColorPairs);

const stateFields = {
  $schema: string,
  targets: about(
    "The colour targets. null drops that output.",
    list({ anyOf: [named("target"), { type: "null" }] }, maxTargets),
  ),
  blendConstant: about("The colour of the constant factors. The default is zeros.", vector4),
  logicOp: about("Combines the stored bits of source and destination. It wins over all blending.", named("logicOp")),
  alphaTest: about("Discards a fragment unless the alpha of output 0 passes the comparison.", alphaTest),
  alphaToCoverage: about("Turns the alpha of output 0 into a sample mask.", boolean),
  alphaToOne: about("Sets the alpha of each floating-point output to 1.", boolean),
  twoSidedColor: about("Chooses the front or back colour by facing. Pairs name vertex outputs.", {
    anyOf: [boolean, colorPairs],
  }),
  pointSize: about(
    "Clamps the point size. A bound that is not positive does not clamp.",
    object({ min: number, max: number }),
  ),
  bitmap: about(
    "Discards where this channel of the bitmap texture is not 0.",
    object({ channel: named("channel") }, ["channel"]),
  ),
  flatShading: about("Takes the legacy colours from the provoking vertex.", boolean),
  clipPlanes: about("Keeps what lies where each plane's dot product is not negative.", list(vector4, maxClipPlanes)),
  polygonStipple: about(
    "Rows of 32 bits from the bottom, with the leftmost pixel in the high bit.",
    list(integer(-(2 ** 31), 2 ** 32 - 1), stippleRows, stippleRows),
  ),
  lineWidth: about("The width of lines in pixels. The default is 1.", number),
  lineStipple: about(
    "Dashes lines. Each of the 16 bits, from the lowest, covers `factor` pixels.",
    object({ factor: integer(1, maxStippleFactor), pattern: integer(0, 0xffff) }, ["factor", "pattern"]),
  ),
  lineSmooth: about("Multiplies alpha by how much of the pixel a line covers.", boolean),
  polygonMode: about(
    "Draws each face filled, as its outline or as its corners.",
    object({ front: named("polygonMode"), back: named("polygonMode") }),
  ),
  polygonOffset: about(
    "Moves the depth of polygons that are drawn as lines, or as points.",
    object({ factor: number, units: number, line: boolean, point: boolean }, ["factor", "units"]),
  ),
  polygonSmooth: about("Multiplies alpha by how much of the pixel a filled polygon covers.", boolean),
  edgeFlags: about("Adds the attribute edgeFlag, whose 0 hides the edge that starts at a vertex.", boolean),
  point: about(
    "Draws points by OpenGL's rules.",
    object({ shape: named("pointShape"), origin: named("pointOrigin") }, ["shape"]),
  ),
  fog: about(
    "Fades colours with distance.",
    object(
      {
        mode: named("fogMode"),
        color: list(number, 4, 3),
        density: number,
        start: number,
        end: number,
        coordinate: string,
      },
      ["mode"],
    ),
  ),
};

export const schema = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "Fixed-function state for unfixed",
  ...object(stateFields, ["targets"]),
  definitions: {
    target,
    component,
    ...Object.fromEntries(Object.entries(vocabularies).map(([name, vocabulary]) => [name, spellings(vocabulary)])),
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(schemaPath, await format(JSON.stringify(schema), { parser: "json", printWidth: 120 }));
}
