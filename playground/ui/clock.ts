// The time of a moving picture, and the button that pauses it.
import { byId } from "./dom.ts";

export interface Moment {
  seconds: number;
  frame: number;
}

/** A longer gap is a pause or a hidden tab, and does not count. */
const LONGEST_STEP = 0.25;

const button = byId("pause");
export const now: Moment = { seconds: 0, frame: 0 };
let isPaused = matchMedia("(prefers-reduced-motion)").matches;
let drawFrame: (() => Promise<unknown>) | undefined;
let isLooping = false;

async function loop() {
  button.hidden = !drawFrame;
  button.textContent = isPaused ? "Play" : "Pause";
  if (isLooping) return;
  isLooping = true;
  for (let before = performance.now(); drawFrame && !isPaused;) {
    await new Promise(requestAnimationFrame);
    const after = performance.now();
    now.seconds += Math.min((after - before) / 1000, LONGEST_STEP);
    now.frame++;
    before = after;
    if (!isPaused) await drawFrame?.().catch(reportError);
  }
  isLooping = false;
}

/** Calls `draw` for each frame, one at a time, until this is called again. With nothing, the picture stands still. */
export function animate(draw?: () => Promise<unknown>) {
  drawFrame = draw;
  void loop();
}

button.addEventListener("click", () => {
  isPaused = !isPaused;
  void loop();
});
