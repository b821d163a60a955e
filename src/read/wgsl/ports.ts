import { fail } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";
import { member, reference } from "../../ir/expressions.ts";
import { newPort, type Port, type Stage } from "../../ir/module.ts";
import type { BuiltinIo, Expression, Io, Variable } from "../../ir/nodes.ts";
import { bool, f32, isFloatScalar, isPlain, typeName, u32, vec4f, type Type } from "../../ir/types.ts";
import type { Attribute, Attributes } from "./attributes.ts";
import type { Parser } from "./parser.ts";

/** The inputs or the outputs of a stage. */
export type Side = `${Stage} ${"input" | "output"}`;

const MOST_CLIP_DISTANCES = 8;
/** Far more than any device has. */
const LAST_LOCATION = 255;

/** Without a type, it is an array of `f32`. */
const builtinValues: Readonly<Record<Side, Record<string, [BuiltinIo, Type?]>>> = {
  "vertex input": { vertex_index: ["vertex-index", u32], instance_index: ["instance-index", u32] },
  "vertex output": { position: ["position", vec4f], clip_distances: ["clip-distances"] },
  "fragment input": {
    position: ["frag-coord", vec4f],
    front_facing: ["front-facing", bool],
    primitive_index: ["primitive-index", u32],
    sample_index: ["sample-index", u32],
    sample_mask: ["sample-mask", u32],
  },
  "fragment output": { frag_depth: ["frag-depth", f32], sample_mask: ["sample-mask", u32] },
};

function builtinOf(p: Parser, side: Side, { at, words: [name] }: Attribute, type: Type): BuiltinIo {
  const known = builtinValues[side];
  if (!Object.hasOwn(known, name)) {
    p.fail(at, `"${name}" is not supported as a ${side}.${didYouMean(name, Object.keys(known), 3)}`);
  }
  const [builtin, wanted] = known[name];
  if (name === "clip_distances" || name === "primitive_index") p.requireExtension(name, at);
  const isDistances = type.kind === "array" && type.element === f32 && type.length <= MOST_CLIP_DISTANCES;
  if (wanted ? type !== wanted : !isDistances) {
    p.fail(at, `"${name}" must be ${wanted ? typeName(wanted) : `an array of up to ${MOST_CLIP_DISTANCES} f32`}.`);
  }
  return builtin;
}

function interpolationOf(p: Parser, attribute: Attribute | undefined): Io {
  if (!attribute) return {};
  const [kind, sampling] = attribute.words;
  const samplings = kind === "flat" ? ["first", "either"] : ["center", "centroid", "sample"];
  if (!["perspective", "linear", "flat"].includes(kind) || (sampling && !samplings.includes(sampling))) {
    p.fail(attribute.at, `"${attribute.words.join(", ")}" is not a kind of interpolation.`);
  }
  return {
    interpolation: kind === "flat" || kind === "linear" ? kind : undefined,
    sampling: sampling === "centroid" || sampling === "sample" ? sampling : undefined,
    anyVertex: sampling === "either" || undefined,
  };
}

function ioOf(p: Parser, side: Side, attributes: Attributes, type: Type, at: number): Io {
  const [builtin, location, blendSource] = ["builtin", "location", "blend_src"].map((name) => attributes.get(name));
  const invariant = attributes.has("invariant") || undefined;
  if (!builtin === !location) p.fail(at, `A ${side} needs either a @location or a @builtin.`);
  if (invariant && builtin?.words[0] !== "position") p.fail(at, "Only the position can be invariant.");
  if (builtin) {
    if (blendSource || attributes.has("interpolate")) p.fail(at, "A @builtin cannot have @interpolate or @blend_src.");
    return { builtin: builtinOf(p, side, builtin, type), invariant };
  }
  if (!isPlain(type) || type.scalar === "bool") p.fail(at, `A ${side} cannot be ${typeName(type)}.`);
  if (location!.value > LAST_LOCATION) p.fail(location!.at, `A location must be at most ${LAST_LOCATION}.`);
  if (blendSource) {
    p.requireExtension("dual_source_blending", blendSource.at);
    if (side !== "fragment output" || location!.value > 0 || blendSource.value > 1) {
      p.fail(blendSource.at, "@blend_src must be 0 or 1, on a fragment output at location 0.");
    }
  }
  const { interpolation, sampling, anyVertex } = interpolationOf(p, attributes.get("interpolate"));
  const isVarying = side === "vertex output" || side === "fragment input";
  if (isVarying && !isFloatScalar(type.scalar) && interpolation !== "flat") {
    p.fail(at, `An integer ${side} needs @interpolate(flat).`);
  }
  if (isVarying) return { location: location!.value, interpolation, sampling, anyVertex };
  return { location: location!.value, blendSource: blendSource?.value };
}

/** The ports in a parameter or a result, which `holder` stands for. `at` is for faults that have no better place. */
export function portsOf(p: Parser, side: Side, holder: Variable, attributes: Attributes, at: number): Port[] {
  const port = (name: string, place: Expression, own: Attributes): Port => {
    const [first] = own.values();
    const portAt = first?.at ?? at;
    return newPort(name, place, p.span(portAt), ioOf(p, side, own, place.type, portAt));
  };
  const { type } = holder;
  const whole = reference(holder);
  if (type.kind !== "struct" || attributes.size > 0) return [port(holder.name, whole, attributes)];
  return p.structs.get(type)!.attributes.map((own, i) => port(type.members[i].name, member(whole, i), own));
}

/** Checks the rules that hold between the ports of one side. */
export function checkPorts(p: Parser, side: Side, ports: readonly Port[], at: number): void {
  const taken = new Map<string, Port>();
  for (const port of ports) {
    const key = port.builtin ?? `${port.location} ${port.blendSource ?? 0}`;
    const other = taken.get(key);
    if (other)
      fail(port.at, `"${port.name}" has the same ${port.builtin ? "@builtin" : "@location"} as "${other.name}".`);
    taken.set(key, port);
  }
  if (side === "vertex output" && !taken.has("position"))
    p.fail(at, "A vertex stage must return its @builtin(position).");
  const colors = ports.filter(({ builtin }) => !builtin);
  const sources = colors.filter(({ blendSource }) => blendSource !== undefined);
  const isPair = colors.length === 2 && sources.length === 2 && sources[0].place.type === sources[1].place.type;
  if (sources.length > 0 && !isPair) {
    fail(sources[0].at, "Dual-source blending needs exactly two colours, of one type, with @blend_src 0 and 1.");
  }
}
