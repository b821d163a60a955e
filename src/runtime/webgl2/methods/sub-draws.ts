import type { Method } from "./method.ts";

/** One primitive at a time, with a copy of the draw's region before each. It needs nothing, and never waits. */
export const subDraws: Method = {
  name: "sub-draws",
  take: (jobs) => jobs,
  cut: (jobs) => jobs.map(() => ({ size: 1 })),
};
