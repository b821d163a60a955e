// Makes and compares the parts of a blend by factors.
import type { AdvancedBlend, Blend, BlendComponent, Factor, FactorBlend } from "./state.ts";

export type Component = Required<BlendComponent>;

/** A factor blend from a checked state, which has every default filled in. */
export interface Factors {
  readonly color: Component;
  readonly alpha: Component;
}

export const hasFactors = (blend: Blend | undefined): blend is FactorBlend => blend !== undefined && "color" in blend;

export const component = (srcFactor: Factor, dstFactor: Factor, operation: GPUBlendOperation = "add"): Component => ({
  operation,
  srcFactor,
  dstFactor,
});

/** The source takes the destination's place. */
export const replace = component("one", "zero");

export const onBoth = (part: Component): Factors => ({ color: part, alpha: part });

export const isSame = (a: Component, b: Component): boolean =>
  a.operation === b.operation && a.srcFactor === b.srcFactor && a.dstFactor === b.dstFactor;

export const ignoresFactors = ({ operation }: Component): boolean => operation === "min" || operation === "max";

export const mapFactors = (
  { srcFactor, dstFactor, operation }: Component,
  map: (factor: Factor) => string,
): Component => component(map(srcFactor) as Factor, map(dstFactor) as Factor, operation);

/** Whether a factor that counts has `word` in its name. */
export const mentions = (part: Component, word: string): boolean =>
  !ignoresFactors(part) && (part.srcFactor.includes(word) || part.dstFactor.includes(word));

export const eitherMentions = ({ color, alpha }: Factors, word: string): boolean =>
  mentions(color, word) || mentions(alpha, word);

const opaqueFactors: Partial<Record<Factor, Factor>> = { "dst-alpha": "one", "one-minus-dst-alpha": "zero" };

/** The same factors where the destination's alpha is 1. A unorm format also keeps the source's from being negative. */
export const overOpaque = (color: Component, isUnorm: boolean): Component =>
  mapFactors(color, (factor) =>
    isUnorm && factor === "src-alpha-saturated" ? "zero" : (opaqueFactors[factor] ?? factor),
  );

/** The modes that are a sum of the premultiplied colours with factors, where coverage is uncorrelated. */
const linearModes: Partial<Record<AdvancedBlend["mode"], Component>> = {
  zero: component("zero", "zero"),
  src: replace,
  dst: component("zero", "one"),
  "src-over": component("one", "one-minus-src-alpha"),
  "dst-over": component("one-minus-dst-alpha", "one"),
  "src-in": component("dst-alpha", "zero"),
  "dst-in": component("zero", "src-alpha"),
  "src-out": component("one-minus-dst-alpha", "zero"),
  "dst-out": component("zero", "one-minus-src-alpha"),
  "src-atop": component("dst-alpha", "one-minus-src-alpha"),
  "dst-atop": component("one-minus-dst-alpha", "src-alpha"),
  xor: component("one-minus-dst-alpha", "one-minus-src-alpha"),
  screen: component("one", "one-minus-src"),
};

/** The factors that give a Porter-Duff mode or `screen`, for colours that are black where their alpha is 0. */
export function linearForm({ mode, overlap = "uncorrelated" }: AdvancedBlend): Component | undefined {
  const ignoresOverlap = mode === "zero" || mode === "src" || mode === "dst";
  return overlap === "uncorrelated" || ignoresOverlap ? linearModes[mode] : undefined;
}
