// `unfixed/blend`: a target's blend, logic op and write mask, without the compiler.
import { failField } from "../base/error.ts";
import { checkStorage, targetFields } from "../state/check-target.ts";
import { oneOf, record, refuse } from "../state/fields.ts";
import { formatInfo } from "../state/formats.ts";
import { mergeOf, type Merge } from "../state/merge.ts";
import { vocabularies } from "../state/spelling.ts";
import type { LogicOp, Target } from "../state/state.ts";
import { mergeCode, scalarOf, type BlendCode } from "./code.ts";
import { applyMerge } from "./merge.ts";
import { createMachine } from "./numbers.ts";

export { UnfixedError } from "../base/error.ts";
export { logicOps, modes } from "../state/names.ts";
export type { LogicOp, Mode } from "../state/state.ts";
export type { BlendCode };

/** One target of a state, with the state's logic op. The default format is `rgba8unorm`. */
export interface BlendState extends Partial<Target> {
  readonly logicOp?: LogicOp;
}

export interface BlendCodeOptions {
  /** "glsl" is GLSL ES 3.00. */
  readonly language: "wgsl" | "glsl";
  /** The default is `blend`. */
  readonly name?: string;
}

/** Colours are red, green, blue and alpha. Missing components are 0, but a missing alpha is 1. */
export type PixelBlend = (
  src: ArrayLike<number>,
  dst: ArrayLike<number>,
  more?: { readonly src1?: ArrayLike<number>; readonly constant?: ArrayLike<number> },
) => [number, number, number, number];

const checkBlendState = record<BlendState>({ ...targetFields, logicOp: oneOf(vocabularies.logicOp) });

function mergeFor(state: BlendState): Merge {
  const { logicOp, format = "rgba8unorm", ...rest } = checkBlendState(state, "");
  const target = { format, ...rest };
  checkStorage(target, "storedAs");
  return mergeOf(target, logicOp, formatInfo(target.storedAs ?? format));
}

/** A shader function from a fragment's colour and the attachment's, to what the fragment must write. */
export function blendCode(state: BlendState, options: BlendCodeOptions): BlendCode {
  const { language, name = "blend" } = options ?? {};
  if (language !== "wgsl" && language !== "glsl") failField("options", "language", 'Expected "wgsl" or "glsl".');
  if (typeof name !== "string" || !/^[A-Za-z]\w*$/.test(name)) {
    failField("options", "name", "Expected a letter, then only letters, digits and underscores.");
  }
  return mergeCode(mergeFor(state), { language, name });
}

const zeros = [0, 0, 0, 0];

const refuseCustom = (): never => refuse("blend.custom", "A custom blend is shader code, and has no CPU form.");

/** The same on the CPU. The result is rounded to the format, so that it can be the next call's destination. */
export function blendPixel(state: BlendState): PixelBlend {
  const merge = mergeFor(state);
  if (merge.blend && "custom" in merge.blend) refuseCustom();
  const machine = createMachine();
  const [src, dst, src1, constant] = [0, 1, 2, 3].map(() => machine.input({ scalar: scalarOf(merge.format), size: 4 }));
  const result = applyMerge(
    machine.arithmetic,
    merge,
    { src, dst, src1, constant },
    { callCustom: refuseCustom, rounded: true },
  );
  return (source, destination, more) => {
    machine.setColor(src, source);
    machine.setColor(dst, destination);
    machine.setColor(src1, more?.src1 ?? zeros);
    machine.setColor(constant, more?.constant ?? zeros);
    return machine.run(result) as ReturnType<PixelBlend>;
  };
}
