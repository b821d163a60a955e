import { encloseBoxes } from "../../../draw/overlap/levels.ts";
import { checkBoxCount } from "../../../draw/overlap/hints.ts";
import { listSize } from "../../../draw/primitives.ts";
import { readsDestination, type Draw } from "../commands.ts";
import { Primitives } from "../geometry.ts";
import type { PassWriter } from "../pass-writer.ts";
import { drawByLevels } from "./by-levels.ts";
import type { OverlapMethod } from "./method.ts";
import { hasNoOverlap } from "./one-copy.ts";

function boxesOf(draw: Draw, writer: PassWriter): ArrayLike<number> {
  const { bounds, none } = draw.hint!;
  if (!bounds) return writer.reach(draw);
  if (none || !readsDestination(draw)) return encloseBoxes(bounds, writer.reach(draw));
  checkBoxCount(draw.hint!, new Primitives(draw).count / listSize(draw.setup.selection!.pipeline.topology));
  return bounds;
}

/** With screen bounds, primitives of any number of draws are sorted into levels, and each level shares one copy. */
export const levels: OverlapMethod = {
  name: "levels",

  accepts(draw, writer) {
    if (!draw.hint || !writer.attachments.knownSurface) return false;
    if (draw.hint.bounds) return true;
    return draw.hint.region !== undefined && (!readsDestination(draw) || hasNoOverlap(draw));
  },

  encode(draws, writer) {
    const sources = draws.map((draw) => ({ draw, bounds: boxesOf(draw, writer) }));
    drawByLevels(sources, writer);
  },
};
