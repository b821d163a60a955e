import { createProgram, UnfixedError, type Program } from "unfixed";
import { createControls } from "./controls.ts";
import { byId } from "./dom.ts";
import { createEditor } from "./editor.ts";
import { createGallery } from "./gallery.ts";
import { importImage, type ImageName } from "./images.ts";
import { hashOf, sketchOf } from "./link.ts";
import { presets } from "./presets.ts";
import { createRenderer } from "./renderer.ts";
import { showResults } from "./results.ts";
import type { Settings, Sketch } from "./sketch.ts";

const TYPING_PAUSE_MS = 200;
const stages = ["vertex", "fragment"] as const;

let sketch: Sketch = { ...presets["Blend mode"], output: "wgsl", image: "", backdrop: "" };
let shown: Sketch | undefined;
let program: Program | undefined;
let timer = 0;
let queue = Promise.resolve();

const notify = (text: string) => void (byId("notice").textContent = text);

function showProblem(error: unknown) {
  const diagnostics = error instanceof UnfixedError ? error.diagnostics : [];
  for (const stage of stages) editors[stage].mark(diagnostics.filter(({ file }) => file === stage));
  const text = diagnostics[0]?.field === undefined ? (error as Error | undefined)?.message : diagnostics[0].message;
  Object.assign(byId("problem"), { textContent: text ?? "", hidden: !error });
}

/** The last good picture stays while there is a problem. */
async function render(next: Sketch) {
  const changed = (...keys: (keyof Sketch)[]) => keys.some((key) => next[key] !== shown?.[key]);
  try {
    if (changed("vertex", "fragment")) program = undefined;
    await renderer.setImages(next);
    if (changed("image", "backdrop")) void redrawGallery();
    program ??= createProgram({
      vertex: next.vertex.trim() ? next.vertex : undefined,
      fragment: next.fragment,
    }).complete();
    showResults(program, next);
    const complaint = await renderer.draw(byId("picture"), program, next.settings);
    showProblem(complaint && new Error(complaint));
  } catch (error) {
    showProblem(error);
  }
  shown = next;
  history.replaceState(null, "", await hashOf(next));
  document.body.ariaBusy = String(next !== sketch);
}

function update(change: Partial<Sketch>, delay = 0) {
  sketch = { ...sketch, ...change };
  for (const stage of stages) editors[stage].setText(sketch[stage]);
  showSettings(sketch.settings);
  for (const radio of byId("outputs").querySelectorAll("input")) radio.checked = radio.value === sketch.output;

  document.body.ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(() => (queue = queue.then(() => (shown === sketch ? undefined : render(sketch)))), delay);
}

const changeSettings = (change: Partial<Settings>) => update({ settings: { ...sketch.settings, ...change } });

async function takeImage(name: ImageName, file: File | undefined) {
  if (!file) return;
  await importImage(file).then(
    (url) => update({ [name]: url }),
    () => notify(`${file.name} is not a picture that this browser can read.`),
  );
}

async function openLink() {
  update(location.hash ? await sketchOf(location.hash).catch((error) => (notify(error.message), {})) : {});
}

const editors = {
  vertex: createEditor(byId("vertex"), "Vertex shader", (vertex) => update({ vertex }, TYPING_PAUSE_MS)),
  fragment: createEditor(byId("fragment"), "Fragment shader", (fragment) => update({ fragment }, TYPING_PAUSE_MS)),
};
const showSettings = createControls(byId("controls"), changeSettings);
const renderer = await createRenderer().catch((error) => {
  showProblem(error);
  throw error;
});
const redrawGallery = createGallery(byId("gallery"), renderer, (change) => {
  changeSettings(change);
  byId("picture").scrollIntoView({ block: "nearest" });
});
byId("renderer").textContent = `Drawn with ${renderer.name}.`;

const presetList = byId<HTMLSelectElement>("preset");
presetList.append(...Object.keys(presets).map((name) => new Option(name)));
if (location.hash) presetList.selectedIndex = -1;
presetList.addEventListener("input", () => update(presets[presetList.value]));
byId("outputs").addEventListener("input", ({ target }) => update({ output: (target as HTMLInputElement).value }));
byId("copy-link").addEventListener("click", async () => {
  const link = new URL(await hashOf(sketch), location.href).href;
  await navigator.clipboard?.writeText(link).then(
    () => notify("The link is copied."),
    () => notify("Copy the link from the address bar."),
  );
});

for (const input of document.querySelectorAll<HTMLInputElement>(".drop input")) {
  input.addEventListener("change", () => takeImage(input.name as ImageName, input.files[0]));
}
addEventListener("dragover", (event) => event.preventDefault());
byId("preview").addEventListener("drop", (event) => {
  event.preventDefault();
  const name = (event.target as Element).closest(".drop")?.querySelector("input").name ?? "image";
  void takeImage(name as ImageName, event.dataTransfer.files[0]);
});
addEventListener("hashchange", openLink);
await openLink();
