// A button with a picture for every blend mode and logic op.
import { logicOps, modes } from "unfixed/blend";
import type { Settings } from "../sketch.ts";
import { element } from "../ui/dom.ts";

const TILE = 128;

/** A logic op keeps the backdrop's alpha, or most would draw nothing that a page can show. */
const entries = [
  ...modes.map((blend) => [blend, { blend, logicOp: "none", writeMask: "rgba" }]),
  ...logicOps.map((logicOp) => [`logic ${logicOp}`, { blend: "none", logicOp, writeMask: "rgb" }]),
] as [string, Partial<Settings>][];

/** Fills the gallery with buttons, and gives the function that draws their pictures if it is open. */
export function createGallery(
  details: HTMLDetailsElement,
  drawTile: (change: Partial<Settings>) => Promise<ImageData>,
  onPick: (change: Partial<Settings>) => void,
) {
  const tiles = entries.map(([label, change]) => {
    const canvas = element("canvas", { width: TILE, height: TILE });
    details.lastElementChild!.append(element("button", { onclick: () => onPick(change) }, canvas, label));
    return { canvas, change };
  });

  let run = 0;
  async function redraw() {
    const mine = ++run;
    details.ariaBusy = "true";
    for (const { canvas, change } of tiles) {
      if (mine !== run || !details.open) return;
      const tile = await createImageBitmap(await drawTile(change), { resizeWidth: TILE, resizeHeight: TILE });
      canvas.getContext("2d")!.reset();
      canvas.getContext("2d")!.drawImage(tile, 0, 0);
    }
    details.ariaBusy = "false";
  }
  details.addEventListener("toggle", redraw);
  return redraw;
}
