import type { LowerOptions, Program } from "unfixed";
import { byId, element } from "./dom.ts";
import { topologyOf } from "./renderer.ts";
import { stateOf, type Sketch } from "./sketch.ts";

/** Shows SPIR-V as hexadecimal words, an instruction to a line after the five of its header. */
function listing(words: Uint32Array): string {
  const lines = [];
  for (let at = 0, length = 5; at < words.length; at += length, length = words[at] >>> 16) {
    lines.push(Array.from(words.subarray(at, at + length), (word) => word.toString(16).padStart(8, "0")).join(" "));
  }
  return `${lines.join("\n")}\n`;
}

/** Shows the chosen output, and what goes where on a device with no optional feature. */
export function showResults(program: Program, { settings, output }: Sketch) {
  const state = stateOf(settings);
  const target = (output === "state" ? "wgsl" : output) as LowerOptions["target"];
  const variant = program.lower(state, { target, topology: topologyOf(settings) });

  const stages = (["fragment", "vertex"] as const).map((stage) => {
    const { code } = variant[stage];
    return `// ${stage} shader\n${typeof code === "string" ? code : listing(code)}`;
  });
  byId("code").textContent = output === "state" ? JSON.stringify(state, null, 2) : stages.join("\n");

  const rows = variant.decisions.map(({ field, where, reason }) =>
    element("li", {}, element("b", { className: where }, where), " ", element("code", {}, field), ` ${reason}`),
  );
  byId("decisions").replaceChildren(...(rows.length > 0 ? rows : ["No state is set."]));
}
