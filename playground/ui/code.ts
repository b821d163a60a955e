// The generated code, a pane for each file, and the list of where each piece of state went.
import type { Decision } from "unfixed";
import { copyText, saveFile } from "./clipboard.ts";
import { byId, element } from "./dom.ts";
import { notify } from "./notice.ts";

export interface CodeFile {
  title: string;
  name: string;
  code: string | Uint32Array;
}

type Stage = "vertex" | "fragment";

const fileNames: Record<string, (stage: Stage) => string> = {
  wgsl: (stage) => `${stage}.wgsl`,
  glsl: (stage) => `shader.${stage.slice(0, 4)}`,
  spirv: (stage) => `shader.${stage.slice(0, 4)}.spv`,
};

export const filesOf = (stages: Record<Stage, Pick<CodeFile, "code">>, language: string): CodeFile[] => [
  { title: "Fragment stage", name: fileNames[language]("fragment"), code: stages.fragment.code },
  { title: "Vertex stage", name: fileNames[language]("vertex"), code: stages.vertex.code },
];

/** SPIR-V as the inside of a C array, with an instruction to a line after the five words of its header. */
function listing(words: Uint32Array): string {
  const lines = [];
  for (let at = 0, length = 5; at < words.length; at += length, length = words[at] >>> 16) {
    lines.push(
      Array.from(words.subarray(at, at + length), (word) => `0x${word.toString(16).padStart(8, "0")},`).join(" "),
    );
  }
  return `${lines.join("\n")}\n`;
}

function paneOf({ title, name, code }: CodeFile, disabled: boolean) {
  const text = typeof code === "string" ? code : listing(code);
  const button = (label: string, onclick: () => void) =>
    element("button", { onclick, disabled, ariaLabel: `${label} ${title.toLowerCase()}` }, label);
  const copy = async () => notify((await copyText(text)) ? `${title} copied.` : "Select the code to copy it.");
  return element(
    "div",
    { className: "pane" },
    element(
      "div",
      { className: "bar" },
      element("h3", {}, title),
      element("code", {}, name),
      button("Copy", copy),
      button("Save", () => saveFile(name, code as BlobPart)),
    ),
    element("pre", { tabIndex: 0, ariaLabel: title }, text),
  );
}

/** With a warning, the files are dimmed and cannot be taken. */
export function showCode(files: readonly CodeFile[], decisions: readonly Decision[], warning = "") {
  const scrolled = [...byId("code").querySelectorAll("pre")].map((pane) => pane.scrollTop);
  byId("code").replaceChildren(...files.map((file) => paneOf(file, warning !== "")));
  byId("code")
    .querySelectorAll("pre")
    .forEach((pane, i) => (pane.scrollTop = scrolled[i] ?? 0));
  byId("code-warning").textContent = warning;

  const rows = decisions.map(({ field, where, reason }) =>
    element("li", {}, element("b", { className: where }, where), " ", element("code", {}, field), ` ${reason}`),
  );
  if (rows.length === 0 && files.length > 0)
    rows.push(element("li", {}, "Nothing that belongs in this list is switched on."));
  byId("decisions").replaceChildren(...rows);
}
