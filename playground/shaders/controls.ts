// The form of fixed-function state.
import { logicOps, modes } from "unfixed/blend";
import type { Settings } from "../sketch.ts";
import { element } from "../ui/dom.ts";
import { geometries } from "./geometry.ts";

interface Control {
  label: string;
  choices?: readonly string[];
  /** Every slider is a number of the state, which the generated code reads from a uniform. */
  range?: [min: number, max: number, step: number];
  /** Whether the other settings give it an effect. */
  shown?: (settings: Settings) => boolean;
}

const factors = [
  "zero",
  "one",
  ...["src", "src-alpha", "dst", "dst-alpha"].flatMap((name) => [name, `one-minus-${name}`]),
  "src-alpha-saturated",
];
const hasFactors = ({ blend }: Settings) => blend === "factors";
const hasPoints = ({ geometry }: Settings) => geometry === "points";

const controls: Record<keyof Settings, Control> = {
  geometry: { label: "Shape", choices: [...Object.keys(geometries), "bitmap"] },
  format: { label: "Target format", choices: ["rgba8unorm", "rgbx8unorm", "rgb565unorm", "rgb5a1unorm", "rgba4unorm"] },
  blend: { label: "Blend", choices: ["none", "factors", ...modes] },
  overlap: {
    label: "Overlap",
    choices: ["uncorrelated", "conjoint", "disjoint"],
    shown: ({ blend }) => blend !== "none" && blend !== "factors",
  },
  srcFactor: { label: "Source factor", choices: factors, shown: hasFactors },
  dstFactor: { label: "Destination factor", choices: factors, shown: hasFactors },
  operation: { label: "Operation", choices: ["add", "subtract", "reverse-subtract", "min", "max"], shown: hasFactors },
  logicOp: { label: "Logic op", choices: ["none", ...logicOps] },
  writeMask: { label: "Write mask", choices: ["rgba", "rgb", "r", "g", "b", "a", "rg", "rb", "gb"] },
  alphaCompare: {
    label: "Alpha test",
    choices: ["none", "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"],
  },
  alphaReference: { label: "Reference", range: [0, 1, 0.01], shown: ({ alphaCompare }) => alphaCompare !== "none" },
  alphaToOne: { label: "Alpha to one" },
  twoSidedColor: { label: "Two-sided colour" },
  flatShading: { label: "Flat shading" },
  pointMin: { label: "Least point size", range: [0, 64, 1], shown: hasPoints },
  pointMax: { label: "Greatest point size", range: [0, 64, 1], shown: hasPoints },
  clipPlane: { label: "Clip plane" },
  clipOffset: { label: "Plane's distance", range: [-1, 1, 0.01], shown: ({ clipPlane }) => clipPlane },
  stipple: { label: "Polygon stipple" },
  filter: { label: "Picture filter", choices: ["smooth", "sharp"] },
};

function inputFor(name: string, { choices, range }: Control) {
  if (choices) return element("select", { name }, ...choices.map((choice) => new Option(choice)));
  const [min, max, step] = range?.map(String) ?? [];
  if (range) return element("input", { name, type: "range", min, max, step });
  return element("input", { name, type: "checkbox" });
}

const propertyFor = ({ choices, range }: Control) => (choices ? "value" : range ? "valueAsNumber" : "checked");

/** Fills the form, and gives the function that shows settings in it. */
export function createControls(form: HTMLFormElement, onChange: (change: Partial<Settings>) => void) {
  const rows = (Object.keys(controls) as (keyof Settings)[]).map((name) => {
    const control = controls[name];
    const input = inputFor(name, control) as HTMLInputElement;
    const property = propertyFor(control);
    input.addEventListener("input", () => onChange({ [name]: input[property] }));

    const row = form.appendChild(element("label", {}, element("span", {}, control.label), input));
    const value = element("output");
    if (control.range) row.append(element("small", {}, value, " is a uniform, so the code does not change."));
    return (settings: Settings) => {
      Object.assign(input, { [property]: settings[name] });
      value.value = String(settings[name]);
      row.hidden = control.shown?.(settings) === false;
    };
  });
  return (settings: Settings) => rows.forEach((show) => show(settings));
}
