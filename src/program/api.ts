// The public types of a program and of its variants.
import type { Pass } from "../builder/pass.ts";
import type { DrawChanges, DrawInfo, LowerOptions } from "../entry/api.ts";
import type { Language, Stage, StageCode, TargetLanguage } from "../ir/module.ts";
import type { Attribute, Binding, Output, Uniform, UniformValues, Varying } from "../reflect/reflection.ts";
import type { Decision } from "../state/plan.ts";
import type { State } from "../state/state.ts";

export interface StageSource {
  readonly code: string;
  /** Detected from the text unless given. */
  readonly language?: Language;
  /** Needed when a WGSL module has several for this stage. */
  readonly entryPoint?: string;
  /** What diagnostics call the text. */
  readonly fileName?: string;
  /** GLSL macros. `true` is 1, and `false` leaves the macro undefined. */
  readonly defines?: Readonly<Record<string, string | number | boolean>>;
  /** Values for WGSL overrides, by name or id. GLSL and SPIR-V output otherwise take the defaults. */
  readonly constants?: Readonly<Record<string, number | boolean>>;
}

/** A list is GLSL shader objects, linked as OpenGL links them. */
export type StageInput = string | StageSource | readonly (string | StageSource)[];

export interface ProgramOptions {
  readonly vertex?: StageInput;
  readonly fragment?: StageInput;
  /** The caller's own passes, each switched on by its own key in the state. */
  readonly passes?: readonly Pass[];
  /** Finds what `#include "path"` names in the file `from`, or gives nothing if there is no such file. */
  readonly include?: (path: string, from: string) => string | { code: string; fileName: string } | undefined;
}

/** What the user's shaders declare. It is the same for every target. */
export interface Reflection {
  readonly attributes: readonly Attribute[];
  readonly varyings: readonly Varying[];
  readonly outputs: readonly Output[];
  /** Every value in a uniform buffer, down to scalars, vectors, matrices and arrays of them. */
  readonly uniforms: readonly Uniform[];
  /** The resources that the code uses. */
  readonly bindings: readonly Binding[];
}

type CodeOf<Target extends TargetLanguage> = StageCode<Target extends "spirv" ? Uint32Array : string>;

/** A program with some state compiled in. Its reflection includes what lowering added. */
export interface Variant<
  Target extends TargetLanguage = TargetLanguage,
  Stages extends Stage = Stage,
> extends Reflection {
  readonly vertex: "vertex" extends Stages ? CodeOf<Target> : undefined;
  readonly fragment: "fragment" extends Stages ? CodeOf<Target> : undefined;
  /** What is left for the hardware. */
  readonly targets: (GPUColorTargetState | null)[];
  readonly draw: DrawChanges;
  /** What was lowered, what was left to hardware, and why. */
  readonly decisions: readonly Decision[];
  /** The size in bytes of the uniform block that lowering added, or 0 if it added none. */
  readonly uniformSize: number;
  /** Fills that block. `state` may differ from the lowered one in its numbers only. */
  writeUniforms(buffer: ArrayBufferLike | ArrayBufferView, state: State, draw?: DrawInfo): void;
}

/** A pair of shaders, read once. */
export interface Program<Stages extends Stage = Stage> extends Reflection {
  /** The same state and options give the same variant again, whatever the state's numbers. */
  lower<Target extends TargetLanguage, WithPasses extends State>(
    state: WithPasses,
    options: LowerOptions<Target>,
  ): Variant<Target, Stages>;
  /**
   * The program to draw with. An absent vertex stage becomes `ftransform()` with colours and texture coordinates
   * passed on, and an absent fragment stage writes `gl_Color`. With both stages, this is the program itself.
   */
  complete(): Program;
  /** Memory for the shaders' uniform buffers, holding their initial values. */
  createUniforms(): UniformValues;
}
