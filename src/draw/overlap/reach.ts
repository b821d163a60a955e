// Bounds a draw before anything is known of its vertices.

import type { Rect, Target } from "../../device/device.ts";
import type { DrawRecord } from "../records.ts";
import { intersect } from "./hints.ts";

/** The pixels that a draw can touch. */
export function reachOf({ dynamic: { viewport, scissor }, form, hint }: DrawRecord, { width, height }: Target): Rect {
  // Hardware's points and lines may spill over the edge of the viewport.
  const spill = form.corners === 3 || form.pulls ? 0 : form.corners === 2 ? 1 : Math.max(width, height);
  const [x, y, across, down] = viewport;
  const visible = intersect([x - spill, y - spill, across + 2 * spill, down + 2 * spill], scissor as Rect);
  return hint?.region ? intersect(visible, hint.region) : visible;
}
