// What each API can do with each format, and which features it asks for first.
import type { FormatInfo } from "./formats.ts";

export type Api = "wgsl" | "glsl" | "spirv";

/** What an API asks for before it does something with a format: the first rule whose pattern fits its name decides. */
type Rules = readonly (readonly [pattern: RegExp, needs: readonly string[] | "never"])[];

interface ApiRules {
  readonly render: Rules;
  /** On top of what rendering needs. Integer formats never blend. */
  readonly blend: Rules;
  readonly singleSampled?: RegExp;
  readonly dualSource: string;
  readonly perTargetState: string;
}

const CORE = "core-features-and-limits";
const TIER_1 = "texture-formats-tier1";
const RG11B10 = "rg11b10ufloat-renderable";
const FLOAT_BUFFERS = "EXT_color_buffer_float";
const HALF_BUFFERS = "EXT_color_buffer_half_float";

const optionalFormats: Rules = [
  [/snorm|16unorm/, [TIER_1]],
  [/rg11/, [RG11B10]],
];
const float32Blending: Rules = [[/32float/, ["float32-blendable"]]];
const nowhere: Rules = [[/^(a8|rgb9)/, "never"]];

const apis: Record<Api, ApiRules> = {
  wgsl: {
    render: [...nowhere, [/rgb[5x]|rgba4/, "never"], ...optionalFormats],
    blend: float32Blending,
    singleSampled: /32.int|(rg|rgba)32/,
    dualSource: "dual-source-blending",
    perTargetState: CORE,
  },
  glsl: {
    render: [
      ...nowhere,
      [/16snorm/, ["EXT_texture_norm16", "EXT_render_snorm"]],
      [/16unorm/, ["EXT_texture_norm16"]],
      [/snorm/, ["EXT_render_snorm"]],
      [/16float/, [HALF_BUFFERS]],
      [/float/, [FLOAT_BUFFERS]],
    ],
    blend: [[/32float/, ["EXT_float_blend"]]],
    singleSampled: /int/,
    dualSource: "WEBGL_blend_func_extended",
    perTargetState: "OES_draw_buffers_indexed",
  },
  // Vulkan answers for each format by itself, so the caller's choice of attachment stands. Features go by WebGPU's names.
  spirv: {
    render: [...nowhere, [/rgbx/, "never"]],
    blend: [...optionalFormats, ...float32Blending, [/rgba4/, "never"]],
    dualSource: "dual-source-blending",
    perTargetState: CORE,
  },
};

/** A feature that brings another with it. */
const impliedBy: Record<string, string | undefined> = {
  [RG11B10]: TIER_1,
  [TIER_1]: "texture-formats-tier2",
  [HALF_BUFFERS]: FLOAT_BUFFERS,
};

/** A caller who names no features has what `requestAdapter()` gives by default: core WebGPU, and nothing optional. */
export const defaultFeatures: ReadonlySet<string> = new Set([CORE]);

export interface DeviceFeatures {
  readonly target: Api;
  /** WebGPU feature names, or WebGL extension names. WebGPU without `core-features-and-limits` is compatibility mode. */
  readonly features: ReadonlySet<string>;
}

const has = (device: DeviceFeatures, feature: string | undefined): boolean =>
  feature !== undefined && (device.features.has(feature) || has(device, impliedBy[feature]));

/** The feature that the device lacks for this use of the format, or "never" if none would do. */
export function missingFor(
  device: DeviceFeatures,
  use: "render" | "blend",
  { name }: { name: string },
): string | undefined {
  const needs = apis[device.target][use].find((rule) => rule[0].test(name))?.[1];
  return needs === "never" ? needs : needs?.find((feature) => !has(device, feature));
}

/** The feature that the device lacks for this ability, if any. */
export function missingAbility(device: DeviceFeatures, ability: "dualSource" | "perTargetState"): string | undefined {
  const feature = apis[device.target][ability];
  return has(device, feature) ? undefined : feature;
}

export const canMultisample = (device: DeviceFeatures, { name }: FormatInfo): boolean =>
  !apis[device.target].singleSampled?.test(name);
