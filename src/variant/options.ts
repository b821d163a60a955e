import { failField } from "../base/error.ts";
import { defaultFeatures } from "../state/plan.ts";
import type { LowerOptions } from "./api.ts";
import { anything, checkFields, list, ofType, oneOf, wholeNumber, type FieldCheck } from "./fields.ts";

type Defaulted = "native" | "destination" | "topology" | "sampleCount" | "multisample" | "bake" | "flipY";

/** The options of `lower`, with their defaults, in one form and order. */
export interface Settings extends Omit<LowerOptions, Defaulted>, Required<Pick<LowerOptions, Defaulted>> {
  readonly features: readonly string[];
}

const slotFields = { group: wholeNumber, binding: wholeNumber };

const slots: FieldCheck = (value, field) => {
  for (const [name, slot] of Object.entries(value as Record<string, object>)) {
    checkFields(slot, slotFields, `${field}.${name}`);
    if (!("group" in slot && "binding" in slot)) return `The slot for "${name}" needs a group and a binding.`;
  }
  return undefined;
};

const optionFields: Record<keyof LowerOptions, FieldCheck> = {
  target: anything,
  native: ofType("boolean"),
  features: list,
  destination: oneOf(["texture", "framebuffer-fetch", "input-attachment"]),
  topology: oneOf(["point-list", "line-list", "line-strip", "triangle-list", "triangle-strip"]),
  sampleCount: oneOf([1, 2, 4, 8, 16]),
  multisample: oneOf(["exact", "resolved"]),
  buffers: list,
  indexFormat: oneOf(["uint16", "uint32"]),
  bake: ofType("boolean"),
  flipY: ofType("boolean"),
  pointSizeOutput: ofType("string"),
  bindings: (value, field) => checkFields(value, { ...slotFields, slots }, field),
};

const checkTarget = oneOf(["wgsl", "glsl", "spirv"]);
const destinationTargets = { texture: undefined, "framebuffer-fetch": "glsl", "input-attachment": "spirv" };

/** Makes `features` a list, since an iterator can be read only once. */
export function withFeatureList(options: LowerOptions): LowerOptions {
  const features = options?.features;
  const isOtherIterable = typeof features === "object" && !Array.isArray(features) && features?.[Symbol.iterator];
  return isOtherIterable ? { ...options, features: [...features] } : options;
}

export function settingsOf(options: LowerOptions): Settings {
  checkFields(options, optionFields);
  const { target, buffers, indexFormat, pointSizeOutput, bindings } = options;
  const problem = checkTarget(target, "target");
  if (problem) failField("options", "target", problem);

  const destination = options.destination ?? "texture";
  if ((destinationTargets[destination] ?? target) !== target) {
    failField("options", "destination", `"${destination}" needs the target "${destinationTargets[destination]}".`);
  }
  return {
    target,
    native: options.native ?? true,
    features: [...(options.features ?? defaultFeatures)].sort(),
    destination,
    topology: options.topology ?? "triangle-list",
    sampleCount: options.sampleCount ?? 1,
    multisample: options.multisample ?? "exact",
    bake: options.bake ?? false,
    flipY: options.flipY ?? false,
    buffers,
    indexFormat,
    pointSizeOutput,
    bindings,
  };
}
