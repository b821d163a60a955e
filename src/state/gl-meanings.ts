// What OpenGL's enums and rules mean as state. `createGlState` and `unfixed/gl` both go by this file.
import { formatInfo, isNormalized } from "./formats.ts";
import * as enums from "./gl-enums.ts";
import { fold, spellingsOf, vocabularies, type Vocabulary } from "./spelling.ts";
import type { Format } from "./state.ts";

/** The state's name for each enum of one group. */
export interface Meanings<Name> {
  /** What such an enum is called in messages. */
  readonly noun: string;
  readonly names: ReadonlyMap<number, Name>;
}

function meaningsOf<Name extends string>(group: Record<string, number>, words: Vocabulary<Name>): Meanings<Name> {
  const spellings = spellingsOf(words);
  const names = new Map(Object.entries(group).map(([name, value]) => [value, spellings.get(fold(name))!]));
  return { noun: words.noun, names };
}

export const meanings = {
  factor: meaningsOf(enums.glFactors, vocabularies.factor),
  operation: meaningsOf(enums.glOperations, vocabularies.operation),
  mode: meaningsOf(enums.glModes, vocabularies.mode),
  overlap: meaningsOf(enums.glOverlaps, vocabularies.overlap),
  logicOp: meaningsOf(enums.glLogicOps, vocabularies.logicOp),
  compare: meaningsOf(enums.glCompares, vocabularies.compare),
  pointOrigin: meaningsOf(enums.glPointOrigins, vocabularies.pointOrigin),
  polygonMode: meaningsOf(enums.glPolygonModes, vocabularies.polygonMode),
  fogMode: meaningsOf(enums.glFogModes, vocabularies.fogMode),
};

/** Real drivers compare at least this many bits of alpha, however few the target has. */
const LEAST_ALPHA_BITS = 8;

/** OpenGL tests alpha in fixed point, unless the first target is floating-point. */
export function alphaTestBits(first: Format = "rgba8unorm"): number | undefined {
  const format = formatInfo(first);
  return isNormalized(format) ? Math.max(format.bits[3], LEAST_ALPHA_BITS) : undefined;
}
