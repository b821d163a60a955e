import { fail, UnfixedError } from "../../base/error.ts";
import { mapped } from "../../base/lists.ts";
import type { Source } from "../../base/source.ts";
import type { Module, Reader, ReaderInput, Stage } from "../../ir/module.ts";
import type { FunctionDeclaration } from "../../ir/nodes.ts";
import type { Dialect } from "./dialect.ts";
import { desktop, es, guessesFor, modern } from "./guesses.ts";
import { Linkage } from "./linkage.ts";
import { readObject } from "./objects.ts";
import { declaredDialect } from "./preprocess.ts";

function isFurther({ diagnostics: [a] }: UnfixedError, { diagnostics: [b] }: UnfixedError): boolean {
  return a.file === b.file && (a.line - b.line || a.column - b.column) > 0;
}

/** Reads the objects that have no `#version` in each dialect in turn. If none fits, the one that got furthest fails. */
function readObjects(stage: Stage, inputs: readonly ReaderInput[], guesses: Dialect[]): Linkage {
  const declared = mapped(inputs, ({ source }) => declaredDialect(source));
  let fault: UnfixedError | undefined;
  for (const guess of declared.includes(undefined) ? guesses : [desktop]) {
    const linkage = new Linkage(stage);
    try {
      inputs.forEach((input, i) => readObject(linkage, input, declared[i] ?? guess));
      return linkage;
    } catch (error) {
      if (!(error instanceof UnfixedError)) throw error;
      if (!fault || isFurther(error, fault)) fault = error;
      if (linkage.needsModernDialect && !guesses.includes(modern)) guesses.push(modern);
    }
  }
  throw fault!;
}

function read(stage: Stage, inputs: readonly ReaderInput[]): Module {
  const linkage = readObjects(stage, inputs, guessesFor(inputs));
  return linkage.module(linkage.functions.get("main"), { source: inputs[0].source, offset: 0 });
}

function readFunction(source: Source, name: string): FunctionDeclaration {
  const start = { source, offset: 0 };
  const linkage = readObjects("fragment", [{ source }], [modern, es]);
  const [entry, other] = [...linkage.functions.values()].filter((one) => one.name === name && one.isDefined);
  if (!entry || other) fail(start, `The text must define exactly one function "${name}".`);
  const { inputs, outputs, resources, run } = linkage.module(entry, start);
  const outside = [...inputs, ...outputs, ...resources.filter(({ resource }) => resource?.binding === undefined)];
  if (outside.length > 0) fail(outside[0].at ?? start, `"${name}" stands alone, and cannot have "${outside[0].name}".`);
  if (run.length > 1) fail(start, `The globals beside "${name}" must have constant initial values.`);
  return entry.declaration;
}

/** Reads desktop GLSL from 1.10 on, GLSL ES, and Vulkan's GLSL. docs/glsl.md has the details. */
export const glslReader: Reader = { language: "glsl", read, readFunction };
