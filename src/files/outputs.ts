import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Variant } from "../index.ts";
import { failField } from "../internal.ts";
import { systemReason } from "./text.ts";

export type Contents = string | Uint32Array;

export const stageSuffixes = { vertex: "vert", fragment: "frag" } as const;
export const targetSuffixes = { wgsl: "wgsl", glsl: "glsl", spirv: "spv" } as const;

/** The stages that a variant has, with their code. */
export const stagesOf = (variant: Variant): [keyof typeof stageSuffixes, Contents][] =>
  (["vertex", "fragment"] as const).filter((stage) => variant[stage]).map((stage) => [stage, variant[stage].code]);

/** A variant as plain data, for a program that ships no compiler. */
export type LoweredShader = Omit<Variant, "writeUniforms">;

export function withoutCode({ vertex, fragment, ...reflection }: LoweredShader): object {
  const [vertexInfo, fragmentInfo] = [vertex, fragment].map((stage) => stage && { ...stage, code: undefined });
  return { vertex: vertexInfo, fragment: fragmentInfo, ...reflection };
}

/** Writes every file beside its place and only then moves them in, so a failure leaves the old ones whole. */
export function writeAll(outputs: ReadonlyMap<string, Contents>): void {
  const drafts = new Map<string, string>();
  let current = "";
  try {
    for (const [path, contents] of outputs) {
      current = path;
      const existing = statSync(path, { throwIfNoEntry: false });
      if (existing && !existing.isFile()) throw new Error("it is not an ordinary file");
      mkdirSync(dirname(path), { recursive: true });
      drafts.set(path, `${path}.${process.pid}.draft`);
      writeFileSync(drafts.get(path)!, contents);
    }
    for (const [path, draft] of drafts) renameSync(draft, (current = path));
  } catch (error) {
    for (const draft of drafts.values()) rmSync(draft, { force: true });
    failField(current, "", `Cannot write the file: ${systemReason(error)}.`);
  }
}
