// Breaks the inputs and outputs of a stage into scalars and vectors, which is what devices pass between stages.
import { fail } from "../base/error.ts";
import { mapped } from "../base/lists.ts";
import type { Span } from "../base/source.ts";
import { part } from "../ir/expressions.ts";
import type { Port } from "../ir/module.ts";
import type { Expression, Io } from "../ir/nodes.ts";
import { isPlain, partCount, type PlainType } from "../ir/types.ts";

/** A scalar or vector that crosses a stage's boundary: a port, or one column, element or member of it. */
export interface PortPart {
  readonly name: string;
  readonly type: PlainType;
  readonly place: Expression;
  /** Its `location` is the one that the source gives it, if any. */
  readonly io: Io;
  readonly port: Port;
  readonly at: Span | undefined;
}

/** Far more than any device passes between stages. */
const MOST_SCALARS = 1024;

export function partsOfPorts(ports: readonly Port[]): PortPart[] {
  const parts: PortPart[] = [];
  for (const port of ports) {
    const { interpolation, sampling, anyVertex, invariant, blendSource, at } = port;
    if (port.place.type.scalarCount > MOST_SCALARS) fail(at, `"${port.name}" is too large for an input or output.`);
    let location = port.location;

    const visit = (name: string, place: Expression): void => {
      const { type } = place;
      if (isPlain(type)) {
        const isInteger = type.scalar === "i32" || type.scalar === "u32";
        const io = {
          location,
          interpolation: isInteger ? "flat" : interpolation,
          sampling,
          anyVertex,
          invariant,
          blendSource,
        } as const;
        parts.push({ name, type, place, io, port, at });
        if (location !== undefined) location++;
        return;
      }
      for (let i = 0; i < partCount(type); i++) {
        visit(type.kind === "struct" ? `${name}.${type.members[i].name}` : `${name}[${i}]`, part(place, i));
      }
    };
    visit(port.name, port.place);
  }
  return parts;
}

/** Each leaf's location: its own, or else the lowest run that is free for its whole port. */
export function locationsOf(parts: readonly PortPart[]): number[] {
  const taken = new Set<number | undefined>();
  for (const { io } of parts) taken.add(io.location);
  let next = 0;
  return mapped(parts, ({ io, port }, i) => {
    if (io.location !== undefined) return io.location;
    if (port !== parts[i - 1]?.port) {
      for (let run = 0; parts[i + run]?.port === port; run++) {
        if (taken.has(next + run)) [next, run] = [next + run + 1, -1];
      }
    }
    return next++;
  });
}
