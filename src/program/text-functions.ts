// Reads a function that the state gives as text, such as a custom blend.
import { fail, failField } from "../base/error.ts";
import type { Language, Reader, TargetLanguage } from "../ir/module.ts";
import type { Expression, FunctionDeclaration } from "../ir/nodes.ts";
import { Rewriter } from "../ir/rewrite.ts";
import { readerFor } from "./sources.ts";

function refuseResources(node: Expression): undefined {
  if (node.kind === "variable" && (node.variable.resource || node.variable.space === "loose")) {
    fail(node.variable.at, `This function may use its arguments only, and not "${node.variable.name}".`);
  }
}

/** Reads a function that the state gives as text, in the target's own language if that is among those given. */
export function readTextFunction(
  readers: readonly Reader[],
  target: TargetLanguage,
  text: Partial<Record<Language, string>>,
  field: string,
  name: string,
): FunctionDeclaration {
  const given = (target === "glsl" ? (["glsl", "wgsl"] as const) : (["wgsl", "glsl"] as const)).filter(
    (language) => text[language] !== undefined,
  );
  const language = given.find((one) => readers.some((reader) => reader.language === one)) ?? given[0];
  if (!language) failField("state", field, "Give the function as `wgsl` or `glsl` text.");

  const source = { name: `${field}.${language}`, text: text[language]! };
  const declaration = readerFor(readers, language, source).readFunction(source, name);
  new Rewriter([{ expression: refuseResources }]).function(declaration);
  return declaration;
}
