// What a shader must know about a texture, because the device's sampler cannot do it.
import { bitFields, get, put } from "./bits.ts";

export const targets = ["1d", "2d", "3d", "cube", "rectangle"] as const;
export const baseFormats = ["rgba", "rgb", "alpha", "luminance", "luminance-alpha", "intensity"] as const;
export const edges = ["device", "clamp", "border"] as const;
export const mipmapFilters = ["none", "nearest", "linear"] as const;
/** In the order of OpenGL's enums. */
export const comparisons = [
  "never",
  "less",
  "equal",
  "less-equal",
  "greater",
  "not-equal",
  "greater-equal",
  "always",
] as const;

export type Target = (typeof targets)[number];
export type BaseFormat = (typeof baseFormats)[number];

/** "clamp" is `GL_CLAMP` and "border" is `GL_CLAMP_TO_BORDER`. For both, the device's sampler clamps to the edge. */
export type Edge = (typeof edges)[number];

/** The device holds a colour texture as the four components that it gives, and a 1D texture as one row. */
export interface Sampling {
  readonly target: Target;
  /** For a depth texture, its depth mode. */
  readonly format: BaseFormat;
  /** For s, t and r. */
  readonly edges: readonly Edge[];
  readonly magnifiesLinearly: boolean;
  readonly minifiesLinearly: boolean;
  readonly mipmaps: (typeof mipmapFilters)[number];
  readonly isBiased: boolean;
  readonly isDepth: boolean;
  /** Set where the device's sampler compares. */
  readonly comparison: GPUCompareFunction | undefined;
  /** The device's sampler takes the nearest texel of the nearest level. Depths that are not compared always need it. */
  readonly isUnfilterable: boolean;
}

// prettier-ignore
export const SamplingKey = bitFields({
  target: 3, format: 3, s: 2, t: 2, r: 2, magnifiesLinearly: 1, minifiesLinearly: 1, mipmaps: 2,
  isBiased: 1, isDepth: 1, compares: 1, comparison: 3, isUnfilterable: 1,
});

const edgeFields = [SamplingKey.s, SamplingKey.t, SamplingKey.r];

/** How many coordinates choose a texel. */
export const axesOf = (target: Target): number => (target === "1d" ? 1 : target === "3d" || target === "cube" ? 3 : 2);

/** Leaves out whatever changes no code. */
export function samplingKey(sampling: Sampling): number {
  const { target, magnifiesLinearly, minifiesLinearly, isDepth, comparison } = sampling;
  const isUnfilterable = sampling.isUnfilterable || (isDepth && !comparison);
  let border = 0;
  for (let axis = 0; target !== "cube" && axis < axesOf(target); axis++) {
    // Under GL_CLAMP only a linear filter reaches the border.
    const edge = sampling.edges[axis];
    if (edge !== "clamp" || magnifiesLinearly || minifiesLinearly) border |= put(edgeFields[axis], edges.indexOf(edge));
  }
  const filters =
    put(SamplingKey.magnifiesLinearly, magnifiesLinearly) |
    put(SamplingKey.minifiesLinearly, minifiesLinearly) |
    put(SamplingKey.mipmaps, mipmapFilters.indexOf(sampling.mipmaps));
  return (
    put(SamplingKey.target, targets.indexOf(target)) |
    put(SamplingKey.format, baseFormats.indexOf(sampling.format)) |
    border |
    (border || isUnfilterable ? filters : 0) |
    put(SamplingKey.isBiased, sampling.isBiased) |
    put(SamplingKey.isDepth, isDepth) |
    put(SamplingKey.compares, !!comparison) |
    put(SamplingKey.comparison, border && comparison ? comparisons.indexOf(comparison) : 0) |
    put(SamplingKey.isUnfilterable, isUnfilterable)
  );
}

export const samplingOf = (key: number): Sampling => ({
  target: targets[get(key, SamplingKey.target)],
  format: baseFormats[get(key, SamplingKey.format)],
  edges: edgeFields.map((field) => edges[get(key, field)]),
  magnifiesLinearly: !!(key & SamplingKey.magnifiesLinearly),
  minifiesLinearly: !!(key & SamplingKey.minifiesLinearly),
  mipmaps: mipmapFilters[get(key, SamplingKey.mipmaps)],
  isBiased: !!(key & SamplingKey.isBiased),
  isDepth: !!(key & SamplingKey.isDepth),
  comparison: key & SamplingKey.compares ? comparisons[get(key, SamplingKey.comparison)] : undefined,
  isUnfilterable: !!(key & SamplingKey.isUnfilterable),
});

/** Outside the texture environment, only a depth texture's format changes the code. */
export const withoutFormat = (key: number): number => (key & SamplingKey.isDepth ? key : key & ~SamplingKey.format);
