import { UnfixedError } from "../src/index.ts";

export interface Case {
  /** A row of the table. */
  group: string;
  name: string;
}

export interface Outcome {
  /** An excluded case counts neither way. A crash is a failure that no list may expect. */
  status: "pass" | "fail" | "crash" | "excluded";
  /** Why it did not pass. Cases with the same cause are listed together. */
  cause?: string;
  /** Where, and with which values. */
  detail?: string;
}

export interface Suite<Item extends Case = Case> {
  name: string;
  /** How many cases a worker takes at once. */
  batchSize: number;
  /** Gets whatever files it lacks for the cases whose names match. Cases are sent to workers as JSON. */
  cases(wanted?: RegExp): Promise<Item[]>;
  run(cases: Item[]): Promise<Outcome[]>;
}

/** A failure for what was thrown. The library may throw only its own error: a TypeError or the like is a crash. */
export function failure(error: unknown): Outcome {
  if (error instanceof UnfixedError) {
    const [{ file, line, message, sourceLine = "" }] = error.diagnostics;
    return { status: "fail", cause: message, detail: `${file}:${line}: ${sourceLine.trim()}` };
  }
  const { name, message, stack = "" } = error as Error;
  const [cause, ...rest] = message.split("\n");
  if (name === "Error") return { status: "fail", cause, detail: rest.slice(0, 2).join(" ") };
  return { status: "crash", cause: `${name}: ${cause}`, detail: /^\s+(at .*)/m.exec(stack)?.[1] };
}

/** Runs the cases one after another. */
export function eachInTurn<Item>(run: (item: Item) => Outcome | Promise<Outcome>) {
  return async (cases: Item[]) => {
    const outcomes: Outcome[] = [];
    for (const item of cases) outcomes.push(await (async () => run(item))().catch(failure));
    return outcomes;
  };
}
