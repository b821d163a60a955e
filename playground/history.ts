// Keeps the sketch in the address, so that reloading and Back lose nothing.
import { hashOf } from "./link.ts";
import type { Sketch } from "./sketch.ts";

/** Browsers refuse a page that changes its address many times a second, as a slider would. */
const PAUSE_MS = 350;

let unsaved: Sketch | undefined;
let timer: ReturnType<typeof setTimeout>;
let writing = Promise.resolve();

function write(sketch: Sketch, how: "pushState" | "replaceState") {
  writing = writing.then(async () => history[how](null, "", await hashOf(sketch))).catch(reportError);
}

/** Drops a change that is still waiting, which belongs to an entry that the visitor has left. */
export function dropUnsaved() {
  clearTimeout(timer);
  unsaved = undefined;
}

/** Settles once the address holds the latest sketch. */
export function saveNow() {
  if (unsaved) write(unsaved, "replaceState");
  dropUnsaved();
  return writing;
}

/** A step leaves the work before it in an entry of its own. */
export function save(sketch: Sketch, isStep: boolean) {
  if (isStep) {
    void saveNow();
    return write(sketch, "pushState");
  }
  clearTimeout(timer);
  unsaved = sketch;
  timer = setTimeout(saveNow, PAUSE_MS);
}
