import type { Reader, Stage, Writer } from "../ir/module.ts";
import type { Program, ProgramOptions } from "./api.ts";
import { anything, checkFields, list, ofType } from "./fields.ts";
import { passSetOf } from "./pass-set.ts";
import type { Pass } from "./pass.ts";
import { LinkedProgram } from "./program.ts";
import { readStages } from "./sources.ts";

export type CreateProgram = <Options extends ProgramOptions>(options: Options) => Program<keyof Options & Stage>;

const programFields = { vertex: anything, fragment: anything, passes: list, include: ofType("function") };

export function compilerOf(
  readers: readonly Reader[],
  writers: readonly Writer[],
  builtIn: readonly Pass[],
): CreateProgram {
  const plain = passSetOf(builtIn);
  return ((options: ProgramOptions): Program => {
    checkFields(options, programFields);
    const passes = options.passes ? passSetOf(builtIn, options.passes) : plain;
    return new LinkedProgram({ readers, writers, passes }, readStages(options, readers));
  }) as CreateProgram;
}
