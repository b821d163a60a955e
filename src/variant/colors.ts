import { fail } from "../base/error.ts";
import { typeName } from "../ir/types.ts";
import { maxTargets } from "../state/names.ts";
import type { NumericClass } from "../state/plan.ts";
import { locationsOf, type Leaf } from "./leaves.ts";
import type { LinkedStage } from "./link.ts";
import type { Output, ScalarName } from "./reflection.ts";

export const classScalars = { float: "f32", uint: "u32", sint: "i32" } as const;

const classOf = (leaf: Leaf | undefined): NumericClass | undefined =>
  leaf && (leaf.type.scalar === "u32" ? "uint" : leaf.type.scalar === "i32" ? "sint" : "float");

const colorNames: `color${number}`[] = [];

/** The same string each time, which a map need not hash again. */
export const colorName = (target: number): `color${number}` => (colorNames[target] ??= `color${target}`);

/** The colour outputs of a fragment stage. */
export interface Colors {
  /** By target. */
  readonly first: readonly (Leaf | undefined)[];
  readonly second: Leaf | undefined;
  /** Whether the first colour goes to every target. */
  readonly broadcast: boolean;
  readonly classes: readonly (NumericClass | undefined)[];
}

export function colorsOf(fragment: LinkedStage | undefined): Colors {
  const outputs = fragment?.outputs ?? [];
  const leaves = outputs.filter(({ io }) => io.blendSource !== 1);
  const first: (Leaf | undefined)[] = [];
  locationsOf(leaves).forEach((location, i) => {
    if (location >= maxTargets)
      fail(leaves[i].at, `"${leaves[i].name}" is past the last of ${maxTargets} colour outputs.`);
    if (first[location])
      fail(leaves[i].at, `"${leaves[i].name}" and "${first[location].name}" have the same location.`);
    first[location] = leaves[i];
  });
  const broadcast = !!first[0]?.port.broadcast;
  const classes: (NumericClass | undefined)[] = [];
  for (let i = 0; i < maxTargets; i++) classes.push(classOf(first.at(broadcast ? 0 : i)));
  return { first, second: outputs.find(({ io }) => io.blendSource === 1), broadcast, classes };
}

export function describeOutputs({ first, second }: Colors): Output[] {
  const describe = ({ name, type }: Leaf, location: number, index: number): Output => ({
    name,
    type: typeName(type),
    scalar: type.scalar as ScalarName,
    components: type.size,
    location,
    index,
  });
  const outputs: Output[] = [];
  first.forEach((leaf, location) => leaf && outputs.push(describe(leaf, location, 0)));
  return second ? [...outputs, describe(second, 0, 1)] : outputs;
}
