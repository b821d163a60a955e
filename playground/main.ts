// Holds the sketch, and joins it to the header, the address and the two tabs.
import { dropUnsaved, save, saveNow } from "./history.ts";
import { hashOf, sketchOf } from "./link.ts";
import { createOpenGlTab } from "./opengl/tab.ts";
import { presets } from "./shaders/presets.ts";
import { createShadersTab } from "./shaders/tab.ts";
import { blankSketch, type Change, type Sketch } from "./sketch.ts";
import { copyText } from "./ui/clipboard.ts";
import { byId } from "./ui/dom.ts";
import { clearNotice, notify } from "./ui/notice.ts";
import { createPresetList } from "./ui/preset-list.ts";
import { showProblem } from "./ui/report.ts";

const TYPING_PAUSE_MS = 250;
const LONG_LINK = 8000;
const firstSketch: Sketch = { ...blankSketch, ...presets["Blend mode"] };

let sketch = firstSketch;
let timer: ReturnType<typeof setTimeout>;
let queue = Promise.resolve();

const change: Change = (fields, kind) => {
  clearNotice();
  show({ ...sketch, ...fields }, kind === "typing" ? TYPING_PAUSE_MS : 0);
  save(sketch, kind === "step");
};

const tabs = { shaders: createShadersTab(change), opengl: createOpenGlTab(change) };
const tabName = () => (sketch.tab === "opengl" ? "opengl" : "shaders");
const showPresets = createPresetList(byId("preset"), (preset) => change(preset, "step"));
const apiList = byId<HTMLSelectElement>("api");
const tabButtons = byId("tabs").querySelectorAll("button");

function show(next: Sketch, delay = 0) {
  sketch = next;
  const tab = tabs[tabName()];
  document.body.dataset.tab = tabName();
  for (const button of tabButtons) button.ariaPressed = String(button.value === tabName());
  apiList.value = sketch.api === "WebGL2" ? "WebGL2" : "WebGPU";
  showPresets(tab.presets, sketch);
  for (const other of Object.values(tabs)) if (other !== tab) other.leave();
  tab.fill(sketch);

  async function render() {
    if (next !== sketch) return;
    for (const each of Object.values(tabs)) each.leave();
    await tab.render(next).catch(showProblem);
    document.body.ariaBusy = String(next !== sketch);
  }
  document.body.ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(() => (queue = queue.then(render)), delay);
}

async function openLink() {
  dropUnsaved();
  clearNotice();
  document.body.ariaBusy = "true";
  const linked = location.hash ? await sketchOf(location.hash).catch((error) => notify(error.message)) : firstSketch;
  if (linked) tabs.opengl.distrust(linked.script);
  show({ ...(linked ?? sketch) });
}

async function copyLink() {
  const link = new URL(await hashOf(sketch), location.href).href;
  void saveNow();
  const warning =
    link.length > LONG_LINK ? ` It is ${Math.round(link.length / 1000)} kB long, so some apps may cut it.` : "";
  notify((await copyText(link)) ? `The link is copied.${warning}` : "Copy the link from the address bar.");
}

for (const button of tabButtons) {
  button.addEventListener("click", () => {
    if (button.value === tabName()) return;
    const [firstScript] = Object.values(tabs.opengl.presets);
    change({ tab: button.value, ...(button.value === "opengl" && !sketch.script && firstScript) }, "step");
  });
}
apiList.addEventListener("input", () => change({ api: apiList.value }));
byId("copy-link").addEventListener("click", copyLink);
addEventListener("hashchange", openLink);
await openLink();
