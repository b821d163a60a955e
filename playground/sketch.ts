// A sketch is everything that the visitor has typed and chosen. This file has its fields, and the state that they mean.
import type { State } from "unfixed";

/** The side of the picture, in pixels. */
export const SIZE = 384;

/** The controls' values. Links hold these, so a key or a value keeps its meaning for good, and new ones need defaults. */
export const defaultSettings = {
  geometry: "quad",
  format: "rgba8unorm",
  blend: "none",
  overlap: "uncorrelated",
  srcFactor: "one",
  dstFactor: "one-minus-src-alpha",
  operation: "add",
  logicOp: "none",
  writeMask: "rgba",
  alphaCompare: "none",
  alphaReference: 0.5,
  alphaToOne: false,
  twoSidedColor: false,
  flatShading: false,
  pointMin: 0,
  pointMax: 0,
  clipPlane: false,
  clipOffset: 0.3,
  stipple: false,
  filter: "smooth",
};

export type Settings = typeof defaultSettings;

/** What each field is when a link lacks it. docs/playground.md says what they mean. */
export const blankSketch = {
  tab: "shaders",
  api: "WebGPU",
  vertex: "",
  fragment: "",
  settings: defaultSettings,
  inputs: {} as Record<string, string>,
  output: "wgsl",
  image: "",
  backdrop: "",
  script: "",
};

export type Sketch = typeof blankSketch;

/** Changes the sketch. Typing waits for a pause before it is drawn, and a step gets its own entry in the history. */
export type Change = (fields: Partial<Sketch>, kind?: "typing" | "step") => void;

/** One of the page's two tabs. */
export interface Tab {
  readonly presets: Record<string, Partial<Sketch>>;
  /** Puts the sketch in the editors and controls, at once. */
  fill(sketch: Sketch): void;
  /** Draws it and shows its code. No call overlaps another. */
  render(sketch: Sketch): Promise<void>;
  /** Stops whatever is moving. */
  leave(): void;
}

const CANVAS_FORMAT = "rgba8unorm";
const checkers = Array.from({ length: 32 }, (_, row) => (row & 4 ? 0xf0f0f0f0 : 0x0f0f0f0f));

function blendOf({ blend, overlap, srcFactor, dstFactor, operation }: Settings) {
  if (blend === "none") return undefined;
  const component = { srcFactor, dstFactor, operation };
  return blend === "factors" ? { color: component, alpha: component } : { mode: blend, overlap };
}

export function stateOf(settings: Settings): State {
  const { format, writeMask, logicOp, alphaCompare, pointMin, pointMax } = settings;
  const target = {
    format,
    storedAs: format === CANVAS_FORMAT ? undefined : CANVAS_FORMAT,
    blend: blendOf(settings),
    writeMask: [..."rgba"].reduce((mask, channel, i) => mask | (Number(writeMask.includes(channel)) << i), 0),
  };
  return {
    targets: [target],
    logicOp: logicOp === "none" ? undefined : logicOp,
    alphaTest: alphaCompare === "none" ? undefined : { compare: alphaCompare, reference: settings.alphaReference },
    alphaToOne: settings.alphaToOne || undefined,
    twoSidedColor: settings.twoSidedColor || undefined,
    flatShading: settings.flatShading || undefined,
    pointSize: settings.geometry === "points" ? { min: pointMin, max: pointMax } : undefined,
    bitmap: settings.geometry === "bitmap" ? { channel: "r" } : undefined,
    clipPlanes: settings.clipPlane ? [[-0.8, -0.6, 0, settings.clipOffset]] : undefined,
    polygonStipple: settings.stipple ? checkers : undefined,
  } as State;
}
