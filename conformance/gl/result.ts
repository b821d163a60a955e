// Reads the result of a piglit test from what it printed.

export type Result = "pass" | "fail" | "skip" | "warn" | "crash" | "timeout";

/** As piglit's own runner does, this counts a test as failed if any of its subtests failed. */
export function readResult(log: string): Result {
  const reported = /PIGLIT: \{"result": "(\w+)" \}/.exec(log)?.[1] as Result | undefined;
  const subtestFailed = /PIGLIT: \{"subtest": \{.*: "fail"\}\}/.test(log);
  return reported === "pass" && subtestFailed ? "fail" : (reported ?? "crash");
}
