// The OpenGL tab: a script in, a picture and the generated shaders out.
import { javascript } from "@codemirror/legacy-modes/mode/javascript";
import { SIZE, type Change, type Sketch, type Tab } from "../sketch.ts";
import { animate, now } from "../ui/clock.ts";
import { byId } from "../ui/dom.ts";
import { createEditor } from "../ui/editor.ts";
import { showApi, showCaption, showNotes, showPicture, showProblem } from "../ui/report.ts";
import { topRowFirst } from "../ui/rows.ts";
import type { Fault, Reply, Shaders } from "./messages.ts";
import { presets } from "./presets.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";
import { clearShaders, showShaders } from "./shader-list.ts";
import { syntaxFault } from "./syntax.ts";

const apis = {
  webgpu: { name: "WebGPU", language: "wgsl" },
  webgl2: { name: "WebGL2", language: "glsl" },
} as const;

const NOT_RUN = "This script came from a link, so it has not been run. Read it, and then press Run.";
const ONE_COLOR =
  "The whole picture is one colour. Until you set a projection, only what lies between -1 and 1 is in view.";

/** `distrust` must be given a link's script before its sketch is shown. */
export function createOpenGlTab(change: Change): Tab & { distrust(script: string): void } {
  let shownScript = "";
  /** Whether the visitor has asked for the script in the editor, or for the one that it was edited from. */
  let isAskedFor = false;
  /** These need no asking: the page's own, and those that have run since the page was loaded. */
  const knownScripts = new Set(Object.values(presets).map(({ script }) => script));
  /** Links' scripts, and edits of them before Run. Undo can bring one back after a preset, which is not asking for it. */
  const linkedScripts = new Set<string>();
  let sandbox: Sandbox | undefined;

  const editor = createEditor(byId("script"), "OpenGL script", javascript, (script) => change({ script }, "typing"));
  byId("run").addEventListener("click", () => {
    knownScripts.add(shownScript);
    change({});
  });

  function leave() {
    animate();
    sandbox?.close();
    sandbox = undefined;
  }

  function showFaults(faults: readonly Fault[]) {
    editor.mark(faults.filter(({ line }) => line > 0));
    showProblem(faults.map(({ line, message }) => (line > 0 ? `Line ${line}: ${message}` : message)).join("\n"));
  }

  function showNothing(caption: string, faults: Fault[], notes: string[] = []) {
    leave();
    showFaults(faults);
    showNotes(notes);
    showCaption(caption);
    clearShaders("The shaders appear when the script has run.");
  }

  async function run({ api, script }: Sketch) {
    const { ask } = (sandbox = createSandbox());
    const [faults, shaders] = [[] as Fault[], [] as Shaders[]];
    const stop = ({ message }: Error) => showNothing("Stopped", [...faults, { line: 0, column: 0, message }]);

    /** Shows what is new, and tells whether there will be more. */
    function take(reply: Reply | undefined, isFirst = false) {
      if (!reply) return false;
      faults.push(...reply.faults);
      shaders.push(...reply.shaders);
      if (isFirst || reply.faults.length > 0) showFaults(faults);
      if (isFirst || reply.shaders.length > 0) showShaders(shaders, apis[reply.backend!].language);
      if (reply.pixels) showPicture(new ImageData(new Uint8ClampedArray(topRowFirst(reply.pixels).buffer), SIZE, SIZE));
      else showCaption("Stopped");
      const goesOn = reply.pixels && reply.isAnimated;
      if (!goesOn) leave();
      return goesOn;
    }

    try {
      const opened = await ask({ kind: "open", api });
      if (!opened) return;
      if (!opened.backend) return showNothing("Stopped", opened.faults);
      const notes = showApi(api, apis[opened.backend].name);
      const first = await ask({ kind: "run", script, seconds: now.seconds });
      const words = first?.pixels && new Uint32Array(first.pixels.buffer);
      if (first) showNotes(words?.every((word) => word === words[0]) ? [ONE_COLOR, ...notes] : notes);
      if (take(first, true)) animate(() => ask({ kind: "frame", seconds: now.seconds }).then(take).catch(stop));
    } catch (error) {
      stop(error as Error);
    }
  }

  return {
    presets,
    leave,
    distrust: (script) => linkedScripts.add(script),

    fill({ script }) {
      // A script that is stuck must not hold up the one that replaces it.
      leave();
      isAskedFor = knownScripts.has(script) || !script.trim() || (isAskedFor && !linkedScripts.has(script));
      if (!isAskedFor) linkedScripts.add(script);
      shownScript = script;
      editor.setText(script);
    },

    async render(sketch) {
      if (!isAskedFor) {
        showPicture();
        return showNothing("Not run yet", [], [NOT_RUN]);
      }
      knownScripts.add(sketch.script);
      const fault = await syntaxFault(sketch.script);
      return fault ? showNothing("Out of date", [fault]) : run(sketch);
    },
  };
}
