import { fail, failField } from "../base/error.ts";
import { limits } from "../base/limits.ts";
import type { Source } from "../base/source.ts";
import type { Language, Module, Reader, ReaderInput, Stage } from "../ir/module.ts";
import { checkOptions, ofType, oneOf, record, string } from "../state/fields.ts";
import type { ProgramOptions, StageSource } from "./api.ts";

export type Modules = Partial<Record<Stage, Module>>;

const isWordCharacter = (character = " "): boolean => character === "_" || parseInt(character, 36) >= 0;

/** Outside comments, only WGSL has `@` or starts with `fn`, and only GLSL has `#` or `void`. */
export function detectLanguage(text: string): Language {
  let sawFunction = false;
  for (let i = 0; i < text.length; i++) {
    const character = text[i];
    if (character === "@") return "wgsl";
    if (character === "#") return "glsl";
    if (character === "/" && text[i + 1] === "/") {
      while (i < text.length && text[i] !== "\n" && text[i] !== "\r") i++;
    } else if (character === "/" && text[i + 1] === "*") {
      i = text.indexOf("*/", i + 2) + 1 || text.length;
    } else if (!isWordCharacter(text[i - 1])) {
      if (text.startsWith("void", i) && !isWordCharacter(text[i + 4])) return "glsl";
      sawFunction ||= text.startsWith("fn ", i);
    }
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
    if (options[stage] == null) continue;
    const objects = [options[stage]].flat().map((input) => stageSource(input, stage));
    if (objects.length === 0) failField("options", stage, "The list of shaders is empty.");

    const inputs = objects.map(({ code, fileName, entryPoint, defines, constants }, i): ReaderInput => {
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
