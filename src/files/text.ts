import { existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { ProgramOptions } from "../index.ts";
import { failField } from "../internal.ts";

export const STANDARD_INPUT = "-";

export const displayName = (path: string): string => (path === STANDARD_INPUT ? "stdin" : path);

/** What the system says of a failed file operation, without the call and the path that Node adds. */
export const systemReason = (error: unknown): string =>
  getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? (error as Error).message;

export const beside = (file: string, path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));

/** Reads the files of one job, and remembers them so that a watcher can follow them. */
export class Files {
  readonly read = new Set<string>();

  text(path: string): string {
    let bytes: Buffer;
    try {
      bytes = readFileSync(path === STANDARD_INPUT ? 0 : path);
    } catch (error) {
      return failField(displayName(path), "", `Cannot read the file: ${systemReason(error)}.`);
    }
    this.read.add(path);
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      return failField(displayName(path), "", "The text is not UTF-8. Save the file as UTF-8.");
    }
  }

  /** Resolves `#include` beside the file that has it. */
  readonly include: ProgramOptions["include"] = (path, from) => {
    const fileName = beside(from, path);
    return existsSync(fileName) ? { code: this.text(fileName), fileName } : undefined;
  };
}
