import { didYouMean, failField } from "../internal.ts";

// The flags of `unfixed lower` and `unfixed explain`, which are also the Vite plugin's query.

type Fields = Record<string, unknown>;

/** What flags fill in. The compiler checks the values. */
export interface Request {
  readonly state: Fields;
  /** Applies to every target of the state. */
  readonly target: Fields;
  /** Applies to an advanced blend. */
  readonly mode: Fields;
  readonly options: Fields;
  readonly stage: { entryPoint?: string; defines?: Record<string, string> };
  readonly paths: { vertex: string[]; fragment: string[]; state?: string; out?: string };
  targetCount?: number;
}

export interface Flag {
  /** How the help shows its value. A flag without one is a switch. */
  readonly value?: string;
  readonly help: string;
  apply(request: Request, value: string): void;
}

/** A fault in a flag's value, which the caller names the flag for. */
class BadValue extends Error {}

function numberOf(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new BadValue(`"${text}" is not a number.`);
  return Number(text);
}

function partsOf(text: string, separator: string, least: number, most: number): string[] {
  const parts = text.split(separator).map((part) => part.trim());
  if (parts.length < least || parts.length > most) throw new BadValue(`"${text}" has the wrong form.`);
  return parts;
}

const numbersOf = (text: string, count: number): number[] => partsOf(text, ",", count, count).map(numberOf);

function blendOf(text: string): Fields {
  if (!text.includes(",")) {
    const [mode, overlap] = partsOf(text, ":", 1, 2);
    return { mode, overlap };
  }
  const [color, alpha = color] = partsOf(text, "/", 1, 2).map((component) => {
    const [srcFactor, dstFactor, operation] = partsOf(component, ",", 2, 3);
    return { srcFactor, dstFactor, operation };
  });
  return { color, alpha };
}

function alphaTestOf(text: string): Fields {
  const [compare, reference = "0", bits] = partsOf(text, ":", /always|never/i.test(text) ? 1 : 2, 3);
  return { compare, reference: numberOf(reference), bits: bits === undefined ? undefined : numberOf(bits) };
}

function pointSizeOf(text: string): Fields {
  const [min, max] = partsOf(text, ":", 2, 2).map((bound) => (bound === "" ? undefined : numberOf(bound)));
  return { min, max };
}

function lineStippleOf(text: string): Fields {
  const [factor, pattern] = partsOf(text, ":", 2, 2).map(numberOf);
  return { factor, pattern };
}

function polygonModeOf(text: string): Fields {
  const [front, back = front] = partsOf(text, ":", 1, 2);
  return { front, back };
}

function polygonOffsetOf(text: string): Fields {
  const [factor, units] = partsOf(text, ":", 2, 2).map(numberOf);
  return { factor, units, line: true, point: true };
}

function pointOf(text: string): Fields {
  const [shape, origin] = partsOf(text, ":", 1, 2);
  return { shape, origin };
}

function fogOf(text: string): Fields {
  const [curve, color] = partsOf(text, "/", 1, 2);
  const count = /linear/i.test(curve) ? 3 : 2;
  const [mode, ...numbers] = partsOf(curve, ":", count, count);
  const [first, end] = numbers.map(numberOf);
  return { mode, ...(count === 3 ? { start: first, end } : { density: first }), color: color && numbersOf(color, 3) };
}

const writeMaskOf = (text: string): number =>
  /^[rgba]+$/i.test(text)
    ? [..."rgba"].reduce((mask, channel, i) => mask | (Number(text.toLowerCase().includes(channel)) << i), 0)
    : numberOf(text);

const asIs = (text: string): string => text;

type Part = "state" | "target" | "mode" | "options";

const sets = (part: Part, key: string, value: string, help: string, parse: (text: string) => unknown = asIs): Flag => ({
  value,
  help,
  apply: (request, text) => void (request[part][key] = parse(text)),
});

const switches = (part: Part, key: string, help: string, to = true): Flag => ({
  help,
  apply: (request) => void (request[part][key] = to),
});

const appends = (part: Part, key: string, value: string, help: string, parse: (text: string) => unknown[]): Flag => ({
  value,
  help,
  apply: (request, text) => void (request[part][key] = [...((request[part][key] as unknown[]) ?? []), ...parse(text)]),
});

function pairOf(text: string): Fields[] {
  const [front, back] = partsOf(text, ":", 2, 2);
  return [{ front, back }];
}

function define({ stage }: Request, text: string): void {
  const [name, ...value] = text.split("=");
  stage.defines = { ...stage.defines, [name]: value.length > 0 ? value.join("=") : "1" };
}

// prettier-ignore
export const flagGroups: Record<string, Record<string, Flag>> = {
  Input: {
    vertex: { value: "FILE", help: "a vertex shader, whatever its name", apply: ({ paths }, path) => paths.vertex.push(path) },
    fragment: { value: "FILE", help: "a fragment shader, whatever its name", apply: ({ paths }, path) => paths.fragment.push(path) },
    define: { value: "NAME[=VALUE]", help: "a GLSL macro; may be repeated", apply: define },
    "entry-point": { value: "NAME", help: "which WGSL entry point, for one stage", apply: ({ stage }, name) => (stage.entryPoint = name) },
  },
  State: {
    state: { value: "FILE", help: "the state as JSON; other flags change it", apply: ({ paths }, path) => (paths.state = path) },
    targets: { value: "COUNT", help: "how many targets (default 1)", apply: (request, text) => (request.targetCount = numberOf(text)) },
    format: sets("target", "format", "FORMAT", "of the targets (default rgba8unorm)"),
    "stored-as": sets("target", "storedAs", "FORMAT", "the real attachment, if it differs"),
    blend: sets("target", "blend", "BLEND", "MODE[:OVERLAP], or SRC,DST[,OPERATION][/the same for alpha]", blendOf),
    "straight-source": switches("mode", "srcPremultiplied", "the mode's source is not premultiplied", false),
    "straight-destination": switches("mode", "dstPremultiplied", "the mode's destination is not premultiplied", false),
    "blend-constant": sets("state", "blendConstant", "R,G,B,A", "for the constant factors", (text) => numbersOf(text, 4)),
    "logic-op": sets("state", "logicOp", "OP", "xor, invert, nand, ..."),
    "write-mask": sets("target", "writeMask", "MASK", "channels such as rgb, or their bits", writeMaskOf),
    "alpha-test": sets("state", "alphaTest", "COMPARE:REFERENCE[:BITS]", "such as greater:0.5", alphaTestOf),
    "alpha-to-coverage": switches("state", "alphaToCoverage", "cover samples by alpha"),
    "alpha-to-one": switches("state", "alphaToOne", "make every output opaque"),
    "two-sided-color": switches("state", "twoSidedColor", "use gl_BackColor on back faces"),
    "color-pair": appends("state", "twoSidedColor", "FRONT:BACK", "two-sided colour from these outputs; may be repeated", pairOf),
    "point-size": sets("state", "pointSize", "[MIN]:[MAX]", "limits on point size; draws points", pointSizeOf),
    bitmap: sets("state", "bitmap", "r|a", "mask by this channel of a bitmap texture", (channel) => ({ channel })),
    "flat-shading": switches("state", "flatShading", "do not interpolate the legacy colours"),
    "clip-plane": appends("state", "clipPlanes", "A,B,C,D", "a user clip plane; may be repeated", (text) => [numbersOf(text, 4)]),
    "polygon-stipple": sets("state", "polygonStipple", "ROW,...", "32 rows of 32 bits, such as 0xAAAAAAAA", (text) => numbersOf(text, 32)),
    point: sets("state", "point", "SHAPE[:ORIGIN]", "square, sprite or smooth; draws points", pointOf),
    "line-width": sets("state", "lineWidth", "PIXELS", "draws lines, unless there is a polygon mode", numberOf),
    "line-stipple": sets("state", "lineStipple", "FACTOR:PATTERN", "such as 2:0x00FF; draws lines too", lineStippleOf),
    "line-smooth": switches("state", "lineSmooth", "antialias lines by their alpha; draws lines too"),
    "polygon-mode": sets("state", "polygonMode", "FRONT[:BACK]", "fill, line or point", polygonModeOf),
    "polygon-offset": sets("state", "polygonOffset", "FACTOR:UNITS", "for polygons drawn as lines or points", polygonOffsetOf),
    "polygon-smooth": switches("state", "polygonSmooth", "antialias polygons by their alpha"),
    "edge-flags": switches("state", "edgeFlags", "add the attribute edgeFlag, which hides edges"),
    fog: sets("state", "fog", "CURVE[/R,G,B]", "linear:START:END, exp:DENSITY or exp2:DENSITY", fogOf),
  },
  Output: {
    to: sets("options", "target", "wgsl|glsl|spirv", "the language to write (default: by the suffix of --out, or wgsl)"),
    out: { value: "FILE", help: "write here; a pair adds .vert and .frag to the name", apply: ({ paths }, path) => (paths.out = path) },
    bake: switches("options", "bake", "write the state's numbers into the code, not uniforms"),
    "no-native": switches("options", "native", "leave no blending to hardware", false),
    features: appends("options", "features", "NAME,...", "the device's features or extensions", (text) => text.split(",")),
    destination: sets("options", "destination", "HOW", "texture, framebuffer-fetch or input-attachment"),
    topology: sets("options", "topology", "TOPOLOGY", "as in WebGPU (default triangle-list)"),
    "cull-mode": sets("options", "cullMode", "none|front|back", "the pipeline's, for polygon modes and smooth polygons"),
    "front-face": sets("options", "frontFace", "ccw|cw", "the same"),
    "points-as-quads": switches("options", "pointsAsQuads", "draw points as quads on every target"),
    "sample-count": sets("options", "sampleCount", "COUNT", "of the targets (default 1)", numberOf),
    multisample: sets("options", "multisample", "exact|resolved", "how to read a multisampled destination"),
    "flip-y": switches("options", "flipY", "keep the source API's row order in memory"),
    "point-size-output": sets("options", "pointSizeOutput", "NAME", "the WGSL output that holds a point's size"),
  },
};

export const flags: ReadonlyMap<string, Flag> = new Map(
  Object.values(flagGroups).flatMap((group) => Object.entries(group)),
);

export const FLAGS_FILE = "flags";

/** Takes each flag's name, without dashes, and its value if it has one. */
export function requestOf(given: Iterable<readonly [string, string | undefined]>): Request {
  const request: Request = {
    state: {},
    target: {},
    mode: {},
    options: {},
    stage: {},
    paths: { vertex: [], fragment: [] },
  };
  for (const [name, value] of given) {
    const refuse = (message: string): never => failField(FLAGS_FILE, `--${name}`, message);
    const flag = flags.get(name) ?? refuse(`There is no such flag.${didYouMean(name, flags.keys())}`);
    if (flag.value && !value) refuse(`It needs a value: ${flag.value}.`);
    if (!flag.value && value) refuse("It takes no value.");
    try {
      flag.apply(request, value ?? "");
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      refuse(`${error.message} Expected ${flag.value}.`);
    }
  }
  return request;
}
