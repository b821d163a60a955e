// Names and writes the files that lowering gives.
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { LowerOptions, Variant } from "../index.ts";
import { failField } from "../internal.ts";
import { systemReason, type Files } from "./text.ts";

export type Contents = string | Uint32Array;

export const stageSuffixes = { vertex: "vert", fragment: "frag" } as const;
export const targetSuffixes = { wgsl: "wgsl", glsl: "glsl", spirv: "spv" } as const;

/** The stages that a variant has, with their code. */
export const stagesOf = (variant: Variant): [keyof typeof stageSuffixes, Contents][] =>
  (["vertex", "fragment"] as const).filter((stage) => variant[stage]).map((stage) => [stage, variant[stage].code]);

/** A variant as plain data, for a program that ships no compiler. */
export type LoweredShader<Target extends LowerOptions["target"] = LowerOptions["target"]> = Omit<
  Variant<Target>,
  "writeUniforms"
>;

export function withoutCode({ vertex, fragment, ...reflection }: LoweredShader): object {
  const [vertexInfo, fragmentInfo] = [vertex, fragment].map((stage) => stage && { ...stage, code: undefined });
  return { vertex: vertexInfo, fragment: fragmentInfo, ...reflection };
}

/**
 * Writes every file beside its place and only then moves them in, so a failure leaves the old ones whole. It refuses
 * to replace any file that `inputs` has read.
 */
export function writeAll(outputs: ReadonlyMap<string, Contents>, inputs: Files): void {
  const drafts = new Map<string, string>();
  let current = "";
  try {
    for (const [path, contents] of outputs) {
      current = path;
      // The folder comes first, since `new/../a` leads nowhere until `new` exists.
      mkdirSync(dirname(path), { recursive: true });
      const existing = statSync(path, { bigint: true, throwIfNoEntry: false });
      if (existing && !existing.isFile()) throw new Error("it is not an ordinary file");
      const input = existing && inputs.nameOf(existing);
      if (input) throw new Error(`it is the input ${input}. Choose another name or folder`);
      drafts.set(path, `${path}.${process.pid}.draft`);
      writeFileSync(drafts.get(path)!, contents);
    }
    for (const [path, draft] of drafts) renameSync(draft, (current = path));
  } catch (error) {
    for (const draft of drafts.values()) rmSync(draft, { force: true });
    failField(current, "", `Cannot write the file: ${systemReason(error)}.`);
  }
}
