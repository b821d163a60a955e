import type { Language, Stage } from "../../src/ir/module.ts";
import { generate } from "./generate.ts";
import { legacyGlslGrammar, modernGlslGrammar } from "./glsl-grammar.ts";
import { mutate, split } from "./mutate.ts";
import { Random } from "./random.ts";
import { wgslGrammar } from "./wgsl-grammar.ts";

export interface Shader {
  language: Language;
  stage: Stage;
  code: string;
}

export interface Input extends Shader {
  /** With the seed, this is enough to make the input again. */
  index: number;
  /** Whether it is as the generator wrote it, and so well typed. */
  isGenerated: boolean;
}

/** A family is one shader, and then mutants of it. */
export const FAMILY_SIZE = 25;

const grammars = [wgslGrammar, wgslGrammar, modernGlslGrammar, legacyGlslGrammar];

/** One family in four comes from `samples`, if there are any. */
export function family(seed: number, number: number, samples: readonly Shader[]): Input[] {
  const random = new Random(seed, number);
  const isGenerated = samples.length === 0 || !random.chance(0.25);
  const grammar = random.pick(grammars);
  const stage = random.chance(0.75) ? "fragment" : "vertex";
  const parent: Shader = isGenerated
    ? { language: grammar.language, stage, code: generate(grammar, stage, random) }
    : random.pick(samples);
  const tokens = split(parent.code);
  return Array.from({ length: FAMILY_SIZE }, (_, i) => ({
    ...parent,
    code: i === 0 ? parent.code : mutate(tokens, random),
    index: number * FAMILY_SIZE + i,
    isGenerated: isGenerated && i === 0,
  }));
}
