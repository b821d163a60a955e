// Checks the options of `lower`, and fills in their defaults.
import { failField } from "../base/error.ts";
import type { BindingPlacement, LowerOptions, Settings } from "../entry/api.ts";
import type { Slot } from "../ir/module.ts";
import {
  boolean,
  checkOptions,
  expected,
  integer,
  list,
  ofType,
  oneOf,
  record,
  string,
  untouched,
  type Check,
} from "../state/fields.ts";
import { defaultFeatures } from "../state/plan.ts";
import type { State } from "../state/state.ts";

/** More features or buffers than any device has. */
const LONGEST_LIST = 1024;

const slotFields = { group: integer(0, 255), binding: integer(0, 65_535) };
const slot = record<Slot>(slotFields, ["group", "binding"]);

const slots: Check<Record<string, Slot>> = (value, path) => {
  const entries = Object.entries(ofType<object>("object")(value, path));
  return Object.fromEntries(entries.map(([name, given]) => [name, slot(given, `${path}.${name}`)]));
};

const sampleCount: Check<number> = (value, path) =>
  [1, 2, 4, 8, 16].includes(value as number) ? (value as number) : expected("1, 2, 4, 8 or 16", value, path);

const lowerOptions = record<LowerOptions>(
  {
    target: oneOf({ noun: "target", names: ["wgsl", "glsl", "spirv"] }),
    native: boolean,
    features: list(string, LONGEST_LIST),
    destination: oneOf({ noun: "kind of destination", names: ["texture", "framebuffer-fetch", "input-attachment"] }),
    topology: oneOf({
      noun: "topology",
      names: ["point-list", "line-list", "line-strip", "triangle-list", "triangle-strip"],
    }),
    sampleCount,
    cullMode: oneOf({ noun: "face to cull", names: ["none", "front", "back"] }),
    frontFace: oneOf({ noun: "winding", names: ["ccw", "cw"] }),
    pointsAsQuads: boolean,
    hasDepth: boolean,
    multisample: oneOf({ noun: "way to read samples", names: ["exact", "resolved"] }),
    buffers: list<GPUVertexBufferLayout>(untouched, LONGEST_LIST),
    indexFormat: oneOf({ noun: "format for indices", names: ["uint16", "uint32"] }),
    bake: boolean,
    flipY: boolean,
    pointSizeOutput: string,
    bindings: record<BindingPlacement>({ ...slotFields, slots }),
  },
  ["target"],
);

const destinationTargets = { texture: undefined, "framebuffer-fetch": "glsl", "input-attachment": "spirv" };

/** Makes `features` a list, since an iterator can be read only once. */
export function withFeatureList(options: LowerOptions): LowerOptions {
  const features = options?.features;
  const isOtherIterable = typeof features === "object" && !Array.isArray(features) && features?.[Symbol.iterator];
  return isOtherIterable ? { ...options, features: [...features] } : options;
}

const usualFeatures = [...defaultFeatures];

export function settingsOf(given: LowerOptions, state: State): Settings {
  const options = checkOptions(lowerOptions, given);
  // Where the shader cannot be the one that culls, pipelines that cull differently share a variant.
  const culling: Partial<LowerOptions> = state?.polygonMode || state?.polygonSmooth ? options : {};
  const settings: Settings = {
    target: options.target,
    native: options.native ?? true,
    features: (options.features as string[] | undefined)?.sort() ?? usualFeatures,
    destination: options.destination ?? "texture",
    topology: options.topology ?? "triangle-list",
    sampleCount: options.sampleCount ?? 1,
    cullMode: culling.cullMode ?? "none",
    frontFace: culling.frontFace ?? "ccw",
    pointsAsQuads: options.pointsAsQuads ?? false,
    hasDepth: options.hasDepth,
    multisample: options.multisample ?? "exact",
    buffers: options.buffers,
    indexFormat: options.indexFormat,
    bake: options.bake ?? false,
    flipY: options.flipY ?? false,
    pointSizeOutput: options.pointSizeOutput,
    bindings: options.bindings,
  };

  const { destination, target } = settings;
  if ((destinationTargets[destination] ?? target) !== target) {
    failField("options", "destination", `"${destination}" needs the target "${destinationTargets[destination]}".`);
  }
  return settings;
}
