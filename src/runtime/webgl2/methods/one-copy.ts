import { encloseBoxes } from "../../../draw/overlap/levels.ts";
import { cornerCount } from "../../../draw/primitives.ts";
import type { Job, Method } from "./method.ts";

function cannotOverlap({ draw: { hint, count, instanceCount, setup } }: Job): boolean {
  const isOnePrimitive = instanceCount === 1 && count <= cornerCount(setup.topology) && setup.topology !== "line-loop";
  return hint.none === true || isOnePrimitive;
}

/** Where no primitives overlap, one copy serves the whole draw. */
export const oneCopy: Method = {
  name: "one-copy",
  take: (jobs) => jobs.filter(cannotOverlap),
  cut: (jobs) =>
    jobs.map(({ draw: { hint }, region }) => ({
      bounds: hint.bounds ? encloseBoxes(hint.bounds, region) : hint.region,
    })),
};
