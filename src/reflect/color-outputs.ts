// Finds which output of a fragment stage goes to which target.
import { fail } from "../base/error.ts";
import { typeName } from "../ir/types.ts";
import type { LinkedStage } from "../link/link.ts";
import { locationsOf, type PortPart } from "../link/port-parts.ts";
import { maxTargets } from "../state/names.ts";
import type { NumericClass } from "../state/plan.ts";
import type { Output, ScalarName } from "./reflection.ts";

export const classScalars = { float: "f32", uint: "u32", sint: "i32" } as const;

const classOf = (part: PortPart | undefined): NumericClass | undefined =>
  part && (part.type.scalar === "u32" ? "uint" : part.type.scalar === "i32" ? "sint" : "float");

const colorNames: `color${number}`[] = [];

/** The same string each time, which a map need not hash again. */
export const colorName = (target: number): `color${number}` => (colorNames[target] ??= `color${target}`);

/** The colour outputs of a fragment stage. */
export interface ColorOutputs {
  /** By target. */
  readonly first: readonly (PortPart | undefined)[];
  readonly second: PortPart | undefined;
  /** Whether the first colour goes to every target. */
  readonly broadcast: boolean;
  readonly classes: readonly (NumericClass | undefined)[];
}

export function colorOutputsOf(fragment: LinkedStage | undefined): ColorOutputs {
  const outputs = fragment?.outputs ?? [];
  const parts = outputs.filter(({ io }) => io.blendSource !== 1);
  const first: (PortPart | undefined)[] = [];
  locationsOf(parts).forEach((location, i) => {
    if (location >= maxTargets)
      fail(parts[i].at, `"${parts[i].name}" is past the last of ${maxTargets} colour outputs.`);
    if (first[location]) fail(parts[i].at, `"${parts[i].name}" and "${first[location].name}" have the same location.`);
    first[location] = parts[i];
  });
  const seconds = outputs.filter(({ io }) => io.blendSource === 1);
  const stray = seconds.find(({ io }, i) => i > 0 || io.location);
  if (stray)
    fail(stray.at, `"${stray.name}" cannot have index 1: there is one second source, and it is at location 0.`);
  const broadcast = !!first[0]?.port.broadcast;
  const classes: (NumericClass | undefined)[] = [];
  for (let i = 0; i < maxTargets; i++) classes.push(classOf(first.at(broadcast ? 0 : i)));
  return { first, second: seconds.at(0), broadcast, classes };
}

export function describeOutputs({ first, second }: ColorOutputs): Output[] {
  const describe = ({ name, type }: PortPart, location: number, index: number): Output => ({
    name,
    type: typeName(type),
    scalar: type.scalar as ScalarName,
    components: type.size,
    location,
    index,
  });
  const outputs: Output[] = [];
  first.forEach((part, location) => part && outputs.push(describe(part, location, 0)));
  return second ? [...outputs, describe(second, 0, 1)] : outputs;
}
