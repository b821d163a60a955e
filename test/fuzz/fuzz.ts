import { createContext, Script } from "node:vm";
import { createCompiler, UnfixedError, type State } from "../../src/core.ts";
import type { Reader, TargetLanguage } from "../../src/ir/module.ts";
import { validateModule } from "../../src/ir/validate.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { wgslReader } from "../../src/read/wgsl/index.ts";
import { glslWriter } from "../../src/write/glsl/index.ts";
import { spirvWriter } from "../../src/write/spirv/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";
import { validateGlsl, validateSpirv, validateWgsl, validateWithDawn } from "../support/validators.ts";
import { family, FAMILY_SIZE, type Input, type Shader } from "./inputs.ts";
import { Random } from "./random.ts";

export interface Find {
  input: Input;
  kind: "crash or hang" | "valid input refused" | `invalid ${TargetLanguage}`;
  log: string;
}

export interface Report {
  inputs: number;
  refused: number;
  /** How many different outputs each outside validator judged. */
  validated: Record<TargetLanguage, number>;
  finds: Find[];
}

export interface Options {
  seed: number;
  count: number;
  /** The index of the first input. */
  from?: number;
  /** Shaders to mutate, besides generated ones. */
  samples?: readonly Shader[];
  /** Ends the run early, with a report of what was tried. */
  signal?: AbortSignal;
  progress?: (report: Report) => void;
}

const validating = (reader: Reader): Reader => ({
  ...reader,
  read(stage, inputs) {
    const module = reader.read(stage, inputs);
    validateModule(module);
    return module;
  },
});

const createProgram = createCompiler({
  readers: [glslReader, wgslReader].map(validating),
  writers: [wgslWriter, glslWriter, spirvWriter],
});

const states: State[] = [
  { targets: [{ format: "rgba8unorm" }] },
  { targets: [{ format: "rgba8unorm" }], alphaTest: { compare: "greater", reference: 0.5 } },
];

const features = ["shader-f16", "clip-distances", "dual-source-blending"];

/** A mutant goes to one target. The slower a validator is, the less often it is chosen. */
const targetShares: TargetLanguage[] = ["wgsl", "wgsl", "wgsl", "wgsl", "wgsl", "glsl", "glsl", "spirv"];
const allTargets = [...new Set(targetShares)];

const FAMILIES_IN_BATCH = 200;
const FAMILY_TIME_LIMIT_MS = 10_000;
const HANG_CPU_US = 1_000_000;

const watched = { script: new Script("work()"), context: createContext() };

/** Throws if `work` does not end in time, which nothing but `vm` can see to. */
function withTimeLimit(work: () => void) {
  watched.context.work = work;
  watched.script.runInContext(watched.context, { timeout: FAMILY_TIME_LIMIT_MS });
}

/** Lowers inputs, and then has the outside validators judge what came out, all at once. */
class Batch {
  readonly #report: Report;
  readonly #outputs = {
    wgsl: new Map<string, Input>(),
    glsl: new Map<string, Input>(),
    spirv: new Map<string, Input>(),
  };
  readonly #refusedGenerated = new Map<Input, string>();

  constructor(report: Report) {
    this.#report = report;
  }

  add(inputs: readonly Input[]) {
    this.#report.inputs += inputs.length;
    let next = 0;
    while (next < inputs.length) {
      const before = process.cpuUsage();
      try {
        withTimeLimit(() => {
          while (next < inputs.length) this.#lower(inputs[next++]);
        });
      } catch (error) {
        const { code, stack } = error as NodeJS.ErrnoException;
        // On a busy machine, time runs out with little work done. That input is tried again.
        const wasStarved = code === "ERR_SCRIPT_EXECUTION_TIMEOUT" && process.cpuUsage(before).user < HANG_CPU_US;
        if (wasStarved) next = Math.max(next - 1, 0);
        else this.#report.finds.push({ input: inputs[next - 1], kind: "crash or hang", log: stack! });
      }
    }
  }

  #lower(input: Input) {
    const random = new Random(input.index);
    const { stage, code, language, isGenerated } = input;
    const program = orRefusal(() => createProgram({ [stage]: { code, language } }));
    if (program instanceof UnfixedError) {
      this.#report.refused++;
      // An index that is sure to be out of range is refused even where glslangValidator does not see that it is.
      if (isGenerated && !program.message.includes("is outside")) this.#refusedGenerated.set(input, program.message);
      return;
    }
    for (const target of isGenerated ? allTargets : [random.pick(targetShares)]) {
      const output = orRefusal(() => program.lower(random.pick(states), { target, features })[stage]!.code);
      if (output instanceof UnfixedError) continue;
      this.#outputs[target].set(typeof output === "string" ? output : toKey(output), input);
    }
  }

  async validate() {
    const { wgsl, glsl, spirv } = this.#outputs;
    const verdicts = {
      glsl: validateGlsl([...glsl].map(([code, { stage }]) => ({ code, stage }))),
      spirv: validateSpirv([...spirv.keys()].map(fromKey)),
      wgsl: Promise.all([...wgsl.keys()].map(validateWgsl)),
    };
    for (const target of allTargets) {
      const logs = await verdicts[target];
      this.#report.validated[target] += logs.length;
      [...this.#outputs[target].values()].forEach((input, i) => {
        if (logs[i]) this.#report.finds.push({ input, kind: `invalid ${target}`, log: logs[i] });
      });
    }
    await this.#checkRefusals();
  }

  /** A generated shader may break a rule, such as that constants are finite. The outside validator then agrees. */
  async #checkRefusals() {
    const inputs = [...this.#refusedGenerated.keys()];
    const [wgsl, glsl] = ["wgsl", "glsl"].map((name) => inputs.filter(({ language }) => language === name));
    const logs = [
      ...(await Promise.all(wgsl.map(({ code }) => validateWithDawn(code)))),
      ...(await validateGlsl(glsl)),
    ];
    [...wgsl, ...glsl].forEach((input, i) => {
      if (!logs[i])
        this.#report.finds.push({ input, kind: "valid input refused", log: this.#refusedGenerated.get(input)! });
    });
  }
}

const toKey = (words: Uint32Array) => Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString("latin1");
const fromKey = (key: string) => new Uint32Array(Uint8Array.from(Buffer.from(key, "latin1")).buffer);

function orRefusal<Result>(work: () => Result) {
  try {
    return work();
  } catch (error) {
    if (error instanceof UnfixedError) return error;
    throw error;
  }
}

/** Every input must give an `UnfixedError`, or output that an outside validator accepts. The rest are finds. */
export async function fuzz({ seed, count, from = 0, samples = [], signal, progress }: Options): Promise<Report> {
  const report: Report = { inputs: 0, refused: 0, validated: { wgsl: 0, glsl: 0, spirv: 0 }, finds: [] };
  const end = from + count;
  let number = Math.floor(from / FAMILY_SIZE);
  while (number * FAMILY_SIZE < end && !signal?.aborted) {
    const batch = new Batch(report);
    for (const last = number + FAMILIES_IN_BATCH; number < last && number * FAMILY_SIZE < end; number++) {
      batch.add(family(seed, number, samples).filter(({ index }) => index >= from && index < end));
    }
    await batch.validate();
    progress?.(report);
  }
  return report;
}
