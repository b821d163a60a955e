import { checkBoxCount } from "../../../draw/overlap/hints.ts";
import { listSize } from "../../../draw/primitives.ts";
import type { Job, Method, Parts } from "./method.ts";

function cutByBoxes(job: Job): Parts {
  const { hint, setup, instanceCount } = job.draw;
  const perPrimitive = listSize(setup.topology);
  checkBoxCount(hint, (job.geometry().primitives / perPrimitive) * instanceCount);
  return { size: (hint.primitivesPerBox ?? 1) * perPrimitive, bounds: hint.bounds };
}

/** The caller has given each primitive's box. */
export const levels: Method = {
  name: "levels",
  take: (jobs) => jobs.filter(({ draw }) => draw.hint.bounds),
  cut: (jobs) => jobs.map(cutByBoxes),
};
