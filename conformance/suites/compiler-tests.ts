import { readFileSync } from "node:fs";
import { createProgram, UnfixedError } from "../../src/index.ts";
import type { TargetLanguage } from "../../src/ir/module.ts";
import { piglitCases, type PiglitCase } from "../corpus/piglit.ts";
import { judge } from "../judge.ts";
import { eachInTurn, type Outcome, type Suite } from "../suite.ts";

async function casesThat(result: "pass" | "fail", versions: string[]) {
  const expectation = new RegExp(`expect_result:\\s*${result}`);
  const cases = await piglitCases(versions, /\.(vert|frag)$/);
  return cases.filter(({ path }) => expectation.test(readFileSync(path, "utf8")));
}

/** Many of these have no `main`. They are given one, so that its absence is never the reason for a refusal. */
function read({ path }: PiglitCase) {
  const text = readFileSync(path, "utf8");
  const hasMain = /\bmain\s*\(/.test(text.replace(/\/\*[^]*?\*\/|\/\/.*/g, ""));
  const isVertex = path.endsWith(".vert");
  const code = hasMain ? text : `${text}\nvoid main() { ${isVertex ? "gl_Position = vec4(0);" : ""} }\n`;
  return isVertex ? createProgram({ vertex: code }) : createProgram({ fragment: code });
}

function expectRefusal(item: PiglitCase): Outcome {
  try {
    read(item);
  } catch (error) {
    if (error instanceof UnfixedError && error.diagnostics.length > 0) return { status: "pass" };
    throw error;
  }
  return { status: "fail", cause: "It is accepted." };
}

/** piglit's shaders that no compiler may accept. */
export function mustFail(name: string, versions: string[]): Suite<PiglitCase> {
  const cases = () => casesThat("fail", versions);
  return { name, batchSize: 100, cases, run: eachInTurn(expectRefusal) };
}

/** piglit's shaders that every compiler must accept, lowered and validated. */
export function mustPass(name: string, target: TargetLanguage, versions: string[]): Suite<PiglitCase> {
  function lower(item: PiglitCase) {
    const program = read(item);
    const formats = { f32: "rgba8unorm", i32: "rgba8sint", u32: "rgba8uint" } as const;
    const scalar = program.outputs.find(({ location }) => location === 0)?.scalar ?? "f32";
    return program.lower({ targets: [{ format: formats[scalar as "f32"] }] }, { target });
  }
  const cases = () => casesThat("pass", versions);
  return { name, batchSize: 100, cases, run: (items) => judge(items, target, lower) };
}
