// The Shaders tab: two editors and the state in, a picture and the generated code out.
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { UnfixedError, type Program } from "unfixed";
import { blankSketch, defaultSettings, SIZE, type Change, type Settings, type Sketch, type Tab } from "../sketch.ts";
import { animate, now } from "../ui/clock.ts";
import { showCode } from "../ui/code.ts";
import { byId } from "../ui/dom.ts";
import { createEditor } from "../ui/editor.ts";
import { notify } from "../ui/notice.ts";
import { showApi, showCaption, showNotes, showPicture, showProblem } from "../ui/report.ts";
import { withCompanion } from "./companions.ts";
import { createControls } from "./controls.ts";
import { explain } from "./explain.ts";
import { createGallery } from "./gallery.ts";
import { createInputsForm } from "./inputs-form.ts";
import { createPictureSlots } from "./picture-slots.ts";
import type { Pictures } from "./pictures.ts";
import { presets } from "./presets.ts";
import { readProgram, type SketchProgram } from "./program.ts";
import { imageProgram, rendererFor, type Renderer, type Scene } from "./renderer.ts";
import { showResults } from "./results.ts";
import { isMoving, textOf } from "./uniforms.ts";

const stages = ["vertex", "fragment"] as const;
const OUT_OF_DATE = "Out of date. This is the code from before the error.";

export function createShadersTab(change: Change): Tab {
  let sketch = blankSketch;
  /** The last shaders that had no error. */
  let lastRead: (SketchProgram & { from: Sketch }) | undefined;
  let galleryPictures: Pictures | undefined;
  /** Draws the present scene again. */
  let redraw: (() => Promise<void>) | undefined;
  let onPointer: typeof redraw;
  const pointer = [SIZE / 2, SIZE / 2];
  const live = () => ({ ...now, pointer });

  const editors = {
    vertex: createEditor(byId("vertex"), "Vertex shader", shader, (vertex) => change({ vertex }, "typing")),
    fragment: createEditor(byId("fragment"), "Fragment shader", shader, (fragment) => change({ fragment }, "typing")),
  };
  const showSettings = createControls(byId("controls"), (chosen) => {
    const { settings, notice } = withCompanion(sketch.settings, chosen);
    change({ settings });
    if (notice) notify(notice);
  });
  const showInputs = createInputsForm(byId("inputs"), (key, text) =>
    change({ inputs: { ...sketch.inputs, [key]: text } }),
  );
  const loadPictures = createPictureSlots(() => sketch, change);

  async function drawTile(chosen: Partial<Settings>) {
    const [renderer, { pictures }] = [await rendererFor(sketch.api), await loadPictures(sketch)];
    return renderer.draw({
      program: imageProgram,
      settings: { ...defaultSettings, ...chosen },
      inputs: {},
      pictures,
      live: live(),
    });
  }
  const redrawGallery = createGallery(byId("gallery"), drawTile, (chosen) => {
    change({ settings: { ...sketch.settings, ...chosen } });
    byId("picture").scrollIntoView({ block: "nearest" });
  });

  byId("outputs").addEventListener("input", ({ target }) => change({ output: (target as HTMLInputElement).value }));
  byId("edit-fitted").addEventListener("click", () => change({ vertex: lastRead?.fittedVertex ?? "" }));
  byId("picture").addEventListener("pointermove", ({ offsetX, offsetY }) => {
    const scale = SIZE / byId("picture").clientWidth;
    pointer.splice(0, 2, offsetX * scale, SIZE - offsetY * scale);
    void onPointer?.();
  });

  function leave() {
    redraw = onPointer = undefined;
    animate();
  }

  function fail(error: unknown) {
    leave();
    const diagnostics = error instanceof UnfixedError ? error.diagnostics : [];
    for (const stage of stages) editors[stage].mark(diagnostics.filter(({ file }) => file === stage));
    showProblem(error);
    showCaption("Out of date");
    showNotes([]);
  }

  /** Keeps the picture up with the clock and the pointer, if a uniform follows them. */
  function follow(renderer: Renderer, program: Program, scene: Scene) {
    let isDrawing = false;
    const mine = (redraw = async () => {
      if (isDrawing) return;
      isDrawing = true;
      await renderer.draw({ ...scene, live: live() }).then(
        (picture) => redraw === mine && showPicture(picture),
        (error) => redraw === mine && fail(error),
      );
      isDrawing = false;
    });
    const texts = program.uniforms.map((uniform) => textOf(uniform, scene.inputs));
    if (texts.some(isMoving)) animate(redraw);
    if (texts.includes("pointer")) onPointer = redraw;
  }

  function readShaders(next: Sketch) {
    try {
      if (!lastRead || stages.some((stage) => next[stage] !== lastRead!.from[stage]))
        lastRead = { ...readProgram(next.vertex, next.fragment), from: next };
    } catch (error) {
      if (lastRead) showResults(lastRead.program, lastRead.from.settings, next.output, OUT_OF_DATE);
      else showCode([], [], "There is no code until the error is fixed.");
      throw error;
    }
    lastRead.from = next;
    byId("fitted").hidden = !lastRead.fittedVertex;
    showInputs(lastRead.program, next.inputs);
    showResults(lastRead.program, next.settings, next.output);
    return lastRead;
  }

  async function render(next: Sketch) {
    const { pictures, notes } = await loadPictures(next);
    if (pictures !== galleryPictures) void redrawGallery();
    galleryPictures = pictures;

    const read = readShaders(next);
    const renderer = await rendererFor(next.api);
    const apiNotes = showApi(next.api, renderer.name);
    const scene = { program: read.program, settings: next.settings, inputs: next.inputs, pictures, live: live() };
    const picture = await renderer.draw(scene);
    showPicture(picture);
    showProblem();
    for (const stage of stages) editors[stage].mark([]);
    showNotes([...(await explain(renderer, read, scene, picture)), ...notes, ...apiNotes]);
    follow(renderer, read.program, scene);
  }

  return {
    presets,
    leave,
    render: (next) => render(next).catch(fail),
    fill(next) {
      sketch = next;
      for (const stage of stages) editors[stage].setText(sketch[stage]);
      showSettings(sketch.settings);
      for (const radio of byId("outputs").querySelectorAll("input")) radio.checked = radio.value === sketch.output;
    },
  };
}
