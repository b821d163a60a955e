// A stage that the caller wrote, in GLSL or in assembly, as the choice of a program sees it.
import { UNITS } from "../../fixed/keys.ts";
import type { Target } from "../../fixed/sampling-key.ts";
import type { Module } from "../../ir/module.ts";
import type { Variable } from "../../ir/nodes.ts";
import type { TextureType } from "../../ir/types.ts";
import type { Source } from "./state-uniforms.ts";

export interface StageTexture {
  readonly name: string;
  readonly target: Target;
  readonly compares: boolean;
  /** Holds the number of its image unit. */
  readonly unit: ArrayLike<number>;
  /** Says whether its lookups have no effect. Mesa drops such a sampler, so programs leave it on unit 0. */
  readonly isIdle?: () => boolean;
}

export interface UserStage {
  readonly module: Module;
  readonly textures: readonly StageTexture[];
  /** Of a fragment stage: a bit for each set of texture coordinates that it reads, and whether it needs fog's. */
  readonly coordinates: number;
  readonly readsFog: boolean;
  /** Set for an assembly program: the names after OPTION. */
  readonly options?: ReadonlySet<string>;
  /** The `Slot` of each attribute that has no built-in name. */
  readonly slots?: ReadonlyMap<string, number>;
  /** The values of one of its own uniforms. */
  readonly uniform: (name: string) => Source | undefined;
}

export function userStage(stage: Omit<UserStage, "coordinates" | "readsFog">): UserStage {
  const { module, textures, options, slots, uniform } = stage;
  const reads = (name: string): boolean => module.inputs.some((input) => input.name === name);
  let coordinates = 0;
  for (let unit = 0; unit < UNITS; unit++) coordinates |= Number(reads(`gl_TexCoord[${unit}]`)) << unit;
  const readsFog = reads("gl_FogFragCoord") || !!fogModeOf(options);
  return { module, textures, coordinates, readsFog, options, slots, uniform };
}

export const fogModeOf = (options: UserStage["options"]): "linear" | "exp" | "exp2" | undefined =>
  (["linear", "exp", "exp2"] as const).find((mode) => options?.has(`ARB_fog_${mode}`));

export function stageTexture({ name, type, resource }: Variable, unit: ArrayLike<number>): StageTexture {
  const { dimension, sampled } = type as TextureType;
  const declared = resource?.declaredAs ?? "";
  const target = declared.includes("1D") ? "1d" : declared.includes("Rect") ? "rectangle" : (dimension as Target);
  return { name, target, compares: sampled === "depth", unit };
}

export const NO_READERS =
  "This is unfixed/gl/fixed, which cannot read shaders. Import unfixed/gl, or leave out --no-shaders.";

function conflictBetween(first: UserStage | undefined, second: UserStage | undefined): string | undefined {
  if (!first || !second) return undefined;
  for (const a of first.textures) {
    for (const b of second.textures) {
      if (a.unit[0] !== b.unit[0] || (a.target === b.target && a.compares === b.compares)) continue;
      if (a.isIdle?.() || b.isIdle?.()) continue;
      return `The samplers "${a.name}" and "${b.name}" differ in type, and both use texture unit ${a.unit[0]}.`;
    }
  }
  return undefined;
}

/** Says so if samplers of different types use one unit (OpenGL 2.1, section 2.15.4). */
export const samplerConflict = (vertex: UserStage | undefined, fragment: UserStage | undefined): string | undefined =>
  conflictBetween(vertex, vertex) ?? conflictBetween(vertex, fragment) ?? conflictBetween(fragment, fragment);
