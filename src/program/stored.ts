// A program with one state compiled in, as plain data. store.ts makes it at build time, and load.ts draws with it.
import type { Settings } from "../entry/api.ts";
import type { UniformBlock } from "../reflect/uniform-blocks.ts";
import type { State } from "../state/state.ts";
import type { Reflection } from "./api.ts";
import type { DrawableVariant } from "./drawable.ts";

/** What an import that ends in `unfixed=program` gives. Only `loadProgram`, of the same version, knows the rest of it. */
export interface LoweredProgram {
  /** The state that it was lowered for. */
  readonly state: State;
}

/** The drawing layer asks for a variant to draw with, one that draws bitmaps, and one that tells where vertices go. */
export type Use = "draw" | "bitmaps" | "positions";

export interface StoredVariant {
  readonly use: Use;
  readonly state: State;
  readonly settings: Settings;
  /** The sample counts that give this same variant. */
  readonly sampleCounts: readonly number[];
  readonly variant: Omit<DrawableVariant, "writeUniforms" | "writeNumbers">;
  /** The added uniform block, with the state's numbers in it. */
  readonly numbers: readonly number[];
}

export interface StoredProgram extends LoweredProgram {
  readonly reflection: Reflection;
  readonly uniformBlocks: readonly UniformBlock[];
  readonly variants: readonly StoredVariant[];
}
