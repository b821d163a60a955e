// Hands the text of each of the caller's stages to the reader of its language.
import { fail, failField } from "../base/error.ts";
import { limits } from "../base/limits.ts";
import { mapped } from "../base/lists.ts";
import type { Source } from "../base/source.ts";
import type { Language, Modules, Reader, ReaderInput } from "../ir/module.ts";
import { checkOptions, ofType, oneOf, record, string } from "../state/fields.ts";
import type { ProgramOptions, StageSource } from "./api.ts";

/** Outside comments, only WGSL has `@` or starts with `fn`, and only GLSL has `#` or `void`. */
export function detectLanguage(text: string): Language {
  const clues = /\/\/[^\n\r]*|\/\*|[@#]|\bvoid\b|\bfn /g;
  let sawFunction = false;
  for (let clue; (clue = clues.exec(text)?.[0]);) {
    if (clue === "@") return "wgsl";
    if (clue === "#" || clue === "void") return "glsl";
    sawFunction ||= clue === "fn ";
    if (clue !== "/*") continue;
    const end = text.indexOf("*/", clues.lastIndex);
    clues.lastIndex = end < 0 ? text.length : end + 2;
  }
  return sawFunction ? "wgsl" : "glsl";
}

const stageObject = record<StageSource>(
  {
    code: string,
    language: oneOf({ noun: "language", names: ["glsl", "wgsl"] }),
    entryPoint: string,
    fileName: string,
    defines: ofType("object"),
    constants: ofType("object"),
  },
  ["code"],
);

const stageSource = (input: string | StageSource, field: string): StageSource =>
  typeof input === "string" ? { code: input } : checkOptions(stageObject, input, field);

export function readerFor(readers: readonly Reader[], language: Language, source: Source): Reader {
  const reader = readers.find((candidate) => candidate.language === language);
  return (
    reader ?? fail({ source, offset: 0 }, `This is ${language.toUpperCase()}, and the compiler has no reader for it.`)
  );
}

function includer(include: ProgramOptions["include"]): ReaderInput["include"] {
  if (!include) return undefined;
  return (path, from) => {
    const found = include(path, from);
    return typeof found === "string"
      ? { name: path, text: found }
      : found && { name: found.fileName, text: found.code };
  };
}

/** Reads each stage that is given. Stages with the same text share a `Source`, so a reader can reuse its work. */
export function readStages(options: ProgramOptions, readers: readonly Reader[]): Modules {
  const modules: Modules = {};
  const include = includer(options.include);
  let previous: Source | undefined;

  for (const stage of ["vertex", "fragment"] as const) {
    const given = options[stage];
    if (given == null) continue;
    const objects = mapped(Array.isArray(given) ? given : [given], (input: string | StageSource) =>
      stageSource(input, stage),
    );
    if (objects.length === 0) failField("options", stage, "The list of shaders is empty.");

    const inputs = mapped(objects, ({ code, fileName, entryPoint, defines, constants }, i): ReaderInput => {
      const name = fileName ?? (objects.length > 1 ? `${stage}[${i}]` : stage);
      const shared = previous?.text === code && (fileName ?? previous.name) === previous.name;
      const source = (previous = shared ? previous! : { name, text: code });
      if (code.length > limits.sourceLength) {
        fail({ source, offset: 0 }, `The shader is longer than the limit of ${limits.sourceLength} characters.`);
      }
      return { source, entryPoint, defines, constants, include };
    });
    const language = objects[0].language ?? detectLanguage(objects[0].code);
    if (language === "wgsl" && inputs.length > 1) failField("options", stage, "Only GLSL links several shaders.");
    modules[stage] = readerFor(readers, language, inputs[0].source).read(stage, inputs);
  }
  return previous ? modules : failField("options", "", "Give a vertex shader, a fragment shader, or both.");
}
