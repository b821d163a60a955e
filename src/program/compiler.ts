// Makes a `createProgram` out of some readers, writers and passes.
import type { Pass } from "../builder/pass.ts";
import type { RasterSupport } from "../entry/expander.ts";
import type { Reader, Stage, Writer } from "../ir/module.ts";
import { checkOptions, list, ofType, record, untouched } from "../state/fields.ts";
import type { Program, ProgramOptions } from "./api.ts";
import { passSetOf } from "./pass-set.ts";
import { LinkedProgram } from "./program.ts";
import { readStages } from "./sources.ts";

export type CreateProgram = <Options extends ProgramOptions>(options: Options) => Program<keyof Options & Stage>;

const MOST_PASSES = 256;

const programOptions = record<ProgramOptions>({
  vertex: untouched,
  fragment: untouched,
  passes: list<Pass>(untouched, MOST_PASSES),
  include: ofType("function"),
});

export function compilerOf(
  readers: readonly Reader[],
  writers: readonly Writer[],
  builtIn: readonly Pass[],
  raster: RasterSupport | undefined,
): CreateProgram {
  const plain = passSetOf(builtIn, raster);
  return (given: ProgramOptions): Program => {
    const options = checkOptions(programOptions, given);
    const passes = options.passes ? passSetOf(builtIn, raster, options.passes) : plain;
    return new LinkedProgram({ readers, writers, passes }, readStages(options, readers));
  };
}
