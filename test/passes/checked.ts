import type { Reader, Writer } from "../../src/ir/module.ts";
import { validateEntryPoint, validateModule } from "../../src/ir/validate.ts";
import { builtInPasses } from "../../src/passes/index.ts";
import { raster } from "../../src/raster.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { wgslReader } from "../../src/read/wgsl/index.ts";
import { compilerOf } from "../../src/program/compiler.ts";
import { glslWriter } from "../../src/write/glsl/index.ts";
import { spirvWriter } from "../../src/write/spirv/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";

export const everyApi = ["webgpu", "webgl2", "vulkan"] as const;

const checkedReader = (reader: Reader): Reader => ({
  ...reader,
  read(stage, inputs) {
    const module = reader.read(stage, inputs);
    validateModule(module);
    return module;
  },
});

const checkedWriter = (writer: Writer): Writer => ({
  target: writer.target,
  keep(module) {
    validateModule(module);
    const kept = writer.keep(module);
    return {
      write(entry, features) {
        validateEntryPoint(entry);
        return kept.write(entry, features);
      },
    };
  },
});

/** A `createProgram` that runs the validator on the IR before and after the passes, and can leave one of them out. */
export const checkedCompiler = (without?: string) =>
  compilerOf(
    [glslReader, wgslReader].map(checkedReader),
    [wgslWriter, glslWriter, spirvWriter].map(checkedWriter),
    builtInPasses.filter(({ name }) => name !== without),
    raster,
  );

export const createChecked = checkedCompiler();
