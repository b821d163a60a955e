import type { LoweredDraw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { OverlapMethod } from "./method.ts";

/** Whether no two of a draw's primitives can share a pixel. */
export const hasNoOverlap = (draw: LoweredDraw): boolean => draw.hint?.none === true || new Primitives(draw).count <= 1;

/** Primitives that do not overlap can all read the same copy. */
export const oneCopy: OverlapMethod<LoweredDraw> = {
  name: "one-copy",
  accepts: hasNoOverlap,
  encode(draws, writer) {
    for (const draw of draws) {
      writer.copy(draw.shading.destinations, writer.reach(draw));
      writer.add(draw);
    }
  },
};
