import { fail } from "../../base/error.ts";
import type { Span } from "../../base/source.ts";
import { constant, part } from "../../ir/expressions.ts";
import { newPort, type Port } from "../../ir/module.ts";
import type { Expression } from "../../ir/nodes.ts";
import { variable } from "../../ir/statements.ts";
import { arrayType, bool, f32, i32, partCount, vec2f, vec3f, vec4f, type Type } from "../../ir/types.ts";
import { builtinUniform, UNITS } from "./builtin-uniforms.ts";
import type { Context } from "./context.ts";
import type { Feature } from "./dialect.ts";
import { times } from "./formulas.ts";
import type { Linkage } from "./linkage.ts";
import { isUnsized, symbolFor, variableSymbol, type VariableSymbol } from "./symbols.ts";
import type { Word } from "./words.ts";

/** "legacy" is what ES never had, and "classic" what it dropped in 3.00. */
type Availability = Feature | "legacy" | "classic";
type Row = readonly [names: string, Type, Availability, Partial<Port>?];

const legacyVaryings: Row[] = [
  ["TexCoord", arrayType(vec4f, 0), "legacy"],
  ["FogFragCoord", f32, "legacy"],
  ["ClipDistance", arrayType(f32, 0), "clipDistance", { builtin: "clip-distances" }],
];

const rows: Record<string, readonly Row[]> = {
  "vertex in": [
    [`Vertex Color SecondaryColor ${times(UNITS, (i) => `MultiTexCoord${i}`).join(" ")}`, vec4f, "legacy"],
    ["Normal", vec3f, "legacy"],
    ["FogCoord", f32, "legacy"],
    ["VertexID VertexIndex", i32, "glsl130", { builtin: "vertex-index" }],
    ["InstanceID InstanceIDARB InstanceIndex", i32, "instancing", { builtin: "instance-index" }],
  ],
  "vertex out": [
    ["Position", vec4f, "always", { builtin: "position" }],
    ["PointSize", f32, "always", { builtin: "point-size" }],
    ["ClipVertex FrontColor BackColor FrontSecondaryColor BackSecondaryColor", vec4f, "legacy"],
    ...legacyVaryings,
  ],
  "fragment in": [
    ["FragCoord", vec4f, "always", { builtin: "frag-coord" }],
    ["FrontFacing", bool, "always", { builtin: "front-facing" }],
    ["PointCoord", vec2f, "always", { builtin: "point-coord" }],
    ["PrimitiveID", i32, "primitiveIndex", { builtin: "primitive-index" }],
    ["SampleID", i32, "sampleShading", { builtin: "sample-index" }],
    ["SampleMaskIn", arrayType(i32, 1), "sampleShading", { builtin: "sample-mask" }],
    ["Color SecondaryColor", vec4f, "legacy"],
    ...legacyVaryings,
  ],
  "fragment out": [
    ["FragColor", vec4f, "classic", { location: 0, broadcast: true }],
    ["FragData", arrayType(vec4f, UNITS), "classic", { location: 0 }],
    ["SecondaryFragColorEXT", vec4f, "dualSource", { location: 0, blendSource: 1, broadcast: true }],
    ["SecondaryFragDataEXT", arrayType(vec4f, 1), "dualSource", { location: 0, blendSource: 1 }],
    ["FragDepth", f32, "always", { builtin: "frag-depth" }],
    ["FragDepthEXT", f32, "classic", { builtin: "frag-depth" }],
    ["SampleMask", arrayType(i32, 1), "sampleShading", { builtin: "sample-mask" }],
  ],
};

interface BuiltinPort {
  readonly key: string | undefined;
  readonly type: Type;
  readonly storage: "in" | "out";
  readonly availability: Availability;
  readonly io: Partial<Port> | undefined;
}

/** By stage and name. */
const ports: ReadonlyMap<string, BuiltinPort> = new Map(
  Object.entries(rows).flatMap(([where, list]) => {
    const [stage, storage] = where.split(" ") as [string, "in" | "out"];
    return list.flatMap(([names, type, availability, io]) => {
      // Names for the same value are one variable, so that it has one port.
      const key = io?.builtin && `${io.builtin} ${storage}`;
      return names.split(" ").map((name) => [`${stage} gl_${name}`, { key, type, storage, availability, io }] as const);
    });
  }),
);

const limitNames: [value: number, names: string][] = [
  [UNITS, "Lights ClipPlanes ClipDistances TextureUnits TextureCoords DrawBuffers"],
  [16, "VertexAttribs TextureImageUnits VertexTextureImageUnits VertexOutputVectors"],
  [48, "CombinedTextureImageUnits"],
  [15, "VaryingVectors FragmentInputVectors"],
  [60, "VaryingFloats VaryingComponents FragmentInputComponents"],
  [64, "VertexOutputComponents"],
  [256, "VertexUniformVectors FragmentUniformVectors"],
  [1024, "VertexUniformComponents FragmentUniformComponents"],
  [7, "ProgramTexelOffset"],
  [4, "Samples"],
  [1, "DualSourceDrawBuffersEXT"],
];

const constants = new Map<string, number>([
  ...limitNames.flatMap(([value, names]) => names.split(" ").map((name) => [`gl_Max${name}`, value] as const)),
  ["gl_MinProgramTexelOffset", -8],
]);

function isAvailable(c: Context, availability: Availability): boolean {
  if (availability === "legacy") return c.hasLegacy;
  return availability === "classic" ? !c.has("es300") : c.has(availability);
}

function createPort(c: Context, name: string, type: Type, storage: "in" | "out", io?: Partial<Port>): VariableSymbol {
  const at = c.span(c.position);
  const symbol = symbolFor(variable(name, type, "private", { at }), storage);
  symbol.port = newPort(name, symbol.node, at, io);
  if (isUnsized(type)) {
    symbol.limit = UNITS;
    c.linkage.unsized.push(symbol);
  }
  return symbol;
}

function find(c: Context, name: string): VariableSymbol | undefined {
  const value = constants.get(name);
  if (value !== undefined) return variableSymbol(name, constant(i32, value), "const");
  const row = ports.get(`${c.stage} ${name}`);
  if (row ? !isAvailable(c, row.availability) : !c.hasLegacy && name !== "gl_DepthRange") return undefined;

  const key = row?.key ?? name;
  let symbol = c.linkage.builtins.get(key);
  if (symbol) return symbol;
  if (row) symbol = createPort(c, name, row.type, row.storage, row.io);
  else {
    const initial = builtinUniform(name);
    if (!initial) return undefined;
    symbol = symbolFor(variable(name, initial.type, "loose", { initial }), "uniform");
  }
  symbol.isBuiltin = true;
  c.linkage.builtins.set(key, symbol);
  return symbol;
}

export const findBuiltinVariable = (c: Context, { text }: Word): VariableSymbol | undefined =>
  text.startsWith("gl_") ? find(c, text) : undefined;

export function useBuiltinVariable(c: Context, name: string): Expression {
  const symbol = find(c, name)!;
  c.uses.builtins.add(symbol);
  return symbol.node;
}

/** An array has a port for each element that may be reached, but the clip distances stay whole. */
export function builtinPorts({ port, node, elements }: VariableSymbol, { isAllInvariant }: Linkage): Port[] {
  const { name, builtin, location } = port!;
  if (builtin === "position" && isAllInvariant) return [{ ...port!, invariant: true }];
  if (node.type.kind !== "array" || builtin === "clip-distances") return [port!];
  return times(partCount(node.type), (i) => ({
    ...port!,
    name: `${name}[${i}]`,
    place: part(node, i),
    location: location === undefined ? undefined : location + i,
  })).filter((_, i) => elements & (1 << i));
}

const exclusiveOutputs = [
  ["gl_FragColor", "gl_FragData"],
  ["gl_ClipVertex", "clip-distances out"],
];

export function checkBuiltinOutputs({ builtins, globals, stage }: Linkage, start: Span): void {
  const keys = exclusiveOutputs[stage === "fragment" ? 0 : 1];
  const assigned = keys.map((key) => builtins.get(key)).filter((symbol) => symbol?.isAssigned) as VariableSymbol[];
  if (stage === "fragment") globals.forEach((one) => one.storage === "out" && one.isAssigned && assigned.push(one));
  const [first, second] = assigned;
  if (second && first.isBuiltin) {
    fail(second.port?.at ?? start, `A shader cannot assign both ${first.name} and ${second.name}.`);
  }
}
