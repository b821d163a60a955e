import { UnfixedError } from "../../../src/base/error.ts";
import type { ReaderInput, Stage } from "../../../src/ir/module.ts";
import { validateModule } from "../../../src/ir/validate.ts";
import { wgslReader } from "../../../src/read/wgsl/index.ts";

/** Reads one stage, by default the only one that the text has, and checks the IR. */
export function read(text: string, input: Partial<ReaderInput> & { stage?: Stage } = {}) {
  const stage = input.stage ?? (text.includes("@vertex") && !text.includes("@fragment") ? "vertex" : "fragment");
  const module = wgslReader.read(stage, [{ source: { name: "test.wgsl", text }, ...input }]);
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
