// Joins a vertex stage and a fragment stage: finds the output that feeds each input, and checks that they agree.
import { fail } from "../base/error.ts";
import { mapped } from "../base/lists.ts";
import { didYouMean } from "../base/nearest.ts";
import type { Conventions } from "../ir/conventions.ts";
import type { Module, Modules, Port } from "../ir/module.ts";
import type { BuiltinIo } from "../ir/nodes.ts";
import { typeName } from "../ir/types.ts";
import { rootOf } from "../ir/walk.ts";
import { sameShape } from "./agreement.ts";
import { partsOfPorts, locationsOf, type PortPart } from "./port-parts.ts";
import { linkResources, type BlockOf, type Resources } from "./resources.ts";
import { bindModule, type Usage } from "./usage.ts";

export interface LinkedStage {
  readonly module: Module;
  readonly usage: Usage;
  /** Keeps the result of `orientedModule`. */
  reversed?: Module;
  /** All but the built-ins, used or not. Clip distances are here too, since they may travel as varyings. */
  readonly inputs: readonly PortPart[];
  readonly outputs: readonly PortPart[];
  /** Inputs are here only if they are used. */
  readonly builtinInputs: ReadonlyMap<BuiltinIo, Port>;
  readonly builtinOutputs: ReadonlyMap<BuiltinIo, Port>;
}

/** A fragment input, and the name of the vertex output that feeds it. */
export interface Connection {
  readonly input: PortPart;
  readonly from: string;
  /** Absent if the vertex stage has no such output, so that the input gets a default. */
  readonly output: PortPart | undefined;
  readonly used: boolean;
}

export interface Linked {
  /** Those that hold for the whole draw: the row order that `flipY` gives, and the provoking vertex. */
  readonly conventions: Conventions;
  readonly vertex: LinkedStage | undefined;
  readonly fragment: LinkedStage | undefined;
  readonly resources: Resources;
  readonly connections: readonly Connection[];
  /** Set where the vertex stage places bitmaps, and the user draws no primitives. */
  readonly drawsBitmaps?: boolean;
}

/** The legacy fragment inputs whose vertex outputs have other names. */
export const legacyColors: ReadonlyMap<string, string> = new Map([
  ["gl_Color", "gl_FrontColor"],
  ["gl_SecondaryColor", "gl_FrontSecondaryColor"],
]);

export const isUsed = ({ usage }: Pick<LinkedStage, "usage">, { place }: Pick<Port, "place">): boolean =>
  usage.variables.has(rootOf(place)!);

export function linkStage(source: Module, resources: Resources): LinkedStage {
  const { module, usage } = bindModule(
    { ...source, resources: resources.declared[source.stage] ?? [] },
    resources.replacements,
  );
  const varies = ({ builtin }: Port): boolean => !builtin || builtin === "clip-distances";
  const byBuiltin = (ports: readonly Port[], mustBeUsed: boolean): Map<BuiltinIo, Port> => {
    const found = new Map<BuiltinIo, Port>();
    for (const port of ports)
      if (port.builtin && (!mustBeUsed || isUsed({ usage }, port))) found.set(port.builtin, port);
    return found;
  };
  return {
    module,
    usage,
    inputs: partsOfPorts(module.inputs.filter(varies)),
    outputs: partsOfPorts(module.outputs.filter(varies)),
    builtinInputs: byBuiltin(module.inputs, true),
    builtinOutputs: byBuiltin(module.outputs, false),
  };
}

const isLegacy = ({ name }: PortPart): boolean => name.startsWith("gl_");

/** Stages link by location where both give one, and otherwise by name. Across languages, order stands in for it. */
function outputFinder(
  vertex: LinkedStage,
  fragment: LinkedStage,
): (input: PortPart, name: string) => PortPart | undefined {
  const mixed = vertex.module.conventions.linksByName !== fragment.module.conventions.linksByName;
  const locations = (parts: readonly PortPart[]): [PortPart, number][] => {
    const own = parts.filter(
      (part) => !part.port.builtin && (mixed ? !isLegacy(part) : part.io.location !== undefined),
    );
    return locationsOf(own).map((location, i) => [own[i], location]);
  };
  const byName = new Map(vertex.outputs.map((output) => [output.name, output]));
  const byLocation = new Map(locations(vertex.outputs).map(([output, location]) => [location, output]));
  const inputLocations = new Map(locations(fragment.inputs));

  return (input, name) => {
    const named = byName.get(name);
    const located = byLocation.get(inputLocations.get(input) ?? -1);
    if (input.io.location !== undefined && located?.io.location !== undefined) return located;
    if (!vertex.module.conventions.linksByName && !mixed) return undefined;
    return named ?? located;
  };
}

function checkConnection({ input, output, used }: Connection, vertex: LinkedStage): void {
  if (isLegacy(input)) return;
  if (!output) {
    if (!used) return;
    const hint = didYouMean(
      input.port.name,
      vertex.module.outputs.map(({ name }) => name).filter((name) => name !== input.port.name),
      2,
    );
    fail(input.at, `The fragment shader reads "${input.name}", which the vertex shader does not declare.${hint}`);
  }
  const sameName = output.port.name === input.port.name;
  const [given, taken] = sameName ? [output.port.place.type, input.port.place.type] : [output.type, input.type];
  if (!sameShape(given, taken)) {
    const types = `${typeName(taken)} here, but ${typeName(given)} in the vertex shader`;
    fail(input.at, `The stages do not link: "${input.port.name}" is ${types}.`);
  }
}

/** A legacy colour's front and back are qualified as the fragment shader's is (GLSL 1.30, section 4.3.7). */
function checkColorQualifiers({ input, from, used }: Connection, vertex: LinkedStage): void {
  if (!used || !legacyColors.has(input.name)) return;
  for (const { name, port } of vertex.outputs) {
    const feedsIt = name === from || name === from.replace("Front", "Back");
    if (feedsIt && (port.interpolation !== input.port.interpolation || port.smooth !== input.port.smooth)) {
      fail(
        input.at ?? port.at,
        `The stages do not link: ${name} and ${input.name} differ in their interpolation qualifiers.`,
      );
    }
  }
}

/** Unless `strict`, an input that nothing feeds is no error. */
export function connect(
  vertex: LinkedStage | undefined,
  fragment: LinkedStage | undefined,
  strict: boolean,
): Connection[] {
  if (!fragment) return [];
  const find = vertex && outputFinder(vertex, fragment);
  return mapped(fragment.inputs, (input) => {
    const name = legacyColors.get(input.name) ?? input.name;
    const output = find?.(input, name);
    const connection = { input, from: output?.name ?? name, output, used: isUsed(fragment, input) };
    if (vertex && strict) checkConnection(connection, vertex);
    return connection;
  });
}

export interface LinkOptions {
  /** The block of a loose uniform. Those with none share the block `uniforms`. */
  readonly blockOf?: BlockOf;
  /** Gives a fragment input that the vertex stage lacks a default, as OpenGL does after a fixed stage. */
  readonly lenient?: boolean;
}

/** `generated` holds the stages that stand in for absent ones. */
export function link(given: Modules, { blockOf, lenient }: LinkOptions = {}, generated: Modules = {}): Linked {
  const modules = [given.vertex ?? generated.vertex, given.fragment ?? generated.fragment];
  const resources = linkResources(
    modules.filter((module) => module !== undefined),
    blockOf,
  );
  const [vertex, fragment] = mapped(modules, (module) => module && linkStage(module, resources));
  const connections = connect(vertex, fragment, !generated.vertex && !lenient);
  if (vertex && given.vertex && given.fragment && !lenient)
    for (const connection of connections) checkColorQualifiers(connection, vertex);
  return { conventions: (given.vertex ?? given.fragment)!.conventions, vertex, fragment, resources, connections };
}
