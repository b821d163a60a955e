import { isEmpty, type Rect } from "../../../draw/overlap/hints.ts";
import type { LoweredDraw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import type { OverlapMethod } from "./method.ts";

export function drawOneByOne(
  primitives: Primitives,
  start: number,
  end: number,
  region: Rect,
  writer: PassWriter,
): void {
  if (isEmpty(region)) return;
  for (let i = start; i < end; i++) {
    writer.copy(primitives.draw.shading.destinations, region);
    writer.add(primitives.slice(i, i + 1)[0]);
  }
}

/** A copy and a pass for each primitive. It needs nothing, and so takes whatever the others cannot. */
export const subDraws: OverlapMethod<LoweredDraw> = {
  name: "sub-draws",
  accepts: () => true,
  encode(draws, writer) {
    for (const draw of draws) {
      const primitives = new Primitives(draw);
      drawOneByOne(primitives, 0, primitives.count, writer.reach(draw), writer);
    }
  },
};
