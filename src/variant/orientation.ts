import type { Language, TargetLanguage } from "../ir/module.ts";

/** How the picture lies in the target's memory. In both source languages, clip space has y up. */
export interface Orientation {
  readonly firstRowIsTop: boolean;
  /** Whether clip y must be negated. Only WebGPU puts y = +1 in the first row. */
  readonly negatesY: boolean;
  /** Whether the picture is upside down as the target API sees it, which swaps winding and point coordinates. */
  readonly mirrored: boolean;
}

export function orientationOf(source: Language, target: TargetLanguage, flipY: boolean): Orientation {
  const showsFirstRowOnTop = target !== "glsl";
  const firstRowIsTop = flipY ? source === "wgsl" : showsFirstRowOnTop;
  return {
    firstRowIsTop,
    negatesY: firstRowIsTop !== (target === "wgsl"),
    mirrored: firstRowIsTop !== showsFirstRowOnTop,
  };
}
