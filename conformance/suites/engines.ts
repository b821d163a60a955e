import { createProgram, type Program, type State } from "../../src/index.ts";
import type { Stage, TargetLanguage } from "../../src/ir/module.ts";
import { enginePrograms, type Engine, type EngineProgram } from "../corpus/shaders.ts";
import { judge } from "../judge.ts";
import type { Case, Suite } from "../suite.ts";

interface EngineCase extends Case {
  program: EngineProgram;
}

/** Soft light and an alpha test on every colour output. */
function demandingState({ outputs }: Pick<Program, "outputs">): State {
  const formats = {
    f32: "rgba8unorm",
    f16: "rgba8unorm",
    i32: "rgba8sint",
    u32: "rgba8uint",
    bool: "rgba8uint",
  } as const;
  const length = Math.max(1, ...outputs.map(({ location }) => location + 1));
  const targets = Array.from({ length }, (_, index) => {
    const scalar = outputs.find(({ location }) => location === index)?.scalar ?? "f32";
    return { format: formats[scalar], blend: { mode: "soft-light" as const } };
  });
  return { targets, alphaTest: { compare: "greater", reference: 0.5 } };
}

async function casesOf(engines: Engine[]) {
  const cases: EngineCase[] = [];
  for (const engine of engines) {
    for (const program of await enginePrograms(engine)) {
      const { name, language } = program;
      cases.push({ group: `${engine} ${language}`, name: `${engine}/${name}.${language}`, program });
    }
  }
  return cases;
}

/** A WGSL module may have several entry points for a stage. The first is taken. */
function sourceOf(stage: Stage, code: string | undefined) {
  return code && { code, entryPoint: new RegExp(`^\\s*@${stage}\\s+fn\\s+(\\w+)`, "m").exec(code)?.[1] };
}

/** Lowers the engines' programs to one output, for a device with no optional feature. */
export function engineShaders(name: string, target: TargetLanguage, engines: Engine[]): Suite<EngineCase> {
  function lower({ program: { vertex, fragment } }: EngineCase) {
    const program = createProgram({ vertex: sourceOf("vertex", vertex), fragment: sourceOf("fragment", fragment) });
    return program.lower(demandingState(program), { target });
  }
  return { name, batchSize: 20, cases: () => casesOf(engines), run: (cases) => judge(cases, target, lower) };
}
