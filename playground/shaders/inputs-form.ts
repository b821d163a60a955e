// A row of controls for each attribute, texture and uniform that reflection finds in the program.
import type { Program, Uniform } from "unfixed";
import type { Sketch } from "../sketch.ts";
import { element } from "../ui/dom.ts";
import { attributeChoices, attributeKey, feedOf } from "./attributes.ts";
import { sourceOf, textureChoices, textureKey } from "./textures.ts";
import { widgets } from "./uniform-widgets.ts";
import { parseNumbers, textOf, uniformKey } from "./uniforms.ts";

type Inputs = Sketch["inputs"];
type SetInput = (key: string, text: string) => void;

interface Row {
  name: string;
  node: HTMLElement;
  show(inputs: Inputs): void;
}

/** An array of structs may have thousands of members. */
const MOST_ROWS = 300;

const rowOf = (name: string, kind: string, ...controls: HTMLElement[]) =>
  element(
    "div",
    { className: "input" },
    element("span", {}, element("code", {}, name), " ", element("small", {}, kind)),
    element("span", {}, ...controls),
  );

function choiceRow(key: string, choices: string[], chosen: (inputs: Inputs) => string, set: SetInput): Row {
  const [kind, name] = key.split(" ");
  const select = element(
    "select",
    { ariaLabel: key, oninput: () => set(key, select.value) },
    ...choices.map((choice) => new Option(choice)),
  );
  return { name, node: rowOf(name, kind, select), show: (inputs) => (select.value = chosen(inputs)) };
}

function uniformRow(uniform: Uniform, set: SetInput): Row {
  const key = uniformKey(uniform);
  const field = element("input", {
    type: "text",
    ariaLabel: key,
    spellcheck: false,
    autocapitalize: "off",
    oninput: () => set(key, field.value),
  });
  const widget = widgets.find(({ fits }) => fits(uniform));
  const quick = element("input", { type: widget?.type, ariaLabel: `Adjust ${uniform.name}` });
  quick.oninput = () =>
    set(
      key,
      widget!
        .read(quick, parseNumbers(uniform, field.value) ?? [])
        .slice(0, uniform.rows)
        .join(" "),
    );
  return {
    name: uniform.name,
    node: rowOf(uniform.name, uniform.type, ...(widget ? [quick] : []), field),
    show(inputs) {
      const text = textOf(uniform, inputs);
      if (document.activeElement !== field || inputs[key] !== field.value) field.value = text;
      const numbers = parseNumbers(uniform, text);
      if (numbers) Object.assign(quick, widget?.show(numbers, quick, uniform));
    },
  };
}

function rowsOf(program: Program, set: SetInput): Row[] {
  const textures = program.bindings.filter(({ kind }) => kind === "texture");
  const isBuiltIn = ({ name }: Uniform) => Number(name.startsWith("gl_"));
  return [
    ...program.attributes.map((one) =>
      choiceRow(attributeKey(one), attributeChoices(one), (inputs) => feedOf(one, program, inputs), set),
    ),
    ...textures.map((one) => choiceRow(textureKey(one), textureChoices, (inputs) => sourceOf(one, inputs), set)),
    ...program.uniforms
      .toSorted((a, b) => isBuiltIn(a) - isBuiltIn(b))
      .slice(0, MOST_ROWS)
      .map((one) => uniformRow(one, set)),
  ];
}

/** Gives the function that shows a program's inputs. Rows last as long as the program, so a slider can be dragged. */
export function createInputsForm(form: HTMLElement, set: SetInput) {
  const builtIns = element("details");
  let shown: { program: Program; rows: Row[] } | undefined;

  return (program: Program, inputs: Inputs) => {
    if (program !== shown?.program) {
      const rows = rowsOf(program, set);
      const nodesOf = (isBuiltIn: boolean) =>
        rows.filter(({ name }) => name.startsWith("gl_") === isBuiltIn).map(({ node }) => node);
      builtIns.replaceChildren(element("summary", {}, "OpenGL's built-in inputs"), ...nodesOf(true));
      builtIns.hidden = builtIns.children.length === 1;
      form.replaceChildren(...nodesOf(false), builtIns);
      if (program.uniforms.length > MOST_ROWS) form.append(`Only the first ${MOST_ROWS} uniforms are listed.`);
      shown = { program, rows };
    }
    for (const row of shown.rows) row.show(inputs);
  };
}
