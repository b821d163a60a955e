import { builtin, convert, literal, reference } from "../../ir/expressions.ts";
import type { EntryPoint, KeptModule, Module, Stage, StageCode, Writer } from "../../ir/module.ts";
import type { Statement, Variable } from "../../ir/nodes.ts";
import { assign, variable } from "../../ir/statements.ts";
import { f32, isPlain, plainType, voidType } from "../../ir/types.ts";
import { legalizeForKhronos } from "../../legalize/index.ts";
import { Assembly, encode, stringWords } from "./assembly.ts";
import { Body } from "./body.ts";
import { STANDARD_LIBRARY } from "./builtins.ts";
import { writeFunctions } from "./functions.ts";
import { globalPointer } from "./globals.ts";
import * as spv from "./spec.ts";
import { writeBlock } from "./statements.ts";

const ENTRY_POINT = "main";

/** Writes SPIR-V 1.3, for Vulkan 1.1. */
export const spirvWriter: Writer = { target: "spirv", keep };

function keep(module: Module): KeptModule {
  const { stage } = module;
  const legalized = legalizeForKhronos(module, "spirv", []);
  const kept = new Assembly();
  kept.bound = STANDARD_LIBRARY + 1;
  kept.require(spv.CapabilityShader);
  encode(kept.preamble, spv.OpExtInstImport, [STANDARD_LIBRARY, ...stringWords("GLSL.std.450")]);
  encode(kept.preamble, spv.OpMemoryModel, [spv.AddressingLogical, spv.MemoryGlsl450]);

  // Each entry point holds `run` itself. Writing it here, to no function, finds those that it calls.
  const scout = new Body(kept, stage, []);
  writeBlock(scout, legalized.module.run);
  writeFunctions(kept, stage, scout.pending);

  return {
    write: (entry) => writeEntryPoint(new Assembly(kept), stage, { ...entry, body: legalized.entry(entry) }),
  };
}

function writeEntryPoint(assembly: Assembly, stage: Stage, { inputs, outputs, body }: EntryPoint): StageCode {
  const statements: Statement[] = [...body];
  const crossing = [...inputs, ...outputs].map((port) => {
    const { name, type, space, io } = port;
    if (!isPlain(type) || type.scalar !== "f16") return port;
    // Many devices that compute in 16 bits cannot pass them between stages, so a private variable stands in.
    assembly.once(port, () => globalPointer(assembly, variable(name, type, "private"), stage));
    const wide: Variable = variable(name, plainType("f32", type.size), space, { io });
    if (space === "input") statements.unshift(assign(reference(port), convert(reference(wide), "f16")));
    else statements.push(assign(reference(wide), convert(reference(port), "f32")));
    return wide;
  });
  const ids = crossing.map((port) => globalPointer(assembly, port, stage).base);

  const main = assembly.bound++;
  const model = stage === "vertex" ? spv.ModelVertex : spv.ModelFragment;
  encode(assembly.preamble, spv.OpEntryPoint, [model, main, ...stringWords(ENTRY_POINT), ...ids]);
  const setMode = (mode: number): void => encode(assembly.preamble, spv.OpExecutionMode, [main, mode]);
  if (stage === "fragment") setMode(spv.ModeOriginUpperLeft);
  const depth = outputs.find(({ io }) => io!.builtin === "frag-depth");
  if (depth) {
    setMode(spv.ModeDepthReplacing);
    // OpenGL and WebGPU clamp it. In Vulkan, a depth outside the range is undefined.
    statements.push(assign(reference(depth), builtin("clamp", [reference(depth), literal(f32, 0), literal(f32, 1)])));
  }

  writeFunctions(assembly, stage, [[{ name: ENTRY_POINT, parameters: [], result: voidType, body: statements }, main]]);
  return { code: assembly.join(), entryPoint: ENTRY_POINT };
}
