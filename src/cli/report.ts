import { FLAGS_FILE } from "../files/flags.ts";
import type { Diagnostic } from "../index.ts";

/** Characters shown on each side of the column, since a minified shader is one long line. */
const CONTEXT = 100;

const namesNoFile = [FLAGS_FILE, "state", "options"];

/** A diagnostic as compilers print it: where, what, then the line with a caret. */
export function report({ file, line, column, message, sourceLine, field }: Diagnostic): string {
  if (field !== undefined) return `${namesNoFile.includes(file) ? "unfixed" : file}: error: ${message}`;
  const heading = `${file}:${line}:${column}: error: ${message}`;
  if (sourceLine === undefined) return heading;

  // Control characters would act on the terminal.
  const characters = [...sourceLine.replace(/[^\P{Cc}\t]/gu, "\uFFFD")];
  const start = Math.max(column - 1 - CONTEXT, 0);
  const indent = characters.slice(start, column - 1).map((character) => (character === "\t" ? "\t" : " "));
  return `${heading}\n${characters.slice(start, column + CONTEXT).join("")}\n${indent.join("")}^`;
}

export const warn = (message: string): void => console.error(`warning: ${message}`);
