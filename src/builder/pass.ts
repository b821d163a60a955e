// The public types for writing a pass: its definition, the builders that it is given, and their values.
import type { BuiltinName } from "../ir/builtins.ts";
import type { Language, TargetLanguage } from "../ir/module.ts";
import type { ScalarName } from "../reflect/reflection.ts";
import type { Plan } from "../state/plan.ts";
import type { RasterPlan } from "../state/raster.ts";
import type { State } from "../state/state.ts";

/** A scalar or vector type. The same type is always the same object. */
export interface ValueType {
  readonly scalar: ScalarName;
  readonly size: number;
}

/** An immutable value in the generated code. It is computed once however often it is used, and never if unused. */
export interface Value {
  readonly type: ValueType;
}

/** A number takes the scalar type of the value beside it, and a scalar widens to the vector beside it. */
export type Operand = Value | number;

export interface Arithmetic {
  /** One number fills every component. A bool is 0 or 1. */
  constant(type: ValueType, value: number | readonly number[]): Value;
  add(a: Operand, b: Operand): Value;
  subtract(a: Operand, b: Operand): Value;
  multiply(a: Operand, b: Operand): Value;
  divide(a: Operand, b: Operand): Value;
  /** One of WGSL's built-in functions on scalars and vectors: `math("clamp", x, 0, 1)`. */
  math(name: BuiltinName, ...args: Operand[]): Value;
  /** By component. */
  compare(how: GPUCompareFunction, a: Operand, b: Operand): Value;
  /** `and`, `or`, `xor` and `not` work on bools, and on the bits of integers. */
  and(a: Operand, b: Operand): Value;
  or(a: Operand, b: Operand): Value;
  xor(a: Operand, b: Operand): Value;
  not(a: Value): Value;
  shiftLeft(a: Operand, count: Operand): Value;
  /** Keeps the sign of an `i32`. */
  shiftRight(a: Operand, count: Operand): Value;
  /** By component if the condition is a vector. Both sides are computed, and nothing of the other leaks through. */
  select(condition: Value, ifTrue: Operand, ifFalse: Operand): Value;
  /** Lanes are from `xyzw` or `rgba`. */
  swizzle(a: Value, lanes: string): Value;
  /** Joins scalars and vectors. */
  vector(...parts: Operand[]): Value;
  /** To an integer, this truncates. */
  convert(a: Value, scalar: ScalarName): Value;
  bitcast(a: Value, scalar: ScalarName): Value;
}

export type FormulaArguments = Readonly<Record<string, Value | undefined>>;

interface StageBuilder<OutputName extends string> extends Arithmetic {
  /** A number from the pass's `uniforms`, or a constant with `bake`. */
  uniform(name: string, type: ValueType): Value;
  /** One of `length` such values. */
  uniformElement(name: string, type: ValueType, length: number, index: Operand): Value;
  /** The texel at a coordinate from 0 to 1, clamped and unfiltered, of a 2D texture that the caller binds. */
  texel(texture: string, coordinate: Value): Value;
  /**
   * What `build` makes of `args`, as a call of a function that all programs share. `build` may use nothing else, and runs
   * only once for each `key`, which must say all that it depends on but the arguments' types.
   */
  formula<Args extends FormulaArguments>(name: string, key: string, args: Args, build: (args: Args) => Value): Value;
  /** The output's value so far, or nothing if neither the shader nor a pass has given it one. */
  output(name: OutputName): Value | undefined;
  setOutput(name: OutputName, value: Value): void;
}

/** Runs after the user's vertex shader. `position` is in the source language's clip space. */
export interface VertexBuilder extends StageBuilder<"position" | "pointSize" | "clipVertex"> {
  /** An attribute of the pass's own. */
  attribute(name: string, type: ValueType): Value;
  /** A scalar or vector output of the shader or of a pass, by its name. */
  varying(name: string): Value | undefined;
  /** `like` names an output whose interpolation it shares, should there be no fragment stage to say. */
  setVarying(name: string, value: Value, like?: string): void;
  /** Keeps what lies where the distance is not negative. Only if `context.hasClipDistances`. */
  addClipDistance(distance: Value): void;
  /** The shader's own clip distances. */
  readonly clipDistances: readonly Value[];
  /** Where points are quads: this corner, with x to the right and y up, each -1 or 1. */
  pointCorner(): Value;
  /** In pixels. */
  viewportSize(): Value;
}

/** Colours have four components, and `f16` ones are `f32` here. `sampleMask` is a `u32`. */
export type FragmentOutput = `color${number}` | "secondColor" | "depth" | "sampleMask";

export interface FragmentBuilder extends StageBuilder<FragmentOutput> {
  /** The interpolated value of a vertex output. `like` names a shader input whose interpolation it shares. */
  varying(name: string, type: ValueType, like?: string): Value;
  /**
   * Whether the vertex shader assigns this output; true if there is no vertex stage to ask. With `field`, the path
   * in the state that gave the name, an output that the shader does not even declare is refused.
   */
  hasVarying(name: string, field?: string): boolean;
  /** What the user's shader will read from a scalar or vector input, or nothing if it reads no such input. */
  input(name: string): Value | undefined;
  /** Only in a phase before the user's shader. */
  setInput(name: string, value: Value): void;
  /** The pixel's centre, from the lower left of the picture. */
  pixel(): Value;
  /** The polygon's facing, even where it is drawn as lines or points. */
  frontFacing(): Value;
  /** Where the fragment lies in a point, from (0, 0) at its upper left to (1, 1). */
  pointCoordinate(): Value;
  /** What target `index` holds for this sample. Only in the phase "blend", where the plan reads the destination. */
  destination(index: number): Value;
  /** Calls a function in WGSL or GLSL text, which returns its first argument's type. `field` names the text. */
  callText(text: Partial<Record<Language, string>>, field: string, name: string, ...args: Value[]): Value;
  discardIf(condition: Value): void;
}

/** What a pass may generate different code for, besides its own state. */
export interface PassContext {
  readonly state: State;
  readonly targets: State["targets"];
  readonly plan: Plan;
  readonly target: TargetLanguage;
  /** What the user draws. A bitmap counts as none of the three. */
  readonly primitive: "point" | "line" | "triangle" | "bitmap";
  /** What that is drawn as, and how. */
  readonly raster: RasterPlan;
  readonly pointsAsQuads: boolean;
  readonly sampleCount: number;
  /** Whether the device clips by distances. */
  readonly hasClipDistances: boolean;
  /** How many clip distances the vertex shader writes itself. */
  readonly ownClipDistances: number;
  /** Refuses the state. `field` is a path in it. */
  fail(field: string, message: string): never;
}

/**
 * In order. The user's fragment shader runs after "inputs", and `gl_FragColor` is copied to every target before
 * "blend". Vertex code all runs after the user's, in the same order.
 */
export const phases = [
  "coverage",
  "inputs",
  "color",
  "alpha-to-coverage",
  "alpha-to-one",
  "alpha-test",
  "blend",
] as const;

export type Phase = (typeof phases)[number];

export interface PassDefinition<Config> {
  /** Its key in the state. The pass runs when that is set to anything but `false`. */
  readonly name: string;
  readonly phase: Phase;
  /** Why the shader does this, for `variant.decisions`. */
  readonly reason?: string;
  /** Makes the pass run with this when the state lacks its key. */
  readonly fallback?: Config;
  /**
   * The fields of the config that only `uniforms` reads, or `true` for all of it. Changing their numbers makes no
   * new variant; changing anything else does.
   */
  readonly dynamic?: true | readonly string[];
  /** The numbers for each uniform that the pass asks its builder for. */
  readonly uniforms?: Readonly<Record<string, (config: Config, state: State) => number | ArrayLike<number>>>;
  /** Says what is wrong with the config, if anything. It runs at each `lower` and `writeUniforms`. */
  check?(config: Config): string | undefined;
  vertex?(b: VertexBuilder, config: Config, context: PassContext): void;
  fragment?(b: FragmentBuilder, config: Config, context: PassContext): void;
}

export type Pass = PassDefinition<unknown>;

/** Makes a pass, for `createProgram({ passes })`. */
export const definePass = <Config>(definition: PassDefinition<Config>): Pass => definition as Pass;
