// The picture, and the words beside it.
import { UnfixedError } from "unfixed";
import { SIZE } from "../sketch.ts";
import { byId, element } from "./dom.ts";

const canvas = byId<HTMLCanvasElement>("picture");

export function showPicture(pixels = new ImageData(SIZE, SIZE)) {
  canvas.getContext("2d")!.putImageData(pixels, 0, 0);
  showCaption("");
}

/** Dims the picture under a few words, which say that it is not what the editors would draw. */
export function showCaption(text: string) {
  byId("caption").textContent = text;
}

export function wordsOf(problem: unknown) {
  // A fault in the state names its field, and needs no "state:" before that.
  if (problem instanceof UnfixedError && problem.diagnostics[0].field !== undefined)
    return problem.diagnostics[0].message;
  return problem instanceof Error ? problem.message : String(problem ?? "");
}

export function showProblem(problem?: unknown) {
  byId("problem").textContent = wordsOf(problem);
}

/** Things that are not errors, but explain the picture. */
export function showNotes(notes: readonly string[]) {
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
}

/** Records which API draws, and gives a note if it is not the one that was asked for. */
export function showApi(wanted: string, used: string): string[] {
  canvas.title = `Drawn with ${used}`;
  const why = isSecureContext ? "This browser gives no WebGPU device" : "WebGPU needs https or localhost";
  return wanted === "WebGPU" && used !== wanted ? [`${why}, so ${used} draws the picture.`] : [];
}
