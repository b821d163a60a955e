import { encloseBoxes } from "../../../draw/overlap/levels.ts";
import { cornerCount } from "../../../draw/primitives.ts";
import type { Job, Method, Parts } from "./method.ts";

/** Bounds that do not fit the draw were meant for an earlier one, and this draw has no need of them. */
function boxRound({ draw: { hint, count, instanceCount, setup }, region }: Job): Parts {
  const { bounds, primitivesPerBox = 1 } = hint;
  const fits = bounds && (bounds.length / 4) * primitivesPerBox * cornerCount(setup.topology) === count * instanceCount;
  return { bounds: fits ? encloseBoxes(bounds, region) : hint.region };
}

/** A draw that reads no copy is exact as it is. With a hint, it does not part its neighbours' levels. */
export const hardware: Method = {
  name: "hardware",
  take: (jobs) => jobs.filter(({ draw }) => draw.setup.reads.length === 0),
  cut: (jobs) => jobs.map(boxRound),
};
