// The list of presets. It names the one that the sketch equals, so choosing it again after an edit brings it back.
import type { Sketch, Tab } from "../sketch.ts";
import { element } from "./dom.ts";

const isIn = (sketch: Sketch, preset: Partial<Sketch>) =>
  Object.entries(preset).every(([key, value]) => JSON.stringify(value) === JSON.stringify(sketch[key as keyof Sketch]));

export function createPresetList(list: HTMLSelectElement, onPick: (preset: Partial<Sketch>) => void) {
  const own = element("option", { value: "", disabled: true }, "Your own sketch");
  let listed: Tab["presets"] = {};
  list.addEventListener("input", () => onPick(listed[list.value]));

  return (presets: Tab["presets"], sketch: Sketch) => {
    const names = Object.keys(presets);
    if (presets !== listed) list.replaceChildren(own, ...names.map((name) => new Option(name)));
    listed = presets;
    list.value = names.find((name) => isIn(sketch, presets[name])) ?? "";
    own.hidden = list.value !== "";
  };
}
