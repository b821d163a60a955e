// The shaders that a run has generated, with a list to choose among them.
import { filesOf, showCode } from "../ui/code.ts";
import { byId } from "../ui/dom.ts";
import type { Shaders } from "./messages.ts";

const list = byId<HTMLSelectElement>("variants");
let shown: { all: readonly Shaders[]; language: string };

function showChosen() {
  const chosen = shown.all[list.selectedIndex];
  if (chosen) showCode(filesOf(chosen, shown.language), chosen.decisions);
  else showCode([], [], "No draw has reached the GPU, so there are no shaders.");
}

export function showShaders(all: readonly Shaders[], language: "wgsl" | "glsl") {
  const chosen = Math.max(0, Math.min(list.selectedIndex, all.length - 1));
  shown = { all, language };
  const labelOf = ({ decisions }: Shaders, i: number) => {
    const lowered = decisions.filter(({ where }) => where === "shader").map(({ field }) => field.split(".").at(-1));
    return [`Pair ${i + 1} of ${all.length}`, ...lowered].join(", ");
  };
  list.replaceChildren(...all.map((shaders, i) => new Option(labelOf(shaders, i))));
  list.selectedIndex = chosen;
  list.hidden = all.length < 2;
  showChosen();
}

export function clearShaders(warning: string) {
  list.hidden = true;
  showCode([], [], warning);
}

list.addEventListener("input", showChosen);
