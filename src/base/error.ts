import { locate, type Span } from "./source.ts";

export interface Diagnostic {
  /** The stage's `fileName`. A fault in the state or the options has "state" or "options", at 1:1. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
  /** The text of the line, for faults in a shader. */
  readonly sourceLine?: string;
  /** The path to the field, such as `targets[0].blend.mode`, for faults in the state or the options. */
  readonly field?: string;
}

/** A fault in an object has no place in any text, so its line and column are left out. */
function describe({ file, line, column, message, field, sourceLine }: Diagnostic): string {
  const isInObject = field !== undefined && sourceLine === undefined;
  return `${isInObject ? file : `${file}:${line}:${column}`}: ${message}`;
}

/** The one error that bad source, state or use of the library throws. */
export class UnfixedError extends Error {
  static {
    // Node shows a class's own name, which minifying would change.
    Object.defineProperty(this, "name", { value: "UnfixedError" });
  }

  override readonly name = "UnfixedError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(describe).join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** Reports a fault in a shader. Generated code has no span. */
export function fail(at: Span | undefined, message: string): never {
  throw new UnfixedError([
    at ? { file: at.source.name, ...locate(at), message } : { file: "shader", line: 1, column: 1, message },
  ]);
}

/** Reports a fault in an object that the caller gave; `file` says which one, and `field` where in it. */
export function failField(file: string, field: string, message: string): never {
  throw new UnfixedError([{ file, line: 1, column: 1, field, message: field ? `${field}: ${message}` : message }]);
}
