// Keeps the picture the right way up where the source's rows and the target's run in opposite directions.
import { deviceConventions, type Conventions } from "../ir/conventions.ts";
import { unary } from "../ir/expressions.ts";
import type { Module, TargetLanguage } from "../ir/module.ts";
import { Has } from "../ir/nodes.ts";
import { Rewriter, type Rule } from "../ir/rewrite.ts";
import type { LinkedStage } from "../link/link.ts";
import { isVerticalDerivative } from "../link/usage.ts";

/** How the picture lies in the target's memory. In both source languages, clip space has y up. */
export interface Orientation {
  readonly firstRowIsTop: boolean;
  /** Whether clip y must be negated. Only WebGPU puts y = +1 in the first row. */
  readonly negatesY: boolean;
  /** Whether the picture is upside down as the target API sees it, which swaps winding and point coordinates. */
  readonly mirrored: boolean;
}

export function orientationOf(source: Conventions, target: TargetLanguage, flipY: boolean): Orientation {
  const showsFirstRowOnTop = deviceConventions[target].rowsFromTop;
  const firstRowIsTop = flipY ? source.rowsFromTop : showsFirstRowOnTop;
  return {
    firstRowIsTop,
    negatesY: firstRowIsTop !== (target === "wgsl"),
    mirrored: firstRowIsTop !== showsFirstRowOnTop,
  };
}

const negateVerticalDerivatives: Rule = {
  concerns: Has.derivative,
  expression: (node) => (isVerticalDerivative(node) ? unary("-", node) : undefined),
};

/** The stage's module, with its vertical derivatives negated if rows run the other way than its language's y. */
export function orientedModule(stage: LinkedStage, { firstRowIsTop }: Orientation): Module {
  const { module, usage } = stage;
  if (!usage.hasVerticalDerivative || firstRowIsTop === module.conventions.rowsFromTop) return module;
  return (stage.reversed ??= new Rewriter([negateVerticalDerivatives]).module(module));
}
