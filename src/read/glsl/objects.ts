// Reads shader objects, which are the texts that link into one stage.
import type { Source } from "../../base/source.ts";
import type { Module, ReaderInput, Stage } from "../../ir/module.ts";
import { release } from "../tokens.ts";
import { Context } from "./context.ts";
import { readDeclaration } from "./declarations.ts";
import type { Dialect } from "./dialect.ts";
import { desktop } from "./guesses.ts";
import { markKeywords } from "./keywords.ts";
import { Linkage } from "./linkage.ts";
import { declaredDialect, preprocess } from "./preprocess.ts";

export function readObject(linkage: Linkage, input: ReaderInput, dialect: Dialect): void {
  const tokens = preprocess(input, dialect);
  markKeywords(tokens);
  linkage.isAllInvariant ||= tokens.isAllInvariant;
  const c = new Context(tokens, linkage);
  if (tokens.isAllInvariant && c.stage === "fragment" && c.has("es300")) {
    c.fail("In GLSL ES 3, only a vertex shader can have the pragma invariant(all).");
  }
  while (!c.sees("end")) if (!c.accept(";")) readDeclaration(c);
  release(tokens.words);
}

/**
 * Reads shader objects as `glCompileShader` does: one with no `#version` is GLSL 1.10, and none need have `main`. The
 * result links them into a stage, and may be called once.
 */
export function compileObjects(stage: Stage, sources: readonly Source[]): () => Module {
  const linkage = new Linkage(stage);
  for (const source of sources) readObject(linkage, { source }, declaredDialect(source) ?? desktop);
  return () => linkage.module(linkage.functions.get("main"), { source: sources[0], offset: 0 });
}
