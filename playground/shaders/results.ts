// Lowers the sketch for the chosen output, as for a device with no optional feature.
import type { Program } from "unfixed";
import { stateOf, type Settings } from "../sketch.ts";
import { filesOf, showCode } from "../ui/code.ts";
import { wordsOf } from "../ui/report.ts";
import { topologyOf } from "./geometry.ts";

const languages = ["wgsl", "glsl", "spirv"] as const;

export function showResults(program: Program, settings: Settings, output: string, warning = "") {
  const state = stateOf(settings);
  const target = languages.find((language) => language === output) ?? "wgsl";
  try {
    const variant = program.lower(state, { target, topology: topologyOf(settings.geometry) });
    const stateFile = { title: "State", name: "state.json", code: `${JSON.stringify(state, null, 2)}\n` };
    showCode(output === "state" ? [stateFile] : filesOf(variant, target), variant.decisions, warning);
  } catch (error) {
    showCode([], [], warning || `There is no code to show. ${wordsOf(error)}`);
  }
}
