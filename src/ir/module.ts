import type { Source, Span } from "../base/source.ts";
import type { Conventions } from "./conventions.ts";
import type { Block, Expression, FunctionDeclaration, Io, Resource, Slot, Variable } from "./nodes.ts";
import type { Mutable } from "./shapes.ts";

export type { Slot };

// What readers give, and what writers take.

export type Language = "glsl" | "wgsl";
export type Stage = "vertex" | "fragment";
export type TargetLanguage = "wgsl" | "glsl" | "spirv";

/**
 * An input or output of the user's shader. It lives in a private variable, which a variant's entry point fills
 * before the shader runs or reads afterwards.
 */
export interface Port extends Io {
  /**
   * The name in the source, by which GLSL stages link: `uv`, `Block.member`, `gl_FrontColor`, `gl_TexCoord[2]`.
   * `gl_ClipVertex` and the legacy attributes and varyings are ordinary ports with their own names.
   */
  readonly name: string;
  /** A private variable, or a part of one. Of any type that its language allows. */
  readonly place: Expression;
  /** Set on `gl_FragColor` and `gl_SecondaryFragColorEXT`. The first goes to every target. */
  readonly broadcast?: boolean;
  /** Set where GLSL says `smooth`. A legacy colour with no such qualifier follows the shade model. */
  readonly smooth?: boolean;
  /** The layout qualifiers of `gl_FragCoord`. */
  readonly originUpperLeft?: boolean;
  readonly pixelCenterInteger?: boolean;
  readonly at?: Span;
}

/** Gives every port the same shape. */
export const newPort = (name: string, place: Expression, at?: Span, io?: Partial<Port>): Mutable<Port> => ({
  name,
  place,
  at,
  builtin: io?.builtin,
  location: io?.location,
  blendSource: io?.blendSource,
  interpolation: io?.interpolation,
  sampling: io?.sampling,
  anyVertex: io?.anyVertex,
  invariant: io?.invariant,
  broadcast: io?.broadcast,
  smooth: undefined,
  originUpperLeft: undefined,
  pixelCenterInteger: undefined,
});

/** A resource in a slot, which may lack its parts until linking. Gives every resource the same shape. */
export const resourceAt = ({ group, binding }: Partial<Slot>, details?: Resource): Mutable<Resource> => ({
  group,
  binding,
  rules: details?.rules,
  writable: details?.writable,
  declaredAs: details?.declaredAs,
  samplerOf: details?.samplerOf,
  isUnfilterable: details?.isUnfilterable,
  blockName: details?.blockName,
  sourceName: details?.sourceName,
  isPushConstant: details?.isPushConstant,
  loose: details?.loose,
  attachment: details?.attachment,
});

/** One stage of the user's shader, with its entry point as an ordinary function. */
export interface Module {
  readonly conventions: Conventions;
  readonly stage: Stage;
  /** The name of the user's entry point. */
  readonly name: string;
  /**
   * In the order of declaration, used or not. GLSL's own (`gl_*`) come last, and only if the code reads the input or
   * assigns the output; `gl_TexCoord` and `gl_FragData` have a port for each element that may be reached.
   */
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  /** The loose uniforms, buffers and handles, in the order of declaration, used or not. */
  readonly resources: readonly Variable[];
  /** All of a WGSL module's overrides, used or not, since a pipeline may set any of them. */
  readonly overrides?: readonly Variable[];
  /** The user's functions that `run` reaches, each after those that it calls. Small helpers may be left out. */
  readonly functions: readonly FunctionDeclaration[];
  /** Calls the entry point. It declares nothing and does not return. */
  readonly run: Block;
}

export interface ReaderInput {
  readonly source: Source;
  readonly entryPoint?: string;
  readonly defines?: Readonly<Record<string, string | number | boolean>>;
  /** Values for WGSL overrides, by name or id, which make them constants. */
  readonly constants?: Readonly<Record<string, number | boolean>>;
  /** Finds what `#include "path"` in the file `from` names. */
  readonly include?: (path: string, from: string) => Source | undefined;
}

export interface Reader {
  readonly language: Language;
  /** Several inputs are shader objects to link into one stage. */
  read(stage: Stage, inputs: readonly ReaderInput[]): Module;
  /** Reads a function to call from a fragment stage. It has no inputs or outputs, and its resources whole slots. */
  readFunction(source: Source, name: string): FunctionDeclaration;
}

/** The generated part of a variant. Its body holds the module's own `run` statements. */
export interface EntryPoint {
  /** All are declared, used or not. GLSL links varyings by name, so there the same name must print alike. */
  readonly inputs: readonly Variable[];
  readonly outputs: readonly Variable[];
  /**
   * Has no `return`. It may bring new resources, types and functions. A `discard` here always lets derivatives in
   * the user's shader stay valid, whatever the module's conventions.
   */
  readonly body: Block;
  /** Whether, besides `run`, it calls no function and reads only buffers whose layout every target can say. */
  readonly isPlain?: boolean;
}

/** What a WebGL2 caller looks up to bind a resource: a uniform block, or a sampler made of a texture and a sampler. */
export interface GlName extends Slot {
  readonly name: string;
  readonly sampler?: Slot;
}

export interface StageCode<Code = string | Uint32Array> {
  readonly code: Code;
  readonly entryPoint: string;
  /** For GLSL output only. */
  readonly glNames?: readonly GlName[];
}

/** A module that is legalised and printed. Writing an entry point leaves it as it was. */
export interface KeptModule {
  /** `features` has the device's WebGPU features or WebGL extensions. Needing another is an error. */
  write(entry: EntryPoint, features: ReadonlySet<string>): StageCode;
}

export interface Writer {
  readonly target: TargetLanguage;
  /** Takes a linked module. Only what the code reaches is declared. */
  keep(module: Module): KeptModule;
}

/** The stages of a program, before they are linked. */
export type Modules = Partial<Record<Stage, Module>>;
