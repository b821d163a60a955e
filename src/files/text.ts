// Reads the text files that a command or an import names.
import { existsSync, fstatSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { failField } from "../internal.ts";

export const STANDARD_INPUT = "-";

export const displayName = (path: string): string => (path === STANDARD_INPUT ? "stdin" : path);

/** What the system says of a failed file operation, without the call and the path that Node adds. */
export const systemReason = (error: unknown): string =>
  getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? (error as Error).message;

export const beside = (file: string, path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));

/** A file's device and number there, which are the same for every path and link that leads to it. */
type Inode = Readonly<Record<"dev" | "ino", bigint>>;

const identityOf = ({ dev, ino }: Inode): string => `${dev} ${ino}`;

/** Reads the files of one job, and remembers them so that a watcher can follow them and no output replaces one. */
export class Files {
  readonly read = new Set<string>();
  readonly #pathsByIdentity = new Map<string, string>();
  readonly #checkAccess: ((path: string) => void) | undefined;

  /** `checkAccess` sees each path before the disk does, and throws to refuse it. */
  constructor(checkAccess?: (path: string) => void) {
    this.#checkAccess = checkAccess;
  }

  /** The name under which this file was read, if it was. */
  nameOf(file: Inode): string | undefined {
    return this.#pathsByIdentity.get(identityOf(file));
  }

  text(path: string): string {
    this.#checkAccess?.(path);
    let bytes: Buffer;
    try {
      bytes = readFileSync(path === STANDARD_INPUT ? 0 : path);
      const stats = path === STANDARD_INPUT ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
      this.#pathsByIdentity.set(identityOf(stats), displayName(path));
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
  readonly include = (path: string, from: string): { code: string; fileName: string } | undefined => {
    const fileName = beside(from, path);
    this.#checkAccess?.(fileName);
    return existsSync(fileName) ? { code: this.text(fileName), fileName } : undefined;
  };
}
