// Shares the work on each colour target between the hardware and the shader, and says why.
import { mapped } from "../base/lists.ts";
import { chooseAttachment } from "./attachment.ts";
import { missingAbility, missingFor, type DeviceFeatures } from "./device.ts";
import { eitherMentions, hasFactors, isSame, type Factors } from "./factors.ts";
import { refuse } from "./fields.ts";
import { ALPHA, keepsAlphaInRed, RGBA, roundsAlike, type NumericClass } from "./formats.ts";
import { hardwareBlend, type HardwareBlend } from "./hardware-blend.ts";
import { hasLogicOps, mergeOf, readsDestination, type Merge } from "./merge.ts";
import type { Format, State, Target } from "./state.ts";

export { defaultFeatures } from "./device.ts";
export type { NumericClass };

/** All that the plan depends on, besides the state. None of the state's numbers may change a plan. */
export interface PlanInput extends DeviceFeatures {
  /** False forbids hardware blending. */
  readonly native: boolean;
  readonly sampleCount: number;
  /** For each target, the class of the shader's output, or nothing if it has none. */
  readonly outputs: readonly (NumericClass | undefined)[];
  /** Whether the shader writes the sample mask itself. */
  readonly writesSampleMask?: boolean;
}

/** Where one piece of state went, and why. */
export interface Decision {
  /** The path in the state, such as `targets[0].blend`. */
  readonly field: string;
  readonly where: "hardware" | "shader" | "caller" | "nowhere";
  readonly reason: string;
}

export interface TargetPlan {
  /** False when nothing reaches the target. The shader then has no such output, and the hardware mask is 0. */
  readonly written: boolean;
  readonly numericClass: NumericClass;
  /** The real attachment. */
  readonly attachment: Format;
  /** Whether the shader's part of the merge depends on the destination. */
  readonly readsDestination: boolean;
  /** The shader's part of the merge. */
  readonly merge: Merge;
}

export interface Plan {
  readonly targets: readonly (TargetPlan | null)[];
  /** What is left for the hardware, valid for the features. */
  readonly hardware: (GPUColorTargetState | null)[];
  /** Whether hardware blending takes the second source, so that the shader must keep it. */
  readonly keepsSecondSource: boolean;
  /** Who applies alpha to coverage, if it does anything. */
  readonly alphaToCoverage: "hardware" | "shader" | undefined;
  readonly decisions: readonly Decision[];
}

/** One target, while its work is being shared out. */
interface TargetWork {
  readonly target: Target;
  readonly path: string;
  readonly hasOutput: boolean;
  /** The whole merge. */
  readonly merge: Merge;
  /** The hardware's mask, in the attachment's channels. */
  mask: number;
  masksInShader: boolean;
  /** The hardware's blend, or why the shader blends. */
  blend: HardwareBlend | string | undefined;
}

const changesNothing = ({ kept, format }: Merge): boolean => kept === format.channels;

const factorsOf = ({ blend }: TargetWork): Factors | undefined =>
  typeof blend === "object" ? blend.factors : undefined;

function hardwareMask({ writeMask = RGBA }: Target, merge: Merge): number {
  const { format, attachment } = merge;
  if (changesNothing(merge)) return 0;
  return keepsAlphaInRed(format, attachment) ? RGBA : writeMask | (attachment.channels & ~format.channels);
}

/** The caller's own factors come first, since other targets may share them. A part that is not written is no obstacle. */
function blendFor(merge: Merge, target: Target, targetCount: number, input: PlanInput): HardwareBlend | string {
  if (!input.native) return "The option native is false.";
  const asGiven = hardwareBlend({ ...merge, blend: target.blend as Merge["blend"] }, input, targetCount);
  return typeof asGiven === "string" && hasFactors(merge.blend) ? hardwareBlend(merge, input, targetCount) : asGiven;
}

/** Gives hardware all that it could do if this target were alone. */
function workAlone(target: Target, index: number, state: State, input: PlanInput): TargetWork {
  const path = `targets[${index}]`;
  const output = input.outputs[index];
  const attachment = chooseAttachment(target, path, input, input.sampleCount);
  if (output && output !== attachment.numericClass) {
    refuse(
      `${path}.format`,
      `"${target.format}" takes ${attachment.numericClass} values, but the shader's output ${index} is ${output}.`,
    );
  }
  const merge = mergeOf(output ? target : { ...target, writeMask: 0 }, state.logicOp, attachment);
  const blend = merge.blend && blendFor(merge, target, state.targets.length, input);
  return { target, path, hasOutput: !!output, merge, mask: hardwareMask(target, merge), masksInShader: false, blend };
}

const blendsAlike = (a: Factors | undefined, b: Factors | undefined): boolean =>
  a && b ? isSame(a.color, b.color) && isSame(a.alpha, b.alpha) : a === b;

/** For a device with one mask and one blend for all targets: the shader takes whatever differs between them. */
function unify(works: readonly TargetWork[], feature: string): void {
  if (works.some(({ mask }) => mask !== works[0].mask)) {
    const common = works.reduce((all, { mask, merge }) => all | (mask & merge.attachment.channels), 0);
    for (const work of works) {
      work.masksInShader = (common & ~work.mask & work.merge.attachment.channels) !== 0;
      work.mask = common;
    }
  }
  if (works.every((work) => !work.masksInShader && blendsAlike(factorsOf(work), factorsOf(works[0])))) return;
  for (const work of works) {
    if (factorsOf(work)) work.blend = `The targets differ, and hardware allows that only with "${feature}".`;
  }
}

/** WebGL drops a draw that has a constant colour on one target and a constant alpha on another. */
function separateConstants(works: readonly TargetWork[]): void {
  const takes = (work: TargetWork, suffix: string): boolean => {
    const color = factorsOf(work)?.color;
    return !!color && (color.srcFactor.endsWith(suffix) || color.dstFactor.endsWith(suffix));
  };
  if (!works.some((work) => takes(work, "constant"))) return;
  for (const work of works) {
    if (takes(work, "constant-alpha")) work.blend = "WebGL cannot pair constant colour with constant alpha.";
  }
}

function targetPlan({ merge: whole, mask, masksInShader, blend }: TargetWork): TargetPlan {
  const merge = {
    format: whole.format,
    attachment: whole.attachment,
    logicOp: whole.logicOp,
    blend: typeof blend === "object" ? blend.prepare : whole.blend,
    kept: masksInShader ? whole.kept : 0,
  };
  const { numericClass, name } = merge.attachment;
  return { written: mask !== 0, numericClass, attachment: name, readsDestination: readsDestination(merge), merge };
}

function hardwareState(work: TargetWork): GPUColorTargetState {
  const format = work.merge.attachment.name as GPUTextureFormat;
  const blend = factorsOf(work) as GPUBlendState | undefined;
  // Copies, since the caller may change them and the tables' entries are shared.
  const writeMask = work.mask;
  return blend
    ? { format, writeMask, blend: { color: { ...blend.color }, alpha: { ...blend.alpha } } }
    : { format, writeMask };
}

type Decide = (field: string, where: Decision["where"], reason: string) => void;

function explainStorage({ path, merge: { format, attachment } }: TargetWork, input: PlanInput, decide: Decide): void {
  const feature = missingFor(input, "render", attachment);
  if (feature) decide(`${path}.format`, "caller", `Rendering to "${attachment.name}" needs "${feature}".`);
  if (attachment === format) return;
  const rounding = roundsAlike(format, attachment) ? "which rounds alike" : "so the shader rounds";
  decide(`${path}.format`, "shader", `"${format.name}" is stored as "${attachment.name}", ${rounding}.`);
}

function explainMerge(work: TargetWork, { logicOp }: State, decide: Decide): void {
  const { target, path, merge, blend } = work;
  if (work.masksInShader) decide(`${path}.writeMask`, "shader", "The device has one write mask for all targets.");
  if (changesNothing(merge)) {
    return decide(
      path,
      "nowhere",
      work.hasOutput ? "The state changes none of its channels." : "The shader has no output for it.",
    );
  }
  if (merge.kept && !work.masksInShader) decide(`${path}.writeMask`, "hardware", "Hardware masks exactly.");
  if (merge.logicOp) decide("logicOp", "shader", `The shader applies it to the bits of ${path}.`);
  else if (logicOp)
    decide(
      "logicOp",
      "nowhere",
      `On ${path} it is a plain write${hasLogicOps(merge.format) ? "" : ", as on every float and sRGB format"}.`,
    );

  const field = `${path}.blend`;
  if (typeof blend === "string") decide(field, "shader", blend);
  else if (blend) decide(field, "hardware", "Hardware factors give the same result.");
  else if (logicOp && target.blend) decide(field, "nowhere", "A logic op wins over blending.");
  else if (target.blend)
    decide(
      field,
      "nowhere",
      merge.format.numericClass === "float" ? "It only replaces the destination." : "Integer formats never blend.",
    );
}

/** Why hardware cannot take its coverage from output 0, if it cannot. */
function coverageObstacle(first: TargetWork | null | undefined, state: State, input: PlanInput): string | undefined {
  if (state.alphaToOne) return "Alpha to one changes the alpha that hardware would use.";
  if (!first?.mask) return "Hardware gets no output 0.";
  const { format, attachment, logicOp } = first.merge;
  const isConverted = attachment !== format && !(format.channels & ALPHA && roundsAlike(format, attachment));
  if (logicOp || typeof first.blend === "string" || first.masksInShader || isConverted) {
    return "The shader's merge changes the alpha that hardware would use.";
  }
  if (input.target !== "wgsl") return undefined;
  if (input.writesSampleMask) return "WebGPU refuses it where the shader writes the sample mask.";
  const isAccepted = attachment.channels & ALPHA && !missingFor(input, "blend", attachment);
  return isAccepted ? undefined : "WebGPU refuses it unless target 0 has alpha and can blend.";
}

function planCoverage(
  first: TargetWork | null | undefined,
  state: State,
  input: PlanInput,
  decide: Decide,
): Plan["alphaToCoverage"] {
  if (!state.alphaToCoverage) return undefined;
  if (input.sampleCount === 1 || input.outputs[0] !== "float") {
    decide("alphaToCoverage", "nowhere", "It needs several samples and a float output 0.");
    return undefined;
  }
  const obstacle = coverageObstacle(first, state, input);
  const where = obstacle ? "shader" : "hardware";
  decide("alphaToCoverage", where, obstacle ?? "Hardware gets the shader's own alpha.");
  return where;
}

/** Shares out the merge between hardware and shader. Takes a checked state. */
export function planTargets(state: State, input: PlanInput): Plan {
  const slots = mapped(state.targets, (target, index) => target && workAlone(target, index, state, input));
  const works = slots.filter((work) => work !== null);
  const feature = missingAbility(input, "perTargetState");
  // WebGL2 can switch a single target off, with `drawBuffers`.
  if (feature) unify(input.target === "glsl" ? works.filter(({ mask }) => mask) : works, feature);
  if (input.target === "glsl" && works.length > 1) separateConstants(works);

  const decisions: Decision[] = [];
  const decide: Decide = (field, where, reason) => void decisions.push({ field, where, reason });
  for (const work of works) {
    explainStorage(work, input, decide);
    explainMerge(work, state, decide);
  }
  const hardwareUses = (word: string): boolean =>
    mapped(works, factorsOf).some((factors) => factors && eitherMentions(factors, word));
  if (hardwareUses("constant")) decide("blendConstant", "caller", "Hardware blends with it, so set it on the API.");

  return {
    targets: mapped(slots, (work) => work && targetPlan(work)),
    hardware: mapped(slots, (work) => work && hardwareState(work)),
    keepsSecondSource: hardwareUses("src1"),
    alphaToCoverage: planCoverage(slots[0], state, input, decide),
    decisions,
  };
}
