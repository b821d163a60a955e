// Gives each value that passes between the stages a location, and packs them when there are too many.
import { mapped } from "../base/lists.ts";
import { bitcast, construct, reference, swizzle } from "../ir/expressions.ts";
import type { Expression, Io, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { plainType, type PlainType } from "../ir/types.ts";
import { legacyColors, type Linked } from "./link.ts";
import { locationsOf, type PortPart } from "./port-parts.ts";

/** One location, as each stage sees it. */
interface Wire {
  readonly output: Variable;
  readonly input: Variable;
  /** The components that are taken. */
  filled: number;
}

/** A value that goes from the vertex stage to the fragment stage, under the name of the vertex output. */
export interface Carried {
  readonly name: string;
  readonly type: PlainType;
  readonly io: Io;
  readonly added: boolean;
  /** A wire of its own, or where each of its components is packed. */
  readonly route: Wire | readonly (readonly [Wire, number])[];
}

/** Devices promise 15 or 16 locations. Past this many, varyings share them, which leaves room for the passes'. */
const MOST_UNPACKED = 12;

const frontColors = [...legacyColors.values()];
export const backColors = ["gl_BackColor", "gl_BackSecondaryColor"];
export const isLegacyColor = (name: string): boolean => frontColors.includes(name) || backColors.includes(name);

const isPassedOn = ({ name, port }: PortPart): boolean =>
  !port.builtin && name !== "gl_ClipVertex" && !backColors.includes(name);

/** The user's varyings, each with its location where that is settled. */
function declaredVaryings({
  vertex,
  fragment,
  connections,
}: Linked): { name: string; part: PortPart; location?: number; used: boolean }[] {
  if (vertex && fragment) {
    return connections
      .filter(({ used }) => used)
      .map(({ input, output, from }) => ({
        name: from,
        part: input,
        location: input.io.location ?? output?.io.location,
        used: true,
      }));
  }
  // A stage alone numbers all that it declares, so that it matches another stage with the same declarations.
  const entries = vertex
    ? vertex.outputs.filter(isPassedOn).map((part) => ({ name: part.name, part, used: true }))
    : mapped(connections, ({ input, from, used }) => ({ name: from, part: input, used }));
  const locations = locationsOf(mapped(entries, ({ part }) => part));
  const fit = entries.length <= 16;
  return mapped(entries, ({ name, part, used }, i) => ({
    name,
    part,
    location: fit ? locations[i] : part.io.location,
    used,
  }));
}

export interface Interpolation {
  readonly flatShading?: boolean;
  /** Makes linear varyings perspective-correct, for a device that has no other kind. */
  readonly lacksLinear?: boolean;
  /** Takes the varyings that belong at the pixel's centre at the sample, where every device agrees. */
  readonly perSample?: boolean;
  /** Says that every corner of a drawn triangle has the same flat values. */
  readonly cornersAgree?: boolean;
}

/** Gives out the locations between the stages of one variant. */
export class Varyings {
  readonly carried = new Map<string, Carried>();
  readonly wires: Wire[] = [];
  readonly #taken = new Set<number | undefined>();
  readonly #crowded: boolean;
  readonly #interpolation: Interpolation;
  #nextLocation = 0;

  /** The entry points make up for whatever `how` changes, but for flat shading. */
  constructor(linked: Linked, how: Interpolation = {}) {
    const declared = declaredVaryings(linked);
    this.#interpolation = how;
    this.#crowded = declared.length > MOST_UNPACKED;
    for (const { location } of declared) this.#taken.add(location);
    for (const { name, part, location, used } of declared) {
      const isShadedFlat = how.flatShading && isLegacyColor(name) && !part.port.smooth;
      const interpolation = part.io.interpolation ?? (isShadedFlat ? "flat" : undefined);
      if (used) this.#carry(name, part.type, { ...part.io, interpolation }, location, false);
    }
  }

  add(name: string, type: PlainType, io: Io): Carried {
    const interpolation = type.scalar === "i32" || type.scalar === "u32" ? "flat" : io.interpolation;
    return (
      this.carried.get(name) ??
      this.#carry(name, type, { interpolation, sampling: io.sampling, anyVertex: io.anyVertex }, undefined, true)
    );
  }

  /** Whether the entry points must turn perspective-correct interpolation into linear. */
  emulatesLinear({ io }: Carried): boolean {
    return io.interpolation === "linear" && !!this.#interpolation.lacksLinear;
  }

  #carry(name: string, type: PlainType, io: Io, location: number | undefined, added: boolean): Carried {
    const packs = location === undefined && (this.#crowded || this.wires.length >= MOST_UNPACKED);
    const route = packs
      ? Array.from({ length: type.size }, () => this.#component(type, io))
      : this.#wire(name, type, io, location);
    const carried = { name, type, io, added, route };
    this.carried.set(name, carried);
    return carried;
  }

  #wireIo({ interpolation, sampling, anyVertex, invariant }: Io, location?: number): Io {
    const { lacksLinear, perSample, cornersAgree } = this.#interpolation;
    if (cornersAgree && interpolation === "flat") anyVertex = true;
    if (lacksLinear && interpolation === "linear") interpolation = undefined;
    if (perSample && interpolation !== "flat") sampling ??= "sample";
    return { location, interpolation, sampling, anyVertex, invariant };
  }

  #wire(name: string, type: PlainType, like: Io, location: number | undefined): Wire {
    while (this.#taken.has(this.#nextLocation)) this.#nextLocation++;
    const io = this.#wireIo(like, location ?? this.#nextLocation++);
    const wire = {
      output: variable(name, type, "output", { io }),
      input: variable(name, type, "input", { io }),
      filled: 4,
    };
    this.wires.push(wire);
    return wire;
  }

  /** Flat values travel as bits, so all 32-bit types share their wires. */
  #component({ scalar }: PlainType, like: Io): [Wire, number] {
    const type = plainType(like.interpolation === "flat" && scalar !== "f16" ? "u32" : scalar, 4);
    const { interpolation, sampling, anyVertex } = this.#wireIo(like);
    let wire = this.wires.find(
      ({ input, filled }) =>
        filled < 4 &&
        input.type === type &&
        input.io!.interpolation === interpolation &&
        input.io!.sampling === sampling &&
        input.io!.anyVertex === anyVertex,
    );
    if (!wire) {
      wire = this.#wire(`unfixed_packed${this.wires.length}`, type, like, undefined);
      wire.filled = 0;
    }
    return [wire, wire.filled++];
  }
}

export function receive({ type, route }: Carried): Expression {
  if ("input" in route) return reference(route.input);
  return construct(
    type,
    route.map(([wire, lane]) => bitcast(swizzle(reference(wire.input), [lane]), plainType(type.scalar))),
  );
}

/** The assignments that send a value, each as a place and what it gets. */
export function send({ route }: Carried, value: Expression): [Expression, Expression][] {
  if ("output" in route) return [[reference(route.output), value]];
  return route.map(([wire, lane], i) => {
    const component = swizzle(reference(wire.output), [lane]);
    return [component, bitcast(swizzle(value, [i]), component.type as PlainType)];
  });
}
