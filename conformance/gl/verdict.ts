// Reads the result of a piglit test from what it printed.

export interface Verdict {
  result: "pass" | "fail" | "skip" | "warn" | "crash" | "timeout";
  log: string;
}

/** As piglit's own runner does, this counts a test as failed if any of its subtests failed. */
export function readVerdict(log: string): Verdict {
  const reported = /^PIGLIT: \{"result": "(\w+)" \}/m.exec(log)?.[1] as Verdict["result"] | undefined;
  const subtestFailed = /^PIGLIT: \{"subtest": \{.*: "fail"\}\}/m.test(log);
  return { result: reported === "pass" && subtestFailed ? "fail" : (reported ?? "crash"), log };
}
