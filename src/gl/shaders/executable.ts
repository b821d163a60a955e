// What `glLinkProgram` makes of GLSL stages: their active uniforms and attributes, with locations and values.
import { fail } from "../../base/error.ts";
import type { Limits } from "../../device/device.ts";
import type { Module, Modules, Port } from "../../ir/module.ts";
import { layoutOf } from "../../ir/layout.ts";
import type { Variable } from "../../ir/nodes.ts";
import { structType, type MatrixType, type PlainType, type Type } from "../../ir/types.ts";
import { rootOf } from "../../ir/walk.ts";
import { link } from "../../link/link.ts";
import { MAX_VERTEX_ATTRIBS } from "../limits.ts";
import { genericSlot } from "../vertices/slots.ts";
import { activeParts, liveVariables } from "./active-parts.ts";
import { activeUniforms, glTypeOf, type ActiveUniform } from "./active-uniforms.ts";
import { MAX_VARYING_FLOATS, texturesPerStage, uniformBytes } from "./limits.ts";
import { stageTexture, userStage, type UserStage } from "./user-stage.ts";

export interface ActiveAttribute {
  readonly name: string;
  readonly type: number;
  readonly length: number;
  /** -1 for a built-in one. */
  readonly location: number;
}

export interface Executable {
  readonly vertex: UserStage | undefined;
  readonly fragment: UserStage | undefined;
  readonly attributes: readonly ActiveAttribute[];
  /** An array ends at the last element that can be read. Later ones have no location. */
  readonly uniforms: readonly Pick<ActiveUniform, "name" | "type" | "length" | "isArray">[];
  /** What each location names: a uniform, and an element of it. */
  readonly locations: readonly { readonly uniform: ActiveUniform; readonly element: number }[];
  /** -1 if there is no such uniform. */
  locationOf(name: string): number;
}

const columnsOf = ({ place: { type } }: Port): number => (type.kind === "matrix" ? type.columns : 1);

/** Those that the caller has not placed take the lowest run that is free, the widest first. */
function placeAttributes(inputs: readonly Port[], bound: ReadonlyMap<string, number>): ActiveAttribute[] {
  const locations = new Map<Port, number>();
  let taken = Number(inputs.some(({ name }) => name === "gl_Vertex"));
  const runAt = (port: Port, location: number): number => ((1 << columnsOf(port)) - 1) << location;
  const place = (port: Port, location: number): void => {
    if (location + columnsOf(port) > MAX_VERTEX_ATTRIBS)
      fail(port.at, `There is no room for the attribute "${port.name}".`);
    locations.set(port, location);
    taken |= runAt(port, location);
  };

  const generic = inputs.filter(({ name }) => !name.startsWith("gl_"));
  for (const port of generic) {
    const { type } = port.place;
    if (type.scalar !== "f32") fail(port.at, `The attribute "${port.name}" is not a float, a vector or a matrix.`);
    const location = port.location ?? bound.get(port.name);
    if (location !== undefined) place(port, location);
  }
  for (const port of generic.filter((one) => !locations.has(one)).sort((a, b) => columnsOf(b) - columnsOf(a))) {
    let location = 0;
    while (taken & runAt(port, location)) location++;
    place(port, location);
  }
  if (inputs.reduce((sum, port) => sum + columnsOf(port), 0) > MAX_VERTEX_ATTRIBS) {
    fail(inputs[0].at, `The vertex shader reads more than ${MAX_VERTEX_ATTRIBS} attributes.`);
  }
  return inputs.map((port) => ({
    name: port.name,
    type: glTypeOf(port.place.type as PlainType | MatrixType),
    length: 1,
    location: locations.get(port) ?? -1,
  }));
}

/** A matrix has a slot for each column. */
function slotsOf(inputs: readonly Port[], attributes: readonly ActiveAttribute[]): Map<string, number> {
  const slots = new Map<string, number>();
  attributes.forEach(({ name, location }, i) => {
    for (let column = 0; location >= 0 && column < columnsOf(inputs[i]); column++) {
      slots.set(columnsOf(inputs[i]) > 1 ? `${name}[${column}]` : name, genericSlot(location + column));
    }
  });
  return slots;
}

const isKnownTexture = (type: Type): boolean =>
  type.kind === "texture" && !type.arrayed && !type.multisampled && type.sampled !== "i32" && type.sampled !== "u32";

function checkResources({ stage, resources }: Module, most: number): void {
  for (const { name, space, type, at } of resources) {
    if (space !== "loose" && type.kind !== "sampler" && !isKnownTexture(type)) {
      fail(at, `OpenGL 2.1 has nothing to bind to "${name}".`);
    }
  }
  const textures = resources.filter(({ type }) => type.kind === "texture");
  if (textures.length > most) fail(textures[most].at, `The ${stage} shader reads more than ${most} textures.`);
}

function checkSizes(modules: readonly Module[], fragment: Module | undefined, mostBytes: number): void {
  const loose = new Map<string, Variable>();
  for (const one of modules.flatMap(({ resources }) => resources)) if (one.space === "loose") loose.set(one.name, one);
  const members = [...loose.values()].map(({ name, type }) => ({ name, type }));
  if (layoutOf(structType("Uniforms", members), "std140").size > mostBytes) {
    fail(undefined, `The uniforms take more than the ${mostBytes} bytes that the device has for them.`);
  }
  const varyings = fragment?.inputs.filter(({ builtin }) => !builtin) ?? [];
  const most = MAX_VARYING_FLOATS;
  if (varyings.reduce((sum, { place }) => sum + place.type.scalarCount, 0) > most) {
    fail(varyings[0].at, `The varyings have more than ${most} components.`);
  }
}

const isFed = ({ name, location }: Port, { outputs }: Module): boolean =>
  name.startsWith("gl_") || location !== undefined || outputs.some((output) => output.name === name);

/** A varying that is read must be written (GLSL 1.20, section 4.3.6). As in Mesa, a read that has no effect is none. */
function checkWritten(vertex: Module, fragment: Module): void {
  const missed = fragment.inputs.find((one) => !isFed(one, vertex) && liveVariables(fragment).has(rootOf(one.place)));
  if (missed) fail(missed.at, `The fragment shader reads "${missed.name}", which the vertex shader does not write.`);
}

/** Throws an `UnfixedError` if the stages do not link. `bound` has the caller's attribute locations. */
export function linkExecutable(given: Modules, bound: ReadonlyMap<string, number>, limits: Limits): Executable {
  if (given.vertex && !given.vertex.outputs.some(({ builtin }) => builtin === "position")) {
    fail(given.vertex.functions.at(-1)?.at, "The vertex shader does not write gl_Position.");
  }
  if (given.vertex && given.fragment) {
    const inputs = given.fragment.inputs.filter((input) => isFed(input, given.vertex!));
    link({ ...given, fragment: { ...given.fragment, inputs } });
  }
  const reach = new Map<string, number>();
  const [vertex, fragment] = [given.vertex, given.fragment].map((module) => module && activeParts(module, reach));
  const modules = [vertex, fragment].filter((module) => module !== undefined);
  for (const module of modules) checkResources(module, texturesPerStage(limits));
  checkSizes(modules, fragment, uniformBytes(limits));
  if (vertex && fragment) checkWritten(vertex, fragment);

  const inputs = vertex?.inputs.filter(({ builtin }) => !builtin) ?? [];
  const attributes = placeAttributes(inputs, bound);
  const { uniforms, byName, units } = activeUniforms(Object.values(given), modules);
  const stageOf = (module: Module | undefined): UserStage | undefined =>
    module &&
    userStage({
      module,
      textures: module.resources.flatMap((one) =>
        one.type.kind === "texture"
          ? { ...stageTexture(one, units.get(one.name)!), isIdle: () => !liveVariables(module).has(one) }
          : [],
      ),
      slots: slotsOf(inputs, attributes),
      uniform: (name) => byName.get(name),
    });
  const listed = uniforms.map((uniform) => ({ ...uniform, length: reach.get(uniform.name) ?? uniform.length }));
  const locations = listed.flatMap((uniform) =>
    uniform.name.startsWith("gl_")
      ? []
      : Array.from({ length: uniform.length }, (_, element) => ({ uniform, element })),
  );
  const named = new Map<string, number>();
  locations.forEach(({ uniform, element }, location) => {
    if (element === 0) named.set(uniform.name, location);
    if (uniform.isArray) named.set(`${uniform.name}[${element}]`, location);
  });
  const locationOf = (name: string): number => named.get(name) ?? -1;
  return { vertex: stageOf(vertex), fragment: stageOf(fragment), attributes, uniforms: listed, locations, locationOf };
}
