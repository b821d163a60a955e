import { logicOps, modes } from "unfixed/blend";
import { element } from "./dom.ts";
import { imageProgram, type Renderer } from "./renderer.ts";
import { defaultSettings, type Settings } from "./sketch.ts";

/** A logic op keeps the backdrop's alpha, or most would draw nothing that a page can show. */
const entries: [string, Partial<Settings>][] = [
  ...modes.map((blend) => [blend, { blend, logicOp: "none", writeMask: "rgba" }]),
  ...logicOps.map((logicOp) => [`logic ${logicOp}`, { blend: "none", logicOp, writeMask: "rgb" }]),
];

/** Fills the gallery with buttons, and gives the function that draws their pictures if it is open. */
export function createGallery(
  details: HTMLDetailsElement,
  renderer: Renderer,
  onPick: (change: Partial<Settings>) => void,
) {
  const tiles = entries.map(([label, change]) => {
    const canvas = element("canvas", { width: 128, height: 128 });
    details.lastElementChild.append(element("button", { onclick: () => onPick(change) }, canvas, label));
    return { canvas, settings: { ...defaultSettings, ...change } };
  });

  let run = 0;
  async function redraw() {
    const mine = ++run;
    details.ariaBusy = "true";
    for (const { canvas, settings } of tiles) {
      if (mine !== run || !details.open) return;
      await renderer.draw(canvas, imageProgram, settings);
      await new Promise(requestAnimationFrame);
    }
    details.ariaBusy = "false";
  }
  details.addEventListener("toggle", redraw);
  return redraw;
}
