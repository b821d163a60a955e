// Finds a syntax error without running anything. An engine's own `eval` does not tell where one is.
import type { Fault } from "./messages.ts";

export async function syntaxFault(script: string): Promise<Fault | undefined> {
  const { parse } = await import("acorn");
  try {
    parse(script, { ecmaVersion: "latest", allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true });
  } catch (error) {
    const { loc, message } = error as SyntaxError & { loc: { line: number; column: number } };
    return { line: loc.line, column: loc.column + 1, message: `SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}` };
  }
}
