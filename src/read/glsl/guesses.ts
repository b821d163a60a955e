// What a text does not say of itself: its dialect if it has no `#version`, and its stage.
import { UnfixedError } from "../../base/error.ts";
import type { ReaderInput, Stage } from "../../ir/module.ts";
import type { Dialect } from "./dialect.ts";
import { declaredDialect, preprocess } from "./preprocess.ts";

export const desktop: Dialect = { version: 110, es: false, guessed: true };
export const es: Dialect = { version: 100, es: true, guessed: true };
export const modern: Dialect = { version: 330, es: false, guessed: true };

/** The dialects to try, likeliest first. */
export const guessesFor = (inputs: readonly ReaderInput[]): Dialect[] =>
  inputs.some(({ source }) => source.text.includes("precision ")) ? [es, desktop] : [desktop, es];

const VERTEX_ONLY = /^(gl_(Position|PointSize|Vertex|VertexID|VertexIndex)|ftransform)$/;

/** Guesses a text's stage from the code that preprocessing leaves. A fault in it is for `read` to report. */
export function glslStageOf(input: ReaderInput): Stage {
  for (const guess of guessesFor([input])) {
    try {
      const { words } = preprocess(input, declaredDialect(input.source) ?? guess);
      return words.some(({ text }) => VERTEX_ONLY.test(text)) ? "vertex" : "fragment";
    } catch (error) {
      if (!(error instanceof UnfixedError)) throw error;
    }
  }
  return "fragment";
}
