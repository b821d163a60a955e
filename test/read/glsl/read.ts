import { UnfixedError } from "../../../src/base/error.ts";
import type { ReaderInput, Stage } from "../../../src/ir/module.ts";
import { validateModule } from "../../../src/ir/validate.ts";
import { glslReader } from "../../../src/read/glsl/index.ts";

type Options = Partial<ReaderInput> & { stage?: Stage };

/** Reads one stage, by default a fragment stage, and checks the IR. A list is several shader objects. */
export function read(texts: string | string[], { stage = "fragment", ...input }: Options = {}) {
  const inputs = [texts].flat().map((text) => ({ source: { name: "test.glsl", text }, ...input }));
  const module = glslReader.read(stage, inputs);
  validateModule(module);
  return module;
}

/** The diagnostic that reading gives. */
export function refusal(...args: Parameters<typeof read>) {
  try {
    read(...args);
  } catch (error) {
    if (error instanceof UnfixedError) return error.diagnostics[0];
    throw error;
  }
  throw new Error("The shader was accepted.");
}

/** What a constant expression comes to, after the lines in `before`. */
export function valueOf(type: string, expression: string, before = "#version 330", options?: Options) {
  const { resources } = read(`${before}\nuniform ${type} result = ${expression};\nvoid main() {}`, options);
  return resources.find(({ name }) => name === "result")!.initial!.value;
}
