import { readsDestination } from "../commands.ts";
import type { OverlapMethod } from "./method.ts";

/** Hardware blends in order by itself. */
export const hardware: OverlapMethod = {
  name: "hardware",
  accepts: (draw) => !readsDestination(draw),
  encode(draws, writer) {
    for (const draw of draws) writer.add(draw);
  },
};
