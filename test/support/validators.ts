import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Stage } from "../../src/ir/module.ts";
import { getNullDevice } from "./webgpu.ts";

// Each validator gives "" for a valid shader, and otherwise what is wrong with it.

/** The verdict on a WGSL module of Dawn, which Chromium uses, and then of naga, which Firefox does. */
export const validateWgsl = async (code: string): Promise<string> =>
  (await validateWithDawn(code)) || validateWithNaga(code);

export async function validateWithNaga(code: string): Promise<string> {
  const { NagaError, parseWgsl, validate } = await import("naga-wasm");
  let module;
  try {
    validate((module = parseWgsl(code))).free();
    return "";
  } catch (error) {
    if (error instanceof NagaError) return `naga: ${error.formatted}`;
    throw error;
  } finally {
    module?.free();
  }
}

export async function validateWithDawn(code: string): Promise<string> {
  const device = await getNullDevice();
  device.pushErrorScope("validation");
  device.createShaderModule({ code });
  return (await device.popErrorScope())?.message ?? "";
}

export interface GlslShader {
  stage: Stage;
  code: string;
}

const glslFile = ({ stage, code }: GlslShader) => ({ extension: stage.slice(0, 4), content: code });

/** glslangValidator's verdict on each OpenGL or OpenGL ES shader. One process takes them all. */
export function validateGlsl(shaders: readonly GlslShader[]): Promise<string[]> {
  return validateFiles(shaders.map(glslFile), "glslangValidator", [], /^ERROR/m);
}

/** Its verdict on each shader under Vulkan's rules. These take a process each, which is far slower. */
export function validateVulkanGlsl(shaders: readonly GlslShader[]): Promise<string[]> {
  return validateEach(shaders.map(glslFile), "glslangValidator -V -o out.spv");
}

/** spirv-val's verdict on each module, for Vulkan 1.1. */
export function validateSpirv(modules: readonly Uint32Array[]): Promise<string[]> {
  const files = modules.map((content) => ({ extension: "spv", content }));
  return validateEach(files, "spirv-val --target-env vulkan1.1");
}

interface File {
  extension: string;
  content: string | Uint32Array;
}

/** For a tool that takes one file. A shell starts the processes, since that costs much less than from Node. */
function validateEach(files: File[], command: string) {
  const loop = `for file; do echo "$file"; log=$(${command} "$file" 2>&1) || echo "$log" | sed 's/^/! /'; done`;
  return validateFiles(files, "sh", ["-c", loop, "sh"], /^!/m);
}

/** Runs a program that prints each file's name on a line of its own, and then its log. */
async function validateFiles(files: File[], program: string, options: string[], failure: RegExp) {
  if (files.length === 0) return [];
  const folder = mkdtempSync(join(tmpdir(), "unfixed-"));
  try {
    const names = files.map(({ extension }, index) => `shader${index}.${extension}`);
    names.forEach((name, index) => writeFileSync(join(folder, name), files[index].content));
    const output = await run(program, [...options, ...names], folder);
    const logs = output.split(/^shader(\d+)\.\w+$/m);
    const verdicts = files.map(() => "");
    for (let i = 1; i < logs.length; i += 2) {
      if (failure.test(logs[i + 1])) verdicts[Number(logs[i])] = logs[i + 1].replace(/^! /gm, "").trim();
    }
    return verdicts;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The program's output. Status 2 is how glslangValidator says that a shader is bad; any other failure is thrown. */
function run(program: string, args: string[], cwd: string): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, maxBuffer: Infinity }, (error, output) =>
      error && error.code !== 2 ? reject(error) : resolve(output),
    );
  });
}
