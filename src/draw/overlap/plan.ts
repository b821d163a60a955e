// Chooses how each draw of a pass is made exact, and cuts the pass into the parts between copies of the target.

import { failField } from "../../base/error.ts";
import type { Rect, Target } from "../../device/device.ts";
import type { Method } from "../api.ts";
import type { Batch } from "../batch.ts";
import { primitiveCount, readsTarget, slicePrimitives } from "../indices.ts";
import { listSize } from "../primitives.ts";
import type { Command, DrawRecord } from "../records.ts";
import type { Waiting } from "../timeline.ts";
import { drawByLevels, type BoxedDraw } from "./by-levels.ts";
import { checkBoxCount, isEmpty } from "./hints.ts";
import { encloseBoxes } from "./levels.ts";
import { measure } from "./measure.ts";
import { reachOf } from "./reach.ts";

/** Commands that the device takes as one pass. */
export interface Part {
  /** The region of the target to copy first. */
  readonly copy?: Rect;
  readonly commands: Command[];
}

export class PartList {
  readonly parts: Part[] = [];

  /** Starts a part, unless there is nothing to copy. */
  copy(region: Rect): void {
    if (!isEmpty(region)) this.parts.push({ copy: region, commands: [] });
  }

  add(command: Command): void {
    if (this.parts.length === 0) this.parts.push({ commands: [] });
    this.parts[this.parts.length - 1].commands.push(command);
  }
}

const cannotOverlap = (draw: DrawRecord): boolean => draw.hint?.none === true || primitiveCount(draw) <= 1;

/** The first that fits. Draws that are left with sub-draws may still be measured. */
function methodFor(draw: DrawRecord, target: Target): Method {
  const { hint } = draw;
  const isOnePiece = !readsTarget(draw) || cannotOverlap(draw);
  // The edges of one polygon overlap each other, which its box does not tell.
  const hasBoxes = hint?.bounds && (isOnePiece || draw.form.pieces === 1);
  if (target.width < Infinity && (hasBoxes || (hint?.region && isOnePiece))) return "levels";
  if (!readsTarget(draw)) return "hardware";
  if (isOnePiece) return "one-copy";
  return "sub-draws";
}

function checkDivisible(draw: DrawRecord): void {
  if (!readsTarget(draw) || !draw.form.variant.facts.readsPrimitiveIndex || cannotOverlap(draw)) return;
  const problem =
    "This draw reads the destination, so it is drawn in parts, and each would count primitive_index from 0.";
  failField("pass", "", `${problem} Promise that nothing overlaps, or pass the number as an attribute.`);
}

function hintedBoxes(draw: DrawRecord, reach: Rect): ArrayLike<number> {
  const { bounds, none } = draw.hint!;
  if (!bounds) return reach;
  if (none || !readsTarget(draw)) return encloseBoxes(bounds, reach);
  checkBoxCount(draw.hint!, primitiveCount(draw) / listSize(draw.form.topology));
  return bounds;
}

function addUnboxed(draw: DrawRecord, method: Method, target: Target, list: PartList): void {
  if (method === "hardware") return list.add(draw);
  const reach = reachOf(draw, target);
  if (isEmpty(reach)) return;
  const pieces = method === "one-copy" ? 1 : primitiveCount(draw);
  for (let i = 0; i < pieces; i++) {
    list.copy(reach);
    list.add(method === "one-copy" ? draw : slicePrimitives(draw, i, i + 1)[0]);
  }
}

/** Consecutive draws whose boxes are known, from a hint or by measuring, share their copies. */
export function* planParts(batch: Batch, target: Target, commands: readonly Command[]): Waiting<Part[]> {
  const draws = commands.filter((command) => typeof command !== "function");
  draws.forEach(checkDivisible);
  const unknown = draws.filter((draw) => methodFor(draw, target) === "sub-draws" && !isEmpty(reachOf(draw, target)));
  const measured = yield* measure(batch, target, unknown);

  const { methods } = batch.shared.counters;
  const list = new PartList();
  let boxed: BoxedDraw[] = [];
  const endLevels = (): void => {
    if (boxed.length > 0) drawByLevels(batch, target, boxed, list);
    // A draw in one piece that shares its copy with no other has simply taken one copy.
    if (boxed.length === 1 && boxed[0].draw.hint?.none && readsTarget(boxed[0].draw)) {
      methods.levels--;
      methods["one-copy"]++;
    }
    boxed = [];
  };
  for (const command of commands) {
    if (typeof command === "function") {
      endLevels();
      list.add(command);
      continue;
    }
    const method = measured.has(command) ? "measured" : methodFor(command, target);
    methods[method]++;
    if (method === "measured" || method === "levels") {
      const reach = reachOf(command, target);
      boxed.push(measured.get(command) ?? { draw: command, bounds: hintedBoxes(command, reach) });
    } else {
      endLevels();
      addUnboxed(command, method, target, list);
    }
  }
  endLevels();
  return list.parts;
}
