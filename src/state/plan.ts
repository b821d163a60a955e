import type { Format, State } from "./state.ts";

export type NumericClass = "float" | "uint" | "sint";

/** All that the plan depends on, besides the state. None of the state's numbers may change a plan. */
export interface PlanInput {
  readonly target: "wgsl" | "glsl" | "spirv";
  /** WebGPU feature names, or WebGL extension names. */
  readonly features: ReadonlySet<string>;
  /** False forbids hardware blending. */
  readonly native: boolean;
  readonly sampleCount: number;
  /** For each target, the class of the shader's output, or nothing if it has none. */
  readonly outputs: readonly (NumericClass | undefined)[];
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

/** Shares out the merge between hardware and shader. Takes a checked state. */
export declare function planTargets(state: State, input: PlanInput): Plan;
